"""A tagger's graph, with 8-bit integers in the products of its BiLSTM and of its larger heads.

Every scale follows from the weights alone, so no score depends on the batch.
"""

import re
from collections.abc import Iterator

import onnx
import torch
from torch import Tensor, nn

from ptnlp.network.config import NetworkConfig
from ptnlp.network.embeddings import Lookup
from ptnlp.network.tagger import TaggerNetwork
from ptnlp.training.export import integer_lstm as pieces
from ptnlp.training.export.tracing.builder import needed_nodes

# Normalised inputs are clipped at this many standard deviations.
DEVIATIONS = 4.0
# With fewer outputs, a product saves less than rounding its inputs costs.
FEWEST_OUTPUTS = 64

# Capitals stand for names in the rest of the graph. Dividing each input by its bound, and
# multiplying its weights by that, gives it the scale of a state.
INPUTS = f"""
    bounds_$ = Constant <value_floats = BOUNDS> ()
    inward_$ = Mul (WEIGHT, bounds_$)
    scaled_$ = Div (WORDS, bounds_$)
    {pieces.rounded_states("rounded_$", "scaled_$")}
"""
LINEAR = f"""
    {INPUTS}
    {pieces.rounded_matrix("linear", "inward_$")}
    {pieces.product("RESULT", "rounded_$", "linear", "BIAS")}
"""
# One direction of one layer. A word and the state before it share a product.
RECURRENT = f"""
    {INPUTS}
    matrix_$ = Concat <axis = 1> (inward_$, WEIGHT_HH)
    {pieces.rounded_gates("both", "matrix_$")}
    {pieces.split_biases("BIAS_IH", "BIAS_HH")}
    sequence_$ = Gather (rounded_$, GRID)
    n_rows_$ = Shape <start = 1> (GRID)
    n_units_$ = Shape <start = 1> (WEIGHT_HH)
    shape_$ = Concat <axis = 0> (n_rows_$, n_units_$)
    zeros_$ = ConstantOfShape (shape_$)
    {pieces.rounded_states("first_$", "zeros_$")}
    last_$, memory_$, states_$ = Scan (first_$, zeros_$, sequence_$, goes_on) <
        num_scan_inputs = 2,
        body = step (uint8[?, ?] before, float[?, ?] kept, uint8[?, ?] given, float[?, 1] mask)
                => (uint8[?, ?] passed, float[?, ?] carried, float[?, ?] after) {{
            joined = Concat <axis = 1> (given, before)
            {pieces.per_gate(pieces.product("@_total", "joined", "@_both", "@_bias_$"))}
            {pieces.CELL}
            carried = Mul (held, mask)
            masked = Mul (after, mask)
            {pieces.rounded_states("passed", "masked")}
        }}
    >
    one_$ = Constant <value_ints = [1]> ()
    RESULT = Unsqueeze (states_$, one_$)
"""
LAYER_WEIGHT = re.compile(r"(.*encoder\.\w+wards\.(\d+))\.weight_ih_l0")
HEAD_WEIGHT = re.compile(r"heads\.\d+\.(hidden\.0|labels)\.weight")


def runs_in_integers(config: NetworkConfig) -> bool:
    """A fixed scale needs inputs whose size is known, as it is after layer norm."""
    encoder, lm = config.encoder, config.charlm
    is_normalised = config.embeddings.width > 0 and (not lm or (lm.width > 0 and not lm.late))
    has_extras = encoder.attention or encoder.batch_norm or config.transformer
    return encoder.int8 and encoder.kind == "bilstm" and is_normalised and not has_extras


def use_integers(model: onnx.ModelProto, network: TaggerNetwork, config: NetworkConfig) -> None:
    """Change the graph `words` in place. It then takes the arrays of `pack_rows`."""
    graph = model.graph
    nodes = [*_parsed(pieces.CONSTANTS, {}), *_integer_nodes(graph, network, config)]
    kept = needed_nodes(nodes, [output.name for output in graph.output])
    graph.ClearField("node")
    graph.node.extend(kept)
    mask = onnx.helper.make_tensor_value_info("goes_on", onnx.TensorProto.FLOAT, [None, None, 1])
    graph.input.append(mask)
    model.opset_import.add(domain="com.microsoft", version=1)


def _integer_nodes(
    graph: onnx.GraphProto, network: TaggerNetwork, config: NetworkConfig
) -> Iterator[onnx.NodeProto]:
    makers = {name: node for node in graph.node for name in node.output}
    shapes = {weight.name: weight.dims for weight in graph.initializer}
    # Each layer adds its states, which lie between -1 and 1, to those of the layers below.
    encoder, embedded = config.encoder, _embedding_bounds(network).tolist()
    encoded = [float(encoder.n_layers)] * 2 * encoder.hidden_width + embedded * encoder.skip
    for number, node in enumerate(graph.node):
        if node.op_type == "LSTM":
            weight = node.input[1]
            while not (found := LAYER_WEIGHT.fullmatch(weight)):
                weight = makers[weight].input[0]
            layer, depth = found[1], float(found[2])
            words, grid = makers[node.input[0]].input
            names = {x.upper(): f"{layer}.{x}_l0" for x in ("weight_hh", "bias_ih", "bias_hh")}
            names |= {"WORDS": words, "GRID": grid, "WEIGHT": weight}
            text, bounds = RECURRENT, [depth] if depth else embedded
        elif (
            node.op_type == "Gemm"
            and HEAD_WEIGHT.fullmatch(node.input[1])
            and shapes[node.input[1]][0] >= FEWEST_OUTPUTS
        ):
            names = dict(zip(("WORDS", "WEIGHT", "BIAS"), node.input, strict=True))
            text, bounds = LINEAR, [1.0] if makers[node.input[0]].op_type == "Tanh" else encoded
        else:
            yield node
            continue
        text = text.replace("$", str(number)).replace("BOUNDS", str(bounds))
        yield from _parsed(text, names | {"RESULT": node.output[0]})


def _parsed(text: str, names: dict[str, str]) -> list[onnx.NodeProto]:
    nodes = list(onnx.parser.parse_model(f"{pieces.HEADING} piece () => () {{{text}}}").graph.node)
    for node in nodes:
        node.input[:] = [names.get(name, name) for name in node.input]
        node.output[:] = [names.get(name, name) for name in node.output]
    return nodes


@torch.no_grad()
def _embedding_bounds(network: TaggerNetwork) -> Tensor:
    """How large each of the encoder's inputs gets, in the order in which they are stacked."""
    stack = [_norm_bounds(network.types)] if network.types else []
    for lookup in network.features:
        assert isinstance(lookup, Lookup)
        largest = lookup.table.weight.abs().amax(dim=0)
        stack.append(stack.pop() + largest if network.adds_features else largest)
    if network.charlm:
        stack.append(_norm_bounds(network.charlm))
    return torch.cat(stack).clamp(min=1e-3)


def _norm_bounds(embedding: nn.Module) -> Tensor:
    (norm,) = (x for x in embedding.modules() if isinstance(x, nn.LayerNorm))
    return DEVIATIONS * norm.weight.abs() + norm.bias.abs()

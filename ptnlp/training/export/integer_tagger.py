"""A tagger's graph, with 8-bit integers in the products of its BiLSTM and of its heads.

Every scale follows from the weights alone, so no score depends on the batch. The states stay bytes
from layer to layer, as moving them takes about as long as multiplying them.
"""

import re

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

# Capitals stand for names in the rest of the graph. Dividing each input by its bound, and
# multiplying its weights by that, gives it the scale of a state.
ROUNDED = f"""
    bounds_$ = Constant <value_floats = BOUNDS> ()
    scaled_$ = Div (WORDS, bounds_$)
    {pieces.rounded_states("RESULT", "scaled_$")}
"""
WEIGHTS = """
    bounds_$ = Constant <value_floats = BOUNDS> ()
    inward_$ = Mul (WEIGHT, bounds_$)
"""
LINEAR = f"""
    {WEIGHTS}
    {pieces.rounded_matrix("linear", "inward_$")}
    {pieces.product("RESULT", "WORDS", "linear", "BIAS")}
"""
# A layer's states, plus the sum of those below it.
SUM = """
    one_$ = Constant <value_float = 1.0> ()
    below_$ = Constant <value_float = BOUNDS> ()
    both_$ = Add (one_$, below_$)
    RESULT = com.microsoft.QLinearAdd (
        STATES, one_$, state_zero, WORDS, below_$, state_zero, both_$, state_zero)
"""
# One direction of one layer. A word and the state before it share a product.
RECURRENT = f"""
    {WEIGHTS}
    matrix_$ = Concat <axis = 1> (inward_$, WEIGHT_HH)
    {pieces.rounded_gates("both", "matrix_$")}
    {pieces.split_biases("BIAS_IH", "BIAS_HH")}
    sequence_$ = Gather (WORDS, GRID)
    n_rows_$ = Shape <start = 1> (GRID)
    n_units_$ = Shape <start = 1> (WEIGHT_HH)
    shape_$ = Concat <axis = 0> (n_rows_$, n_units_$)
    zeros_$ = ConstantOfShape (shape_$)
    {pieces.rounded_states("first_$", "zeros_$")}
    last_$, memory_$, states_$ = Scan (first_$, zeros_$, sequence_$, goes_on) <
        num_scan_inputs = 2,
        body = step (uint8[?, ?] before, float[?, ?] kept, uint8[?, ?] given, float[?, 1] mask)
                => (uint8[?, ?] passed, float[?, ?] carried, uint8[?, ?] seen) {{
            joined = Concat <axis = 1> (given, before)
            {pieces.per_gate(pieces.product("@_total", "joined", "@_both", "@_bias_$"))}
            {pieces.CELL}
            {pieces.rounded_states("seen", "after")}
            carried = Mul (held, mask)
            masked = Mul (after, mask)
            {pieces.rounded_states("passed", "masked")}
        }}
    >
    one_$ = Constant <value_ints = [1]> ()
    RESULT = Unsqueeze (states_$, one_$)
"""
LAYER_WEIGHT = re.compile(r"(.*encoder\.\w+wards\.\d+)\.weight_ih_l0")
# They only move values, and so take bytes as well.
MOVES = ("Squeeze", "Flatten", "Gather")


def runs_in_integers(config: NetworkConfig) -> bool:
    """A fixed scale needs inputs whose size is known, as it is after layer norm."""
    encoder, lm = config.encoder, config.charlm
    is_normalised = config.embeddings.width > 0 and (not lm or (lm.width > 0 and not lm.late))
    has_extras = encoder.attention or encoder.batch_norm or config.transformer
    return encoder.int8 and encoder.kind == "bilstm" and is_normalised and not has_extras


def use_integers(model: onnx.ModelProto, network: TaggerNetwork) -> None:
    """Change the graph `words` in place. It then takes the arrays of `pack_rows`."""
    graph = model.graph
    rewriter = _Rewriter(graph, _embedding_bounds(network).tolist())
    kept = needed_nodes(rewriter.nodes, [output.name for output in graph.output])
    graph.ClearField("node")
    graph.node.extend(kept)
    mask = onnx.helper.make_tensor_value_info("goes_on", onnx.TensorProto.FLOAT, [None, None, 1])
    graph.input.append(mask)
    model.opset_import.add(domain="com.microsoft", version=1)


class _Rewriter:
    """Gives each state a twin in bytes. The float nodes that nothing then reads fall away."""

    def __init__(self, graph: onnx.GraphProto, embedded: list[float]) -> None:
        self._makers = {name: node for node in graph.node for name in node.output}
        self._shapes = {weight.name: weight.dims for weight in graph.initializer}
        self._embedded = embedded
        # The bound of each column: of the states, and of the other values that were rounded.
        self._states: dict[str, list[float]] = {}
        self._others: dict[str, list[float]] = {}
        self.nodes: list[onnx.NodeProto] = []
        self._add(pieces.CONSTANTS, [])
        for node in graph.node:
            if node.op_type == "Gemm" and node.input[1].startswith("heads."):
                words, weight, bias = node.input
                names = {"WORDS": _twin(words), "WEIGHT": weight, "BIAS": bias}
                self._add(LINEAR, self._bounds(words), RESULT=node.output[0], **names)
                continue
            self.nodes.append(node)
            if node.op_type == "LSTM":
                self._states[node.output[0]] = self._add_layer(node)
            elif self._states.keys() & node.input:
                self._states[node.output[0]] = self._add_twin(node)

    def _add_layer(self, node: onnx.NodeProto) -> list[float]:
        weight = node.input[1]
        while not (found := LAYER_WEIGHT.fullmatch(weight)):
            weight = self._makers[weight].input[0]
        words, grid = self._makers[node.input[0]].input
        names = {x.upper(): f"{found[1]}.{x}_l0" for x in ("weight_hh", "bias_ih", "bias_hh")}
        names |= {"WORDS": _twin(words), "GRID": grid, "WEIGHT": weight}
        self._add(RECURRENT, self._bounds(words), RESULT=_twin(node.output[0]), **names)
        return [1.0] * self._shapes[names["WEIGHT_HH"]][1]

    def _add_twin(self, node: onnx.NodeProto) -> list[float]:
        result = _twin(node.output[0])
        if node.op_type == "Add":
            states, below = map(_twin, node.input)
            bounds = self._states[node.input[1]]
            self._add(SUM, bounds[0], STATES=states, WORDS=below, RESULT=result)
            return [bound + 1 for bound in bounds]
        assert node.op_type in (*MOVES, "Concat")
        moved = node.input[:1] if node.op_type in MOVES else node.input[:]
        bounds = [bound for name in moved for bound in self._bounds(name)]
        inputs = [*map(_twin, moved), *node.input[len(moved) :]]
        self.nodes.append(onnx.helper.make_node(node.op_type, inputs, [result]))
        self.nodes[-1].attribute.extend(node.attribute)
        return bounds

    def _bounds(self, name: str) -> list[float]:
        """What is no state is the encoder's input or a head's tanh, and is rounded here."""
        if name not in self._states and name not in self._others:
            if name in self._makers and self._makers[name].op_type == "Tanh":
                self._add(
                    pieces.rounded_states("RESULT", "WORDS"), [], WORDS=name, RESULT=_twin(name)
                )
                self._others[name] = [1.0]
            else:
                self._add(ROUNDED, self._embedded, WORDS=name, RESULT=_twin(name))
                self._others[name] = self._embedded
        return self._states.get(name) or self._others[name]

    def _add(self, text: str, bounds: object, **names: str) -> None:
        text = text.replace("$", str(len(self.nodes))).replace("BOUNDS", str(bounds))
        for node in onnx.parser.parse_model(f"{pieces.HEADING} x () => () {{{text}}}").graph.node:
            node.input[:] = [names.get(name, name) for name in node.input]
            node.output[:] = [names.get(name, name) for name in node.output]
            self.nodes.append(node)


def _twin(name: str) -> str:
    return f"{name}_in_bytes"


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

"""One direction of a character LM as an ONNX graph whose products are of 8-bit integers."""

import onnx

from ptnlp.network.charlm import Direction
from ptnlp.training.export.integer_lstm import (
    CELL,
    CONSTANTS,
    HEADING,
    per_gate,
    product,
    rounded_gates,
    rounded_states,
    split_biases,
)

GRAPH = """
direction (int64[steps, rows] ids, float[layers, rows, units] hidden,
        float[layers, rows, units] memory, int64[n] cells) => (float[n, width] output0,
        float[layers, rows, units] output1, float[layers, rows, units] output2) {{
    zero = Constant <value_ints = [0]> ()
    {layers}
    flat = Flatten <axis = 2> (states_{top})
    chosen = Gather (flat, cells)
    output0 = {projection}
    output1 = Concat <axis = 0> ({hiddens})
    output2 = Concat <axis = 0> ({memories})
}}
"""
LAYER = """
    {preparation}
    number_$ = Constant <value_int = $> ()
    first_hidden_$ = Gather (hidden, number_$)
    first_memory_$ = Gather (memory, number_$)
    last_hidden_$, last_memory_$, states_$ = Scan (first_hidden_$, first_memory_$, {sequence}) <
        num_scan_inputs = 1,
        body = step (float[rows, units] before, float[rows, units] kept, {given} given)
                => (float[rows, units] after, float[rows, units] held, float[rows, units] seen) {{
            {step}
            seen = Identity (after)
        }}
    >
    hidden_$ = Unsqueeze (last_hidden_$, zero)
    memory_$ = Unsqueeze (last_memory_$, zero)
"""


def integer_graph(direction: Direction) -> onnx.ModelProto:
    """The equivalent of `direction.forward`. In the weights' names, _ replaces each dot."""
    weights = {name.replace(".", "_"): weight for name, weight in direction.state_dict().items()}
    projection = "Gemm <transB = 1> (chosen, projection_weight, projection_bias)"
    layers = range(direction.lstm.num_layers)
    text = HEADING + GRAPH.format(
        layers=CONSTANTS + "".join(map(_layer, layers)),
        top=layers[-1],
        projection=projection if "projection_bias" in weights else "Identity (chosen)",
        hiddens=", ".join(f"hidden_{number}" for number in layers),
        memories=", ".join(f"memory_{number}" for number in layers),
    )
    model = onnx.parser.parse_model(text)
    for name in (name for name in weights if name in text):
        model.graph.initializer.append(onnx.numpy_helper.from_array(weights[name].numpy(), name))
    return model


def _layer(number: int) -> str:
    preparation = split_biases("lstm_bias_ih_l$", "lstm_bias_hh_l$")
    preparation += rounded_gates("hh", "lstm_weight_hh_l$")
    step = rounded_states("recalled", "before") + per_gate(product("@_hh", "recalled", "@_hh"))
    if number:
        preparation += rounded_gates("ih", "lstm_weight_ih_l$")
        step += rounded_states("read", "given")
        step += per_gate(product("@_ih", "read", "@_ih", "@_bias_$"))
    else:
        # The alphabet is small, so each character's input to the gates is precomputed.
        preparation += "by_letter = Gemm <transB = 1> (table_weight, lstm_weight_ih_l0, biases_0)\n"
        preparation += f"{per_gate('@_table', ', ')} = Split <axis = 1> (by_letter)\n"
        step += per_gate("@_ih = Gather (@_table, given)\n")
    return LAYER.format(
        preparation=preparation,
        sequence=f"states_{number - 1}" if number else "ids",
        given="float[rows, units]" if number else "int64[rows]",
        step=step + per_gate("@_total = Add (@_hh, @_ih)\n") + CELL,
    ).replace("$", str(number))

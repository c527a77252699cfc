"""One direction of a character LM as an ONNX graph whose products are of 8-bit integers.

Those are three times as fast as float32. ONNX Runtime's integer LSTM scales the states by the
largest in the batch, so a sentence's vectors would depend on its neighbours. Here the scale is
fixed, as every state lies between -1 and 1.

In the pieces of graph below, $ stands for a layer and @ for a gate.
"""

import onnx

from ptnlp.network.charlm import Direction

# With a bit to spare, sums of two products fit the 16 bits that AVX2 has for them.
WEIGHT_LEVELS = 63
# In torch's order.
GATES = {"input": "Sigmoid", "forget": "Sigmoid", "new": "Tanh", "output": "Sigmoid"}

GRAPH = """
<ir_version: 8, opset_import: ["" : 17]>
direction (int64[steps, rows] ids, float[layers, rows, units] hidden,
        float[layers, rows, units] memory, int64[n] cells) => (float[n, width] output0,
        float[layers, rows, units] output1, float[layers, rows, units] output2) {{
    zero = Constant <value_ints = [0]> ()
    levels = Constant <value_float = {levels}.0> ()
    tiny = Constant <value_float = 1e-20> ()
    state_scale = Constant <value_float = {state_scale}> ()
    state_zero = Constant <value = uint8 {{128}}> ()
    {layers}
    flat = Flatten <axis = 2> (states_{top})
    chosen = Gather (flat, cells)
    output0 = {projection}
    output1 = Concat <axis = 0> ({hiddens})
    output2 = Concat <axis = 0> ({memories})
}}
"""
# ONNX Runtime folds the nodes that do not depend on the inputs once, on loading.
LAYER = """
    biases_$ = Add (lstm_bias_ih_l$, lstm_bias_hh_l$)
    {preparation}
    number_$ = Constant <value_int = $> ()
    first_hidden_$ = Gather (hidden, number_$)
    first_memory_$ = Gather (memory, number_$)
    last_hidden_$, last_memory_$, states_$ = Scan (first_hidden_$, first_memory_$, {sequence}) <
        num_scan_inputs = 1,
        body = step (float[rows, units] before, float[rows, units] kept, {given} given)
                => (float[rows, units] after, float[rows, units] held, float[rows, units] seen) {{
            {gates}
            remembered = Mul (forget, kept)
            added = Mul (input, new)
            held = Add (remembered, added)
            squashed = Tanh (held)
            after = Mul (output, squashed)
            seen = Identity (after)
        }}
    >
    hidden_$ = Unsqueeze (last_hidden_$, zero)
    memory_$ = Unsqueeze (last_memory_$, zero)
"""
# Quantising a gate's part of `lstm_weight_{kind}`, and multiplying it by quantised states.
ROUNDING = """
    @_{kind}_columns_$ = Transpose (@_{kind}_$)
    @_{kind}_sizes_$ = Abs (@_{kind}_columns_$)
    @_{kind}_peaks_$ = ReduceMax <axes = [0], keepdims = 0> (@_{kind}_sizes_$)
    @_{kind}_safe_peaks_$ = Max (@_{kind}_peaks_$, tiny)
    @_{kind}_steps_$ = Div (@_{kind}_safe_peaks_$, levels)
    @_{kind}_ratios_$ = Div (@_{kind}_columns_$, @_{kind}_steps_$)
    @_{kind}_whole_$ = Round (@_{kind}_ratios_$)
    @_{kind}_bytes_$ = Cast <to = 3> (@_{kind}_whole_$)
    @_{kind}_scales_$ = Mul (@_{kind}_steps_$, state_scale)
"""
PRODUCT = """
    @_{kind}_sums = MatMulInteger ({kind}_rounded, @_{kind}_bytes_$, state_zero)
    @_{kind}_floats = Cast <to = 1> (@_{kind}_sums)
    @_{kind}_product = Mul (@_{kind}_floats, @_{kind}_scales_$)
"""


def integer_graph(direction: Direction) -> onnx.ModelProto:
    """The equivalent of `direction.forward`. In the weights' names, _ replaces each dot."""
    weights = {name.replace(".", "_"): weight for name, weight in direction.state_dict().items()}
    projection = "Gemm <transB = 1> (chosen, projection_weight, projection_bias)"
    layers = range(direction.lstm.num_layers)
    text = GRAPH.format(
        levels=WEIGHT_LEVELS,
        state_scale=1 / 127,
        layers="".join(map(_layer, layers)),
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
    preparation, gates = _products("hh", "before")
    if number:
        rounding, products = _products("ih", "given")
        preparation += f"{rounding}{_per_gate('@_bias_$', ', ')} = Split (biases_$)\n"
        gates += products + _per_gate("@_inflow = Add (@_ih_product, @_bias_$)\n")
    else:
        # The alphabet is small, so each character's input to the gates is precomputed.
        preparation += "by_letter = Gemm <transB = 1> (table_weight, lstm_weight_ih_l0, biases_0)\n"
        preparation += f"{_per_gate('@_table', ', ')} = Split <axis = 1> (by_letter)\n"
        gates += _per_gate("@_inflow = Gather (@_table, given)\n")
    gates += _per_gate("@_total = Add (@_hh_product, @_inflow)\n")
    gates += "".join(f"{gate} = {function} ({gate}_total)\n" for gate, function in GATES.items())
    return LAYER.format(
        preparation=preparation,
        sequence=f"states_{number - 1}" if number else "ids",
        given="float[rows, units]" if number else "int64[rows]",
        gates=gates,
    ).replace("$", str(number))


def _products(kind: str, states: str) -> tuple[str, str]:
    """The nodes that run once on loading, and those that run at each step."""
    split = f"{_per_gate(f'@_{kind}_$', ', ')} = Split (lstm_weight_{kind}_l$)\n"
    rounded = f"{kind}_rounded = QuantizeLinear ({states}, state_scale, state_zero)\n"
    return split + _per_gate(ROUNDING.format(kind=kind)), rounded + _per_gate(
        PRODUCT.format(kind=kind)
    )


def _per_gate(piece: str, separator: str = "") -> str:
    return separator.join(piece.replace("@", gate) for gate in GATES)

"""One direction of a character LM as an ONNX graph whose products are of 8-bit integers.

They are three times as fast. ONNX Runtime's own integer LSTM scales the states by the largest in
the batch, so a sentence's vectors would depend on its neighbours. Here the scale is fixed, as
every state lies between -1 and 1.
"""

import onnx

from ptnlp.network.charlm import Direction

# With a bit to spare, sums of two products fit the 16 bits that AVX2 has for them.
WEIGHT_LEVELS = 63
# In torch's order.
GATES = ("input", "forget", "new", "output")

GRAPH = """
<ir_version: 8, opset_import: ["" : 17]>
direction (int64[steps, rows] ids, float[1, rows, units] hidden, float[1, rows, units] memory,
        int64[n] cells) => (float[n, width] output0, float[1, rows, units] output1,
        float[1, rows, units] output2) {{
    first = Constant <value_ints = [0]> ()
    levels = Constant <value_float = {levels}.0> ()
    tiny = Constant <value_float = 1e-20> ()
    state_scale = Constant <value_float = {state_scale}> ()
    state_zero = Constant <value = uint8 {{128}}> ()

    # What does not depend on the inputs is worked out once, on loading.
    biases = Add (lstm_bias_ih_l0, lstm_bias_hh_l0)
    by_letter = Gemm <transB = 1> (table_weight, lstm_weight_ih_l0, biases)
    {tables} = Split <axis = 1> (by_letter)
    {recurrences} = Split <axis = 0> (lstm_weight_hh_l0)
    {preparation}

    hidden_rows = Squeeze (hidden, first)
    memory_rows = Squeeze (memory, first)
    last_hidden, last_memory, states = Scan (hidden_rows, memory_rows, ids) <
        num_scan_inputs = 1,
        body = step (float[rows, units] before, float[rows, units] kept, int64[rows] letters)
                => (float[rows, units] after, float[rows, units] held, float[rows, units] seen) {{
            rounded = QuantizeLinear (before, state_scale, state_zero)
            {step}
            remembered = Mul (forget, kept)
            added = Mul (input, new)
            held = Add (remembered, added)
            squashed = Tanh (held)
            after = Mul (output, squashed)
            seen = Identity (after)
        }}
    >
    flat = Flatten <axis = 2> (states)
    chosen = Gather (flat, cells)
    output0 = {projection}
    output1 = Unsqueeze (last_hidden, first)
    output2 = Unsqueeze (last_memory, first)
}}
"""
PREPARATION = """
    @_columns = Transpose (@_recurrence)
    @_sizes = Abs (@_columns)
    @_peaks = ReduceMax <axes = [0], keepdims = 0> (@_sizes)
    @_safe_peaks = Max (@_peaks, tiny)
    @_scales = Div (@_safe_peaks, levels)
    @_ratios = Div (@_columns, @_scales)
    @_whole = Round (@_ratios)
    @_weights = Cast <to = 3> (@_whole)
    @_product_scales = Mul (@_scales, state_scale)
"""
STEP = """
    @_sums = MatMulInteger (rounded, @_weights, state_zero)
    @_floats = Cast <to = 1> (@_sums)
    @_products = Mul (@_floats, @_product_scales)
    @_letters = Gather (@_table, letters)
    @_total = Add (@_products, @_letters)
    @ = {activation} (@_total)
"""


def integer_graph(direction: Direction) -> onnx.ModelProto:
    """Stands for `direction.forward`, if that has one layer. A weight's name has _ for each dot."""
    weights = {name.replace(".", "_"): weight for name, weight in direction.state_dict().items()}
    projection = "Gemm <transB = 1> (chosen, projection_weight, projection_bias)"
    text = GRAPH.format(
        levels=WEIGHT_LEVELS,
        state_scale=1 / 127,
        tables=", ".join(f"{gate}_table" for gate in GATES),
        recurrences=", ".join(f"{gate}_recurrence" for gate in GATES),
        preparation="".join(PREPARATION.replace("@", gate) for gate in GATES),
        step="".join(
            STEP.replace("@", gate).format(activation="Tanh" if gate == "new" else "Sigmoid")
            for gate in GATES
        ),
        projection=projection if "projection_bias" in weights else "Identity (chosen)",
    )
    model = onnx.parser.parse_model(text)
    for name in (name for name in weights if name in text):
        model.graph.initializer.append(onnx.numpy_helper.from_array(weights[name].numpy(), name))
    return model

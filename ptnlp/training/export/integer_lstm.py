"""Pieces of ONNX graph for an LSTM whose products are of 8-bit integers.

ONNX Runtime's own integer LSTM scales the states by the largest in the batch, so a sentence's
results would depend on its neighbours. Here the scale is fixed, as every state lies between
-1 and 1.

In the pieces, $ stands for a layer and @ for a gate.
"""

# With a bit to spare, sums of two products fit the 16 bits that AVX2 has for them.
WEIGHT_LEVELS = 63
# In torch's order.
GATES = ("input", "forget", "new", "output")

HEADING = '<ir_version: 8, opset_import: ["" : 17, "com.microsoft" : 1]>'
CONSTANTS = f"""
    levels = Constant <value_float = {WEIGHT_LEVELS}.0> ()
    tiny = Constant <value_float = 1e-20> ()
    state_scale = Constant <value_float = {1 / 127}> ()
    state_zero = Constant <value = uint8 {{128}}> ()
    weight_zero = Constant <value = int8 {{0}}> ()
"""
# ONNX Runtime folds the nodes that do not depend on the inputs once, on loading.
ROUNDING = """
    {kind}_columns_$ = Transpose ({matrix})
    {kind}_sizes_$ = Abs ({matrix})
    {kind}_peaks_$ = ReduceMax <axes = [1], keepdims = 0> ({kind}_sizes_$)
    {kind}_safe_peaks_$ = Max ({kind}_peaks_$, tiny)
    {kind}_steps_$ = Div ({kind}_safe_peaks_$, levels)
    {kind}_ratios_$ = Div ({kind}_columns_$, {kind}_steps_$)
    {kind}_whole_$ = Round ({kind}_ratios_$)
    {kind}_bytes_$ = Cast <to = 3> ({kind}_whole_$)
"""
# From each gate's `@_total` and the memory `kept`, to the memory `held` and the state `after`.
CELL = """
    input = Sigmoid (input_total)
    forget = Sigmoid (forget_total)
    new = Tanh (new_total)
    output = Sigmoid (output_total)
    remembered = Mul (forget, kept)
    added = Mul (input, new)
    held = Add (remembered, added)
    squashed = Tanh (held)
    after = Mul (output, squashed)
"""


def per_gate(piece: str, separator: str = "") -> str:
    return separator.join(piece.replace("@", gate) for gate in GATES)


def rounded_states(name: str, states: str) -> str:
    """Values between -1 and 1, as bytes."""
    return f"{name} = QuantizeLinear ({states}, state_scale, state_zero)\n"


def rounded_matrix(kind: str, matrix: str) -> str:
    """Quantises each row, for a `product` with the weights `kind`."""
    return ROUNDING.format(kind=kind, matrix=matrix)


def rounded_gates(kind: str, matrix: str) -> str:
    """The same for a matrix that holds all the gates, whose weights are then `@_kind`."""
    return f"""{rounded_matrix(kind, matrix)}
        {per_gate(f"@_{kind}_bytes_$", ", ")} = Split <axis = 1> ({kind}_bytes_$)
        {per_gate(f"@_{kind}_steps_$", ", ")} = Split ({kind}_steps_$)
    """


def split_biases(inward: str, recurrent: str) -> str:
    return f"""
        biases_$ = Add ({inward}, {recurrent})
        {per_gate("@_bias_$", ", ")} = Split (biases_$)
    """


def product(name: str, states: str, weights: str, *bias: str) -> str:
    """Of rounded states and rounded weights, in float32."""
    factors = [states, f"{weights}_bytes_$", "state_scale", f"{weights}_steps_$"]
    operands = ", ".join([*factors, "state_zero", "weight_zero", *bias])
    return f"{name} = com.microsoft.MatMulIntegerToFloat ({operands})\n"

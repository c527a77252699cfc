"""Translations of torch's elementwise functions, products and reductions."""

from typing import Any

import torch
from torch import Tensor

from ptnlp.training.export.tracing.builder import GraphBuilder, Translation, require

UNARY = ("Abs", "Cos", "Erf", "Exp", "Log", "Neg", "Relu", "Sigmoid", "Sin", "Sqrt", "Tanh")
BINARY = {"add": "Add", "sub": "Sub", "mul": "Mul", "pow": "Pow", "maximum": "Max"}
BINARY |= {"minimum": "Min", "matmul": "MatMul", "bmm": "MatMul", "div": "Div"}
COMPARISONS = {"eq": "Equal", "lt": "Less", "le": "LessOrEqual"}
COMPARISONS |= {"gt": "Greater", "ge": "GreaterOrEqual"}


def _unary(op: str) -> Translation:
    return lambda graph, x, inplace=False: graph.add(op, graph.name(x, graph.dtype))


def _binary(op: str) -> Translation:
    return lambda graph, a, b: graph.add(op, *(graph.name(x, graph.dtype) for x in (a, b)))


def _comparison(op: str) -> Translation:
    return lambda graph, a, b: graph.add(
        op, *(graph.name(x, torch.result_type(a, b)) for x in (a, b))
    )


def _logical(op: str) -> Translation:
    def translate(graph: GraphBuilder, *operands: Tensor) -> str:
        require(graph.dtype == torch.bool, "an operation on an integer's bits")
        return graph.add(op, *map(graph.name, operands))

    return translate


def _clamp(graph: GraphBuilder, x: Tensor, min: Any = None, max: Any = None) -> str:
    require(not any(map(torch.is_tensor, (min, max))), "clamp to tensors; use minimum and maximum")
    bounds = (None if bound is None else graph.name(bound, graph.dtype) for bound in (min, max))
    return graph.add("Clip", graph.name(x, graph.dtype), *bounds)


def _where(graph: GraphBuilder, condition: Tensor, a: Any, b: Any) -> str:
    return graph.add("Where", condition, graph.name(a, graph.dtype), graph.name(b, graph.dtype))


def _gelu(graph: GraphBuilder, x: Tensor, approximate: str = "none") -> str:
    require(approximate == "none", "an approximate GELU")
    erf = graph.add("Erf", graph.add("Div", x, graph.name(2**0.5)))
    return graph.add(
        "Mul", graph.add("Mul", x, graph.add("Add", erf, graph.name(1.0))), graph.name(0.5)
    )


def _softmax(op: str) -> Translation:
    return lambda graph, x, dim, dtype=None, _stacklevel=0: graph.add(
        op, graph.name(x, graph.dtype), axis=dim
    )


def _reduction(op: str) -> Translation:
    def translate(graph: GraphBuilder, x: Tensor, dim: Any = None, keepdim: bool = False) -> str:
        axes = [dim] if isinstance(dim, int) else list(dim or range(x.dim()))
        values = graph.name(x, graph.dtype)
        if op == "ReduceSum":
            return graph.add(op, values, graph.ints(axes), keepdims=int(keepdim))
        return graph.add(op, values, axes=axes, keepdims=int(keepdim))

    return translate


def _max(graph: GraphBuilder, x: Tensor, dim: int, keepdim: bool = False) -> list[str]:
    require(isinstance(dim, int), "max of two tensors; use maximum")
    indices = graph.add("ArgMax", x, axis=dim, keepdims=int(keepdim))
    return [graph.add("ReduceMax", x, axes=[dim], keepdims=int(keepdim)), indices]


ARITHMETIC: dict[str, Translation] = {
    **{op.lower(): _unary(op) for op in UNARY},
    **{name: _binary(op) for name, op in BINARY.items()},
    **{name: _comparison(op) for name, op in COMPARISONS.items()},
    "rsub": lambda graph, a, b: _binary("Sub")(graph, b, a),
    "rdiv": lambda graph, a, b: _binary("Div")(graph, b, a),
    "ne": lambda graph, a, b: graph.add("Not", _comparison("Equal")(graph, a, b)),
    "and": _logical("And"),
    "or": _logical("Or"),
    "invert": _logical("Not"),
    "rsqrt": lambda graph, x: graph.add("Reciprocal", graph.add("Sqrt", x)),
    "silu": lambda graph, x, inplace=False: graph.add("Mul", x, graph.add("Sigmoid", x)),
    "gelu": _gelu,
    "leaky_relu": lambda graph, x, negative_slope=0.01, inplace=False: graph.add(
        "LeakyRelu", x, alpha=float(negative_slope)
    ),
    "clamp": _clamp,
    "hardtanh": lambda graph, x, min_val, max_val, inplace: _clamp(graph, x, min_val, max_val),
    "where": _where,
    "masked_fill": lambda graph, x, mask, value: _where(graph, mask, value, x),
    "softmax": _softmax("Softmax"),
    "log_softmax": _softmax("LogSoftmax"),
    "einsum": lambda graph, equation, *operands: graph.add("Einsum", *operands, equation=equation),
    "sum": _reduction("ReduceSum"),
    "mean": _reduction("ReduceMean"),
    "amax": _reduction("ReduceMax"),
    "amin": _reduction("ReduceMin"),
    "logsumexp": _reduction("ReduceLogSumExp"),
    "max": _max,
    "cumsum": lambda graph, x, dim: graph.add(
        "CumSum", graph.name(x, graph.dtype), graph.name(dim)
    ),
}

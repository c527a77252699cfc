"""Translations of the functions behind torch's layers.

ONNX Runtime rearranges the weights once, on loading, as it folds the nodes that read no input.
"""

from collections.abc import Sequence
from functools import partial
from typing import Any

import torch
from torch import Tensor

from ptnlp.training.export.tracing.builder import GraphBuilder, Translation, require

# Where torch has each gate, in ONNX's order.
GATE_ORDERS = {"LSTM": (0, 3, 1, 2), "GRU": (1, 0, 2)}


def _linear(graph: GraphBuilder, x: Tensor, weight: Tensor, bias: Tensor | None = None) -> str:
    if x.dim() == 2:
        return graph.add("Gemm", x, weight, *([] if bias is None else [bias]), transB=1)
    product = graph.add("MatMul", x, graph.add("Transpose", weight))
    return product if bias is None else graph.add("Add", product, bias)


def _conv1d(graph: GraphBuilder, x: Tensor, weight: Tensor, bias: Any, *settings: Any) -> str:
    require(len(settings) == 4, "conv1d with settings left out; use nn.Conv1d")
    stride, padding, dilation, groups = settings
    reach = dilation[0] * (weight.shape[2] - 1)
    named = {"same": [reach // 2, reach - reach // 2], "valid": [0, 0]}
    pads = named[padding] if isinstance(padding, str) else [*padding, *padding]
    return graph.add(
        "Conv", x, weight, bias, strides=stride, pads=pads, dilations=dilation, group=groups
    )


def _embedding(
    graph: GraphBuilder, ids: Tensor, weight: Tensor, *, max_norm: float | None, **_: Any
) -> str:
    require(max_norm is None, "an embedding with max_norm")
    return graph.add("Gather", weight, ids)


def _layer_norm(
    graph: GraphBuilder, x: Tensor, shape: Sequence[int], *, weight: Any, bias: Any, eps: float
) -> str:
    weight = torch.ones(shape) if weight is None else weight
    return graph.add("LayerNormalization", x, weight, bias, axis=-len(shape), epsilon=eps)


def _batch_norm(
    graph: GraphBuilder, x: Tensor, mean: Any, variance: Any, *, weight: Any, bias: Any, **rest: Any
) -> str:
    require(mean is not None and bias is not None, "batch norm without statistics or weights")
    return graph.add("BatchNormalization", x, weight, bias, mean, variance, epsilon=rest["eps"])


def _dropout(graph: GraphBuilder, x: Tensor, *, p: float, training: bool, inplace: bool) -> str:
    require(not training, "dropout that stays on outside training")
    return graph.name(x)


def _recurrent(
    op: str,
    graph: GraphBuilder,
    x: Tensor,
    state: Tensor | Sequence[Tensor],
    weights: Sequence[Tensor],
    has_biases: bool,
    n_layers: int,
    _dropout_rate: float,
    _is_training: bool,
    is_bidirectional: bool,
    is_batch_first: bool,
) -> list[str]:
    """One operator for each layer, whatever the length of the input."""
    state = [state] if isinstance(state, Tensor) else state
    n_directions = 1 + is_bidirectional
    require(
        has_biases and len(weights) == 4 * n_directions * n_layers,
        f"an {op} with a projection or without biases",
    )
    settings = {"linear_before_reset": 1} if op == "GRU" else {}
    starts = [_by_layer(graph, graph.name(part), n_layers) for part in state]
    sequence = graph.add("Transpose", x, perm=[1, 0, 2]) if is_batch_first else graph.name(x)
    ends = []
    for layer, start in enumerate(zip(*starts, strict=True)):
        own = weights[4 * n_directions * layer :][: 4 * n_directions]
        inward, recurrent, *biases = (_in_onnx_order(op, graph, own[i::4]) for i in range(4))
        sequence, *end = graph.add_with_outputs(
            1 + len(state),
            op,
            *(sequence, inward, recurrent, graph.add("Concat", *biases, axis=1), None, *start),
            hidden_size=state[0].shape[2],
            direction="bidirectional" if is_bidirectional else "forward",
            **settings,
        )
        ends.append(end)
        # ONNX gives [n_steps, n_directions, n_rows, width].
        if is_bidirectional:
            sequence = graph.add("Transpose", sequence, perm=[0, 2, 1, 3])
            sequence = graph.add("Reshape", sequence, graph.ints([0, 0, -1]))
        else:
            sequence = graph.add("Squeeze", sequence, graph.ints([1]))
    if is_batch_first:
        sequence = graph.add("Transpose", sequence, perm=[1, 0, 2])
    return [sequence, *(_joined(graph, parts) for parts in zip(*ends, strict=True))]


def _joined(graph: GraphBuilder, names: Sequence[str]) -> str:
    return graph.add("Concat", *names, axis=0) if len(names) > 1 else names[0]


def _by_layer(graph: GraphBuilder, state: str, n_layers: int) -> Sequence[str | None]:
    if state in graph.zeros:
        # That is ONNX's default, which needs no nodes.
        return [None] * n_layers
    return graph.add_with_outputs(n_layers, "Split", state) if n_layers > 1 else [state]


def _in_onnx_order(op: str, graph: GraphBuilder, by_direction: Sequence[Tensor]) -> str:
    order, reordered = GATE_ORDERS[op], []
    for weight in by_direction:
        gates = graph.add_with_outputs(len(order), "Split", weight)
        reordered.append(graph.unsqueeze(_joined(graph, [gates[i] for i in order]), 0))
    return _joined(graph, reordered)


def _pad(graph: GraphBuilder, x: Tensor, pad: Sequence[int], *, mode: str, value: Any) -> str:
    require(mode == "constant", f"padding in the mode {mode}")
    # torch counts from the last axis, in pairs; ONNX lists all the starts, then all the ends.
    pairs = [*pad, *[0] * (2 * x.dim() - len(pad))]
    pads = graph.ints(pairs[-2::-2] + pairs[::-2])
    return graph.add("Pad", x, pads, graph.name(value or 0, graph.dtype))


LAYERS: dict[str, Translation] = {
    "linear": _linear,
    "conv1d": _conv1d,
    "pad": _pad,
    "embedding": _embedding,
    "layer_norm": _layer_norm,
    "batch_norm": _batch_norm,
    "dropout": _dropout,
    "lstm": partial(_recurrent, "LSTM"),
    "gru": partial(_recurrent, "GRU"),
}

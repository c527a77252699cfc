"""Translations of the torch functions that make, index, join and reshape tensors."""

from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor

from ptnlp.training.export.tracing.builder import GraphBuilder, Translation, require

TO_THE_END = 2**63 - 1


def _listed(values: Sequence[Any]) -> Sequence[int]:
    """torch takes both `f(2, 3)` and `f((2, 3))`."""
    return values if isinstance(values[0], int) else values[0]


def _filled(graph: GraphBuilder, value: float, shape: str) -> str:
    name = graph.add("Expand", graph.name(value, graph.dtype), shape)
    if value == 0:
        graph.zeros.add(name)
    return name


def _fillers(word: str, value: float) -> dict[str, Translation]:
    return {
        word: lambda graph, *shape, **_: _filled(graph, value, graph.ints(_listed(shape))),
        f"new_{word}": lambda graph, x, *shape, **_: _filled(
            graph, value, graph.ints(_listed(shape))
        ),
        f"{word}_like": lambda graph, x, **_: _filled(graph, value, graph.add("Shape", x)),
    }


def _arange(graph: GraphBuilder, *bounds: int, dtype: Any = None, device: Any = None) -> str:
    start, end, step = (0, *bounds, 1) if len(bounds) == 1 else (*bounds, 1)[:3]
    return graph.add("Range", *(graph.name(x, graph.dtype) for x in (start, end, step)))


def _index(graph: GraphBuilder, x: Tensor, key: Any) -> str:
    keys = list(key) if isinstance(key, tuple) else [key]
    tensors = [k for k in keys if not isinstance(k, int | slice | None) and k is not ...]
    require(
        len(tensors) <= 1 and all(torch.as_tensor(k).dtype == torch.int64 for k in tensors),
        "indexing by a mask or by several tensors; use where, gather or index_select",
    )
    name, axis = graph.name(x), 0
    for k in keys:
        if k is ...:
            axis += x.dim() - sum(k is not None and k is not ... for k in keys)
        elif k is None:
            name, axis = graph.unsqueeze(name, axis), axis + 1
        elif isinstance(k, slice):
            if k != slice(None):
                start = 0 if k.start is None else k.start
                end = TO_THE_END if k.stop is None else k.stop
                bounds = (graph.ints([n]) for n in (start, end, axis, k.step or 1))
                name = graph.add("Slice", name, *bounds)
            axis += 1
        else:
            name = graph.add("Gather", name, graph.name(k), axis=axis)
            axis += torch.as_tensor(k).dim()
    return name


def _index_copy(graph: GraphBuilder, x: Tensor, dim: int, index: Tensor, source: Tensor) -> str:
    require(dim == 0, "index_copy along any axis but the first")
    return graph.add("ScatterND", x, graph.unsqueeze(index, 1), source)


def _cat(graph: GraphBuilder, tensors: Sequence[Tensor], dim: int = 0) -> str:
    return graph.add("Concat", *(graph.name(x, graph.dtype) for x in tensors), axis=dim)


def _stack(graph: GraphBuilder, tensors: Sequence[Tensor], dim: int = 0) -> str:
    layers = (graph.unsqueeze(graph.name(x, graph.dtype), dim) for x in tensors)
    return graph.add("Concat", *layers, axis=dim)


def _split(graph: GraphBuilder, x: Tensor, sizes: Any, dim: int = 0) -> list[str]:
    if isinstance(sizes, int):
        sizes = [piece.shape[dim] for piece in x.split(sizes, dim)]  # type: ignore[no-untyped-call]
    return graph.add_with_outputs(len(sizes), "Split", x, graph.ints(sizes), axis=dim)


def _reshape(graph: GraphBuilder, x: Tensor, *shape: Any) -> str:
    require(not isinstance(shape[0], torch.dtype), "a view as another dtype")
    return graph.add("Reshape", x, graph.ints(_listed(shape)))


def _flatten(graph: GraphBuilder, x: Tensor, start_dim: int = 0, end_dim: int = -1) -> str:
    start, end = start_dim % x.dim(), end_dim % x.dim()
    if x.dim() - (end - start) == 2:
        return graph.add("Flatten", x, axis=start or end + 1)
    # In ONNX, 0 keeps an axis's size.
    return _reshape(graph, x, [0] * start + [-1, *graph.sizes(x)[end + 1 :]])


def _expand(graph: GraphBuilder, x: Tensor, *shape: Any) -> str:
    return graph.add("Expand", x, graph.ints([1 if n == -1 else n for n in _listed(shape)]))


def _permute(graph: GraphBuilder, x: Tensor, *dims: Any) -> str:
    return graph.add("Transpose", x, perm=[dim % x.dim() for dim in _listed(dims)])


def _transpose(graph: GraphBuilder, x: Tensor, dim0: int, dim1: int) -> str:
    dims = list(range(x.dim()))
    dims[dim0], dims[dim1] = dims[dim1], dims[dim0]
    return _permute(graph, x, dims)


def _squeeze(graph: GraphBuilder, x: Tensor, dim: int) -> str:
    return graph.add("Squeeze", x, graph.ints([dim])) if x.shape[dim] == 1 else graph.name(x)


SHAPES: dict[str, Translation] = {
    **_fillers("zeros", 0),
    **_fillers("ones", 1),
    "arange": _arange,
    **dict.fromkeys(
        ("to", "type_as", "float", "long", "bool", "contiguous", "clone", "detach"),
        lambda graph, x, *_, **__: graph.name(x, graph.dtype),
    ),
    "getitem": _index,
    "index_select": lambda graph, x, dim, index: graph.add("Gather", x, index, axis=dim),
    "gather": lambda graph, x, dim, index: graph.add("GatherElements", x, index, axis=dim),
    "index_copy": _index_copy,
    "nonzero": lambda graph, x: graph.add("Transpose", graph.add("NonZero", x)),
    "cat": _cat,
    "stack": _stack,
    "split": _split,
    "chunk": lambda graph, x, chunks, dim=0: _split(graph, x, -(-x.shape[dim] // chunks), dim),
    "unbind": lambda graph, x, dim=0: [
        graph.add("Gather", x, graph.name(index), axis=dim) for index in range(x.shape[dim])
    ],
    "reshape": _reshape,
    "view": _reshape,
    "flatten": _flatten,
    "expand": _expand,
    "expand_as": lambda graph, x, other: graph.add("Expand", x, graph.add("Shape", other)),
    "unsqueeze": lambda graph, x, dim: graph.unsqueeze(x, dim),
    "squeeze": _squeeze,
    "permute": _permute,
    "transpose": _transpose,
    **dict.fromkeys(("t", "T"), lambda graph, x: graph.add("Transpose", x)),
}

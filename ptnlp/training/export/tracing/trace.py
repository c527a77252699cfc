"""Running a module on examples, and adding the nodes for each torch function that it calls."""

import inspect
from collections.abc import Iterator
from typing import Any

import onnx
import torch
from torch import Tensor, nn
from torch.overrides import TorchFunctionMode

from ptnlp.files.model_file import Arrays
from ptnlp.training.export.tracing.arithmetic import ARITHMETIC
from ptnlp.training.export.tracing.builder import ExportError, GraphBuilder, element_type, require
from ptnlp.training.export.tracing.layers import LAYERS
from ptnlp.training.export.tracing.shapes import SHAPES

OPSET, IR_VERSION = 17, 8
# By the function's name without its outer underscores, so `add` serves `add_` and `__add__` too.
TRANSLATIONS = ARITHMETIC | SHAPES | LAYERS
# These return no tensor, yet carry a tensor's values where the graph cannot follow.
ESCAPES = {"item", "tolist", "numpy", "array", "bool", "int", "float", "index", "setitem"}


def trace(module: nn.Module, first: Arrays, second: Arrays) -> onnx.ModelProto:
    """The graph of `module(inputs)`, with the outputs `output0`, `output1` and so on.

    The two examples of the inputs must differ in every axis that varies from batch to batch.
    The graph holds the weights that it reads, under their names in the state dict.
    """
    weights = module.eval().state_dict(keep_vars=True)
    (nodes, outputs), (other_nodes, _) = (_run(module, weights, x) for x in (first, second))
    require(
        nodes == other_nodes,
        f"{type(module).__name__}, whose steps change with the batch's size: take sizes from "
        "`.shape`, not `len`, combine them only by +, - and *, and do not loop or branch on them",
    )
    inputs = [_describe_input(name, first[name], second[name]) for name in first]
    read = {name for node in nodes for name in node.input}
    initializers = [
        onnx.numpy_helper.from_array(weight.numpy(force=True), name)
        for name, weight in weights.items()
        if name in read
    ]
    graph = onnx.helper.make_graph(nodes, type(module).__name__, inputs, outputs, initializers)
    opsets = [onnx.helper.make_opsetid("", OPSET)]
    return onnx.helper.make_model(graph, opset_imports=opsets, ir_version=IR_VERSION)


def _run(
    module: nn.Module, weights: dict[str, Tensor], example: Arrays
) -> tuple[list[onnx.NodeProto], list[onnx.ValueInfoProto]]:
    graph = GraphBuilder()
    inputs = {name: torch.tensor(array) for name, array in example.items()}
    for name, tensor in [*inputs.items(), *weights.items()]:
        graph.bind(tensor, name)
    with torch.no_grad(), _Recorder(graph):
        results = module(inputs)
    outputs = {f"output{index}": x for index, x in enumerate(_leaves(results))}
    return graph.nodes_for(outputs), [
        onnx.helper.make_tensor_value_info(name, element_type(x.dtype), [None] * x.dim())
        for name, x in outputs.items()
    ]


def _describe_input(name: str, first: Any, second: Any) -> onnx.ValueInfoProto:
    sizes = enumerate(zip(first.shape, second.shape, strict=True))
    shape = [size if size == other else f"{name}_{axis}" for axis, (size, other) in sizes]
    kind = onnx.helper.np_dtype_to_tensor_dtype(first.dtype)
    return onnx.helper.make_tensor_value_info(name, kind, shape)


class _Recorder(TorchFunctionMode):
    def __init__(self, graph: GraphBuilder) -> None:
        super().__init__()
        self.graph = graph

    def __torch_function__(self, func: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        graph, kwargs = self.graph, kwargs or {}
        given = list(_leaves([args, list(kwargs.values())]))
        if not any(map(graph.knows, given)):
            return func(*args, **kwargs)
        # A property, such as `shape`, arrives as its descriptor's `__get__`.
        name = (func.__self__ if func.__name__ == "__get__" else func).__name__.strip("_")
        if name in ("shape", "size"):
            sizes, axes = torch.Size(graph.sizes(args[0])), given[1:]
            return sizes[axes[0]] if axes else sizes
        # The first argument is named before the call, which may change it in place.
        before = [(x, graph.name(x)) for x in args[:1] if isinstance(x, Tensor)]
        result = func(*args, **kwargs)
        tensors = [x for x in _leaves(result) if isinstance(x, Tensor)]
        if not tensors:
            require(name not in ESCAPES, f"`{func.__name__}`, which moves values through Python")
            return result
        for tensor, known_as in before:
            graph.bind(tensor, known_as)
        graph.dtype = tensors[0].dtype
        names = _translate(graph, name, args, kwargs)
        for tensor, known_as in zip(tensors, _leaves(names), strict=True):
            graph.bind(tensor, known_as)
        return result


def _translate(graph: GraphBuilder, name: str, args: Any, kwargs: dict[str, Any]) -> Any:
    require(name in TRANSLATIONS, f"`{name}`: add its translation to {__package__}")
    try:
        inspect.signature(TRANSLATIONS[name]).bind(graph, *args, **kwargs)
    except TypeError as error:
        raise ExportError(f"cannot export `{name}` with these arguments: {error}") from None
    return TRANSLATIONS[name](graph, *args, **kwargs)


def _leaves(value: Any) -> Iterator[Any]:
    if isinstance(value, list | tuple):
        for item in value:
            yield from _leaves(item)
    else:
        yield value

"""An ONNX graph under construction, and the name in it of each torch value."""

import operator
from collections.abc import Callable, Sequence
from typing import Any

import onnx
import torch
from torch import Tensor

# Takes the builder and a torch function's arguments, and returns the names of its results.
Translation = Callable[..., str | Sequence[str]]


class ExportError(Exception):
    """A network's `forward` does something that the graph cannot."""


def require(condition: object, what: str) -> None:
    if not condition:
        raise ExportError(f"cannot export {what}")


def element_type(dtype: torch.dtype) -> int:
    return onnx.helper.np_dtype_to_tensor_dtype(torch.empty(0, dtype=dtype).numpy().dtype)


def _on_sizes(op: str, compute: Callable[[int, int], int], is_reflected: bool = False) -> Any:
    def method(size: "AxisSize", other: object) -> Any:
        if not isinstance(other, int):
            return NotImplemented
        left, right = (other, size) if is_reflected else (size, other)
        name = size.graph.add(op, size.graph.name(left), size.graph.name(right))
        return AxisSize(compute(int(left), int(right)), size.graph, name)

    return method


class AxisSize(int):
    """The example's size to Python, and a value computed for each batch to the graph."""

    graph: "GraphBuilder"
    name: str

    def __new__(cls, value: int, graph: "GraphBuilder", name: str) -> "AxisSize":
        size = super().__new__(cls, value)
        size.graph, size.name = graph, name
        return size

    __add__ = __radd__ = _on_sizes("Add", operator.add)
    __mul__ = __rmul__ = _on_sizes("Mul", operator.mul)
    __sub__, __rsub__ = _on_sizes("Sub", operator.sub), _on_sizes("Sub", operator.sub, True)


class GraphBuilder:
    # The dtype of the result of the call that is being translated.
    dtype = torch.float32

    def __init__(self) -> None:
        self._nodes: list[onnx.NodeProto] = []
        # The names of the tensors that hold only zeros.
        self.zeros: set[str] = set()
        # By id. Holding each tensor keeps its id from being reused.
        self._bound: dict[int, tuple[Tensor, str, int]] = {}

    def bind(self, tensor: Tensor, name: str) -> None:
        self._bound[id(tensor)] = tensor, name, tensor._version

    def knows(self, value: object) -> bool:
        return isinstance(value, AxisSize) or id(value) in self._bound

    def name(self, value: Any, dtype: torch.dtype | None = None) -> str:
        """Of a tensor or number, as `dtype`. What comes from no input or weight is a constant."""
        if isinstance(value, AxisSize):
            name, own_dtype = value.name, torch.int64
        elif self.knows(value):
            (_, name, version), own_dtype = self._bound[id(value)], value.dtype
            # A tensor and its views count their changes together.
            require(value._version == version, "a change in place to a tensor that shares memory")
        else:
            array = torch.as_tensor(value, dtype=dtype).numpy(force=True)
            return self.add("Constant", value=onnx.numpy_helper.from_array(array))
        if dtype is None or dtype == own_dtype:
            return name
        return self.add("Cast", name, to=element_type(dtype))

    def ints(self, values: Sequence[int]) -> str:
        """A vector, such as a shape."""
        if not any(map(self.knows, values)):
            return self.name(list(values), torch.int64)
        return self.add("Concat", *(self.unsqueeze(self.name(x), 0) for x in values), axis=0)

    def sizes(self, tensor: Tensor) -> list[AxisSize]:
        shape = self.add("Shape", tensor)
        return [
            AxisSize(size, self, self.add("Gather", shape, self.name(axis)))
            for axis, size in enumerate(tensor.shape)
        ]

    def unsqueeze(self, value: Tensor | str, axis: int) -> str:
        return self.add("Unsqueeze", value, self.ints([axis]))

    def add(self, op: str, *inputs: Tensor | str | None, **attributes: Any) -> str:
        return self.add_with_outputs(1, op, *inputs, **attributes)[0]

    def add_with_outputs(
        self, n_outputs: int, op: str, *inputs: Tensor | str | None, **attributes: Any
    ) -> list[str]:
        """An input is a tensor, a name, or None for one that is left out."""
        names = [self.name(x) if isinstance(x, Tensor) else x or "" for x in inputs]
        # ONNX Runtime crashes on a layer norm whose last input is blank.
        while names and not names[-1]:
            names.pop()
        outputs = [f"{op}_{len(self._nodes)}_{index}" for index in range(n_outputs)]
        self._nodes.append(onnx.helper.make_node(op, names, outputs, **attributes))
        return outputs

    def nodes_for(self, outputs: dict[str, Tensor]) -> list[onnx.NodeProto]:
        """Only the nodes that these outputs need."""
        ends = [onnx.helper.make_node("Identity", [self.name(x)], [k]) for k, x in outputs.items()]
        return needed_nodes(self._nodes + ends, list(outputs))


def needed_nodes(nodes: list[onnx.NodeProto], outputs: list[str]) -> list[onnx.NodeProto]:
    needed, kept = set(outputs), []
    for node in reversed(nodes):
        if needed.intersection(node.output):
            # The body of a loop may read what lies outside it.
            readers = [node, *(x for attribute in node.attribute for x in attribute.g.node)]
            needed.update(name for reader in readers for name in reader.input)
            kept.append(node)
    return kept[::-1]

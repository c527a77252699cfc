"""A trained network as a model part: weights stored once, and ONNX graphs that refer to them."""

import io
import math
import re
import warnings
from typing import Any

import numpy as np
import onnx
import torch
from torch import Tensor, nn

from ptnlp.backends.base import GRAPHS, SCALES, WEIGHTS
from ptnlp.backends.torch_backend import to_tensors
from ptnlp.charlm.model import CharLmModel
from ptnlp.decoding.batching import lay_out
from ptnlp.files.model_file import Arrays, Part
from ptnlp.network.charlm import CharLmNetwork, Direction
from ptnlp.network.tagger import TaggerNetwork
from ptnlp.tagging.model import Model
from ptnlp.training.export.integer_lstm import WEIGHT_LEVELS, integer_graph

OPSET = 17
# A compact model quantises matrices of this many weights or more to int8.
LARGE_MATRIX = 50_000
# Batch norm's variances and counts can lie outside float16's range.
STATISTIC = re.compile(r"running_|num_batches")
MULTIPLIES_STATES = re.compile(r"weight_(hh|ih_l[1-9])")
# The axes that vary from batch to batch, where that is not just the first.
TAGGER_AXES = {"grids": {1: "steps", 2: "rows"}, "cells": {1: "n"}}
LM_AXES = {"ids": {0: "steps", 1: "rows"}} | {
    name: {1: "rows"} for name in ("hidden", "memory", "output1", "output2")
}


class _Positional(nn.Module):
    """The exporter passes inputs by position, and names each weight by its path from here."""

    def __init__(self, inner: nn.Module, names: list[str]) -> None:
        super().__init__()
        self.inner, self.names = inner, names

    def forward(self, *inputs: Tensor) -> Any:
        return self.inner(dict(zip(self.names, inputs, strict=True)))


def export(model: Model, trained: TaggerNetwork, is_compact: bool = False) -> Part:
    """`trained` may have auxiliary heads after the model's. The part has no card yet."""
    network = model.build_network()
    network.load_state_dict(trained.saved_weights(len(model.tasks)))
    weights = network.state_dict()
    large = [name for name, x in weights.items() if x.dim() == 2 and x.numel() >= LARGE_MATRIX]
    arrays = _stored(weights, np.float16, dict.fromkeys(large, 127) if is_compact else {})
    # A transformer runs in torch.
    graphs = {} if network.transformer else _tagger_graphs(model, network)
    return _part(model.to_header(), arrays, graphs, model.needs())


def _tagger_graphs(model: Model, network: TaggerNetwork) -> dict[str, onnx.ModelProto]:
    graphs, words = {}, lay_out(np.array([2, 3]))
    if network.types:
        graphs["types"] = _graph(network.types, "types.", model.forms.describe(["um", "dois"]), 1)
        words["words"] = np.zeros((5, network.types.width), np.float32)
    if model.features.vocabularies:
        words["features"] = np.zeros((5, len(model.features.vocabularies)), np.int64)
    if model.features.charlm:
        words["charlm"] = np.zeros((5, math.prod(model.features.charlm_shape)), np.float16)
    graphs["words"] = _graph(network, "", words, len(model.tasks))
    return graphs


def export_charlm(model: CharLmModel, trained: CharLmNetwork, is_exact: bool = False) -> Part:
    """Unless `is_exact`, the matrices that multiply LSTM states are quantised to int8."""
    network, graphs = model.build_network(), {}
    levels: dict[str, int] = {}
    network.load_state_dict(trained.state_dict())
    for name, direction in network.directions.items():
        if is_exact:
            graphs[name] = _float_graph(direction, f"{name}.")
        else:
            names = {key.replace(".", "_"): f"{name}.{key}" for key in direction.state_dict()}
            graphs[name] = _referring_to_weights(integer_graph(direction), names)
            levels |= {x: WEIGHT_LEVELS for x in names.values() if MULTIPLIES_STATES.search(x)}
    arrays = _stored(network.state_dict(), np.float32 if is_exact else np.float16, levels)
    return _part(model.to_header(), arrays, graphs, {})


def _float_graph(direction: Direction, prefix: str) -> onnx.ModelProto:
    state = np.zeros((direction.lstm.num_layers, 3, direction.lstm.hidden_size), np.float32)
    ids, cells = np.zeros((2, 3), np.int64), np.zeros(4, np.int64)
    example: Arrays = {"ids": ids, "hidden": state, "memory": state.copy(), "cells": cells}
    return _graph(direction, prefix, example, 3, LM_AXES)


def _stored(weights: dict[str, Tensor], dtype: type, levels: dict[str, int]) -> Arrays:
    """The arrays to save. A matrix in `levels` is quantised row by row, to integers up to ±that."""
    arrays: Arrays = {}
    for name, weight in weights.items():
        values = weight.float().numpy(force=True)
        if name in levels:
            scales = np.maximum(np.abs(values).max(axis=1, keepdims=True), 1e-20) / levels[name]
            arrays[SCALES + name] = scales
            arrays[WEIGHTS + name] = np.round(values / scales).astype(np.int8)
        else:
            arrays[WEIGHTS + name] = values if STATISTIC.search(name) else values.astype(dtype)
    return arrays


def _part(
    header: dict[str, Any],
    arrays: Arrays,
    graphs: dict[str, onnx.ModelProto],
    needs: dict[str, Part],
) -> Part:
    for name, graph in graphs.items():
        arrays[GRAPHS + name] = np.frombuffer(graph.SerializeToString(), np.uint8)
    names = {name: [t.name for t in graph.graph.initializer] for name, graph in graphs.items()}
    return Part(header | {"graph_weights": names}, arrays, needs)


def _graph(
    module: nn.Module,
    prefix: str,
    example: Arrays,
    n_outputs: int,
    axes: dict[str, dict[int, str]] = TAGGER_AXES,
) -> onnx.ModelProto:
    inputs, outputs = list(example), [f"output{index}" for index in range(n_outputs)]
    buffer = io.BytesIO()
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        # The tracing exporter takes a moment and keeps an LSTM as one operator of any length.
        torch.onnx.export(
            _Positional(module, inputs).eval(),
            tuple(to_tensors(example).values()),
            buffer,  # type: ignore[arg-type]
            dynamo=False,
            opset_version=OPSET,
            input_names=inputs,
            output_names=outputs,
            dynamic_axes={name: axes.get(name, {0: "n"}) for name in inputs + outputs},
            do_constant_folding=False,
        )
    graph = onnx.load_from_string(buffer.getvalue())
    # The exporter drops an input that nothing reads, but callers give them all.
    for name in sorted(example.keys() - {given.name for given in graph.graph.input}):
        kind = onnx.helper.np_dtype_to_tensor_dtype(example[name].dtype)
        graph.graph.input.append(onnx.helper.make_tensor_value_info(name, kind, None))
    renamed = {t.name: prefix + t.name.removeprefix("inner.") for t in graph.graph.initializer}
    return _referring_to_weights(graph, renamed)


def _referring_to_weights(graph: onnx.ModelProto, renamed: dict[str, str]) -> onnx.ModelProto:
    """Replace the graph's weights by references to their names in the model file."""
    for tensor in graph.graph.initializer:
        tensor.name = renamed[tensor.name]
        onnx.external_data_helper.set_external_data(tensor, "weights")
        tensor.ClearField("raw_data")
    for node in graph.graph.node:
        node.input[:] = [renamed.get(name, name) for name in node.input]
    return graph

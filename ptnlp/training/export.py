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

from ptnlp.arrays.batching import lay_out
from ptnlp.arrays.model_file import Arrays, Part
from ptnlp.arrays.runtime import GRAPHS, WEIGHTS
from ptnlp.network.charlm import CharLmNetwork
from ptnlp.network.tagger import TaggerNetwork
from ptnlp.pipeline.charlm_model import CharLmModel
from ptnlp.pipeline.model import Model
from ptnlp.pipeline.torch_runtime import build_charlm, build_network, to_tensors

OPSET = 17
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


def export(model: Model, trained: TaggerNetwork) -> Part:
    """`trained` may have auxiliary heads after the model's. The part has no card yet."""
    network = build_network(model)
    network.load_state_dict(_stored(trained.saved_weights(len(model.heads)), torch.float16))
    # A transformer runs in torch.
    graphs = {} if network.transformer else _tagger_graphs(model, network)
    weights = _stored(network.state_dict(), torch.float16)
    return _part(model.to_header(), weights, graphs, model.needs())


def _tagger_graphs(model: Model, network: TaggerNetwork) -> dict[str, onnx.ModelProto]:
    graphs, words = {}, lay_out(np.array([2, 3]))
    if network.types:
        graphs["types"] = _graph(network.types, "types.", model.forms.describe(["um", "dois"]), 1)
        words["words"] = np.zeros((5, network.types.width), np.float32)
    if model.features.vocabularies:
        words["features"] = np.zeros((5, len(model.features.vocabularies)), np.int64)
    if model.features.charlm:
        words["charlm"] = np.zeros((5, math.prod(model.features.charlm_shape)), np.float16)
    graphs["words"] = _graph(network, "", words, len(model.heads))
    return graphs


def export_charlm(
    model: CharLmModel, trained: CharLmNetwork, dtype: torch.dtype = torch.float16
) -> Part:
    weights, network, graphs = _stored(trained.state_dict(), dtype), build_charlm(model), {}
    network.load_state_dict(weights)
    for name, direction in network.directions.items():
        state = np.zeros((direction.lstm.num_layers, 3, direction.lstm.hidden_size), np.float32)
        ids, cells = np.zeros((2, 3), np.int64), np.zeros(4, np.int64)
        example: Arrays = {"ids": ids, "hidden": state, "memory": state.copy(), "cells": cells}
        graphs[name] = _graph(direction, f"{name}.", example, 3, LM_AXES)
    return _part(model.to_header(), weights, graphs, {})


def _stored(weights: dict[str, Tensor], dtype: torch.dtype) -> dict[str, Tensor]:
    # Batch norm's variances and counts can lie outside float16's range.
    is_statistic = re.compile(r"running_|num_batches").search
    return {
        k: v.cpu().float() if is_statistic(k) else v.cpu().to(dtype) for k, v in weights.items()
    }


def _part(
    header: dict[str, Any],
    weights: dict[str, Tensor],
    graphs: dict[str, onnx.ModelProto],
    needs: dict[str, Part],
) -> Part:
    arrays: Arrays = {WEIGHTS + name: weight.numpy() for name, weight in weights.items()}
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
            tuple(to_tensors(example, torch.device("cpu")).values()),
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
    for tensor in graph.graph.initializer:
        tensor.name = renamed[tensor.name]
        onnx.external_data_helper.set_external_data(tensor, "weights")
        tensor.ClearField("raw_data")
    for node in graph.graph.node:
        node.input[:] = [renamed.get(name, name) for name in node.input]
    return graph

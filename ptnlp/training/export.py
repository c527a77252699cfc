"""A trained network as a model part: weights stored once, and ONNX graphs that refer to them."""

import io
import warnings
from typing import Any

import numpy as np
import onnx
import torch
from torch import Tensor, nn

from ptnlp.arrays.batching import lay_out
from ptnlp.arrays.model_file import Arrays, Part
from ptnlp.arrays.runtime import GRAPHS, WEIGHTS
from ptnlp.network.tagger import TaggerNetwork
from ptnlp.pipeline.model import Model
from ptnlp.pipeline.torch_runtime import build_network, to_tensors

OPSET = 17
# The axes that vary from batch to batch, where that is not just the first.
VARYING_AXES = {"grids": {1: "steps", 2: "rows"}, "cells": {1: "n"}}


class _Positional(nn.Module):
    """The exporter passes inputs by position, and names each weight by its path from here."""

    def __init__(self, inner: nn.Module, names: list[str]) -> None:
        super().__init__()
        self.inner, self.names = inner, names

    def forward(self, *inputs: Tensor) -> Any:
        return self.inner(dict(zip(self.names, inputs, strict=True)))


def export(model: Model, trained: TaggerNetwork) -> Part:
    """`trained` may have auxiliary heads after the model's. The part has no card yet."""
    weights = {k: v.cpu().half() for k, v in trained.saved_weights(len(model.heads)).items()}
    network = build_network(model).eval()
    network.load_state_dict(weights)
    words: Arrays = {"words": np.zeros((5, network.types.width), np.float32)}
    if model.features.vocabularies:
        words["features"] = np.zeros((5, len(model.features.vocabularies)), np.int64)
    graphs = {
        "types": _graph(network.types, "types.", model.forms.describe(["um", "dois"]), 1),
        "words": _graph(network, "", words | lay_out(np.array([2, 3])), len(model.heads)),
    }
    arrays: Arrays = {WEIGHTS + name: weight.numpy() for name, weight in weights.items()}
    for name, graph in graphs.items():
        arrays[GRAPHS + name] = np.frombuffer(graph.SerializeToString(), np.uint8)
    names = {name: [t.name for t in graph.graph.initializer] for name, graph in graphs.items()}
    return Part(model.to_header() | {"graph_weights": names}, arrays, model.needs())


def _graph(module: nn.Module, prefix: str, example: Arrays, n_outputs: int) -> onnx.ModelProto:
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
            dynamic_axes={name: VARYING_AXES.get(name, {0: "n"}) for name in inputs + outputs},
            do_constant_folding=False,
        )
    graph = onnx.load_from_string(buffer.getvalue())
    renamed = {t.name: prefix + t.name.removeprefix("inner.") for t in graph.graph.initializer}
    for tensor in graph.graph.initializer:
        tensor.name = renamed[tensor.name]
        onnx.external_data_helper.set_external_data(tensor, "weights")
        tensor.ClearField("raw_data")
    for node in graph.graph.node:
        node.input[:] = [renamed.get(name, name) for name in node.input]
    return graph

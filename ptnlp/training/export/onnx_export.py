"""A trained network as a model part: weights stored once, and ONNX graphs that refer to them."""

import math
import re
from typing import Any

import numpy as np
import onnx
from torch import Tensor, nn

from ptnlp.backends.base import GRAPHS, SCALES, WEIGHTS
from ptnlp.charlm.model import CharLmModel
from ptnlp.decoding.batching import lay_out
from ptnlp.files.model_file import Arrays, Part
from ptnlp.files.settings import parse_settings
from ptnlp.network.charlm import CharLmNetwork, Direction
from ptnlp.network.config import NetworkConfig
from ptnlp.network.tagger import TaggerNetwork
from ptnlp.tagging.model import Model
from ptnlp.training.export.integer_charlm import integer_graph
from ptnlp.training.export.integer_lstm import WEIGHT_LEVELS
from ptnlp.training.export.integer_tagger import runs_in_integers, use_integers
from ptnlp.training.export.tracing.trace import trace

# A compact model quantises matrices of this many weights or more to int8.
LARGE_MATRIX = 50_000
# Batch norm's variances and counts can lie outside float16's range.
STATISTIC = re.compile(r"running_|num_batches")
MULTIPLIES_STATES = re.compile(r"weight_(hh|ih_l[1-9])")


def export(model: Model, trained: TaggerNetwork, is_compact: bool = False) -> Part:
    """`trained` may have auxiliary heads after the model's. The part has no card yet."""
    network = model.build_network()
    network.load_state_dict(trained.saved_weights(len(model.tasks)))
    weights = network.state_dict()
    large = [name for name, x in weights.items() if x.dim() == 2 and x.numel() >= LARGE_MATRIX]
    arrays = _stored(weights, np.float16, dict.fromkeys(large, 127) if is_compact else {})
    return tagger_part(model, network, arrays)


def tagger_part(model: Model, network: TaggerNetwork, arrays: Arrays) -> Part:
    """`arrays` are the network's weights, as they are stored."""
    # A transformer runs in torch.
    graphs = {} if network.transformer else _tagger_graphs(model, network)
    header = model.to_header()
    if runs_in_integers(parse_settings(NetworkConfig, model.network)):
        use_integers(graphs["words"], network)
        header["integer_encoder"] = True
    return _part(header, arrays, graphs, model.needs())


def _tagger_graphs(model: Model, network: TaggerNetwork) -> dict[str, onnx.ModelProto]:
    graphs = {}
    if network.types:
        types = [model.forms.describe(["um"] * n_types) for n_types in (2, 7)]
        graphs["types"] = _graph(network.types, "types.", types)
    batches = [_example_batch(model, network, lengths) for lengths in ([2, 3], [9, 1, 4, 6, 2, 8])]
    return graphs | {"words": _graph(network, "", batches)}


def _example_batch(model: Model, network: TaggerNetwork, lengths: list[int]) -> Arrays:
    batch, n_words = lay_out(np.array(lengths)), sum(lengths)
    if network.types:
        batch["words"] = np.zeros((n_words, network.types.width), np.float32)
    if model.features.vocabularies:
        batch["features"] = np.zeros((n_words, len(model.features.vocabularies)), np.int64)
    if model.features.charlm:
        batch["charlm"] = np.zeros((n_words, math.prod(model.features.charlm_shape)), np.float16)
    return batch


def export_charlm(model: CharLmModel, trained: CharLmNetwork, is_exact: bool = False) -> Part:
    """Unless `is_exact`, the matrices that multiply LSTM states are quantised to int8."""
    network, graphs = model.build_network(), {}
    levels: dict[str, int] = {}
    network.load_state_dict(trained.state_dict())
    for name, direction in network.directions.items():
        if is_exact:
            examples = [_example_text(direction, *shape) for shape in ((2, 3), (5, 8))]
            graphs[name] = _graph(direction, f"{name}.", examples)
        else:
            names = {key.replace(".", "_"): f"{name}.{key}" for key in direction.state_dict()}
            graphs[name] = _referring_to_weights(integer_graph(direction), names)
            levels |= {x: WEIGHT_LEVELS for x in names.values() if MULTIPLIES_STATES.search(x)}
    arrays = _stored(network.state_dict(), np.float32 if is_exact else np.float16, levels)
    return _part(model.to_header(), arrays, graphs, {})


def _example_text(direction: Direction, n_steps: int, n_rows: int) -> Arrays:
    state = np.zeros((direction.lstm.num_layers, n_rows, direction.lstm.hidden_size), np.float32)
    ids, cells = np.zeros((n_steps, n_rows), np.int64), np.zeros(n_steps + n_rows, np.int64)
    return {"ids": ids, "hidden": state, "memory": state, "cells": cells}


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


def _graph(module: nn.Module, prefix: str, examples: list[Arrays]) -> onnx.ModelProto:
    graph = trace(module, *examples)
    return _referring_to_weights(graph, {t.name: prefix + t.name for t in graph.graph.initializer})


def _referring_to_weights(graph: onnx.ModelProto, renamed: dict[str, str]) -> onnx.ModelProto:
    """Replace the graph's weights by references to their names in the model file."""
    for tensor in graph.graph.initializer:
        tensor.name = renamed[tensor.name]
        onnx.external_data_helper.set_external_data(tensor, "weights")
        tensor.ClearField("raw_data")
    for node in graph.graph.node:
        node.input[:] = [renamed.get(name, name) for name in node.input]
    return graph

"""Running a network on a CPU, through its ONNX graphs and without torch."""

import os
from collections.abc import Callable
from functools import partial
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from ptnlp.files.model_file import Arrays, Part

WEIGHTS = "weights/"
# Of the rows of a matrix that is stored in bytes.
SCALES = "scales/"
GRAPHS = "graphs/"


class Runtime(Protocol):
    # The padded size of a batch that suits the device.
    batch_cells: int

    def embed_types(self, inputs: Arrays) -> NDArray[np.float32]:
        """[n_types, width], from the arrays that describe their forms."""

    def score_words(self, inputs: Arrays) -> list[NDArray[np.float32]]:
        """[n_words, n_labels] for each head."""

    def transitions(self, head: int) -> NDArray[np.float32] | None:
        """Those of the head's CRF, if it has one."""


def read_weights(part: Part) -> dict[str, NDArray[np.float32]]:
    weights = {}
    for key in (key for key in part.arrays if key.startswith(WEIGHTS)):
        name = key.removeprefix(WEIGHTS)
        weights[name] = part.arrays[key].astype(np.float32)
        if SCALES + name in part.arrays:
            weights[name] *= part.arrays[SCALES + name]
    return weights


class OnnxGraphs:
    def __init__(self, part: Part) -> None:
        self._part = part
        self.weights = read_weights(part)

    def runner(self, graph: str) -> Callable[[Arrays], list[NDArray[np.float32]]]:
        # Left alone, ONNX Runtime stores a device id and reports usage to its maker.
        os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
        import onnxruntime

        options = onnxruntime.SessionOptions()
        # Batches run side by side in workers of our own, which scales better than splitting one.
        options.intra_op_num_threads = 1
        options.enable_mem_pattern = False
        options.log_severity_level = 3
        names = self._part.header["graph_weights"][graph]
        values = [onnxruntime.OrtValue.ortvalue_from_numpy(self.weights[name]) for name in names]
        options.add_external_initializers(names, values)
        serialised = self._part.arrays[GRAPHS + graph].tobytes()
        session = onnxruntime.InferenceSession(serialised, options, ["CPUExecutionProvider"])
        # The graph only names its weights, and the session may keep pointers into them.
        session.weights = values
        return partial(session.run, None)


class OnnxRuntime:
    # Larger batches are no faster for each cell, and hold more padding.
    batch_cells = 384

    def __init__(self, part: Part) -> None:
        self._graphs = OnnxGraphs(part)
        self._runners = {name: self._graphs.runner(name) for name in part.header["graph_weights"]}

    def embed_types(self, inputs: Arrays) -> NDArray[np.float32]:
        return self._runners["types"](inputs)[0]

    def score_words(self, inputs: Arrays) -> list[NDArray[np.float32]]:
        return self._runners["words"](inputs)

    def transitions(self, head: int) -> NDArray[np.float32] | None:
        return self._graphs.weights.get(f"heads.{head}.crf.transitions")

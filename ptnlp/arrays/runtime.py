"""Running a tagger's network on a CPU, through its two ONNX graphs and without torch."""

from typing import Protocol

import numpy as np
import onnxruntime
from numpy.typing import NDArray

from ptnlp.arrays.model_file import Arrays, Part

WEIGHTS = "weights/"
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
    stored = ((name, array) for name, array in part.arrays.items() if name.startswith(WEIGHTS))
    return {name.removeprefix(WEIGHTS): array.astype(np.float32) for name, array in stored}


class OnnxRuntime:
    batch_cells = 768

    def __init__(self, part: Part) -> None:
        # The graphs only name their weights, and the sessions may keep pointers into these arrays.
        self._weights = read_weights(part)
        self._types = self._open(part, "types")
        self._words = self._open(part, "words")

    def embed_types(self, inputs: Arrays) -> NDArray[np.float32]:
        vectors: NDArray[np.float32] = self._types.run(None, inputs)[0]
        return vectors

    def score_words(self, inputs: Arrays) -> list[NDArray[np.float32]]:
        return list(self._words.run(None, inputs))

    def transitions(self, head: int) -> NDArray[np.float32] | None:
        return self._weights.get(f"heads.{head}.crf.transitions")

    def _open(self, part: Part, graph: str) -> onnxruntime.InferenceSession:
        options = onnxruntime.SessionOptions()
        # Batches run side by side on threads of our own, which scales better than splitting one.
        options.intra_op_num_threads = 1
        options.enable_mem_pattern = False
        options.log_severity_level = 3
        names = part.header["graph_weights"][graph]
        values = [onnxruntime.OrtValue.ortvalue_from_numpy(self._weights[name]) for name in names]
        options.add_external_initializers(names, values)
        serialised = part.arrays[GRAPHS + graph].tobytes()
        return onnxruntime.InferenceSession(serialised, options, ["CPUExecutionProvider"])

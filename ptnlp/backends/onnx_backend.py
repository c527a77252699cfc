"""Running a network on a CPU, through its ONNX graphs and without torch."""

import os
from functools import partial

from ptnlp.backends.base import GRAPHS, Stage, read_weights
from ptnlp.files.model_file import Arrays, Part


class OnnxBackend:
    # Larger batches are no faster for each cell, and hold more padding.
    batch_cells = 384
    window_words = 12_288
    # Enough for a step's matrix product to outweigh fetching its weights.
    lm_rows = 96
    can_fork = True
    packs_rows = False

    def __init__(self, part: Part) -> None:
        self._part = part

    def stage(self, name: str) -> Stage:
        # Left alone, ONNX Runtime stores a device id and reports usage to its maker.
        os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
        import onnxruntime

        options = onnxruntime.SessionOptions()
        # Batches run side by side in workers of our own, which scales better than splitting one.
        options.intra_op_num_threads = 1
        options.enable_mem_pattern = False
        options.log_severity_level = 3
        names = self._part.header["graph_weights"][name]
        values = [onnxruntime.OrtValue.ortvalue_from_numpy(self.weights(x)[""]) for x in names]
        options.add_external_initializers(names, values)
        graph = self._part.arrays[GRAPHS + name].tobytes()
        session = onnxruntime.InferenceSession(graph, options, ["CPUExecutionProvider"])
        # The graph only names its weights, and the session may keep pointers into them.
        session.weights = values
        return partial(session.run, None)

    def weights(self, prefix: str) -> Arrays:
        return read_weights(self._part, prefix)

"""Running a tagger whose BiLSTM multiplies 8-bit integers, in ONNX Runtime."""

from collections.abc import Sequence
from functools import partial

import numpy as np
from numpy.typing import NDArray

from ptnlp.backends.base import Stage
from ptnlp.backends.onnx_backend import OnnxBackend
from ptnlp.decoding.batching import pack_rows
from ptnlp.files.model_file import Arrays, Part


class IntegerBackend(OnnxBackend):
    packs_rows = True

    def __init__(self, part: Part) -> None:
        super().__init__(part)
        # A whole window takes the fewest steps, but the scores of several heads fill the memory.
        self.batch_cells = self.window_words // min(len(part.header["heads"]), 3)

    def stage(self, name: str) -> Stage:
        run = super().stage(name)
        return partial(_score_words if name == "words" else _embed_types, run)


def _embed_types(run: Stage, types: Arrays) -> Sequence[NDArray[np.float32]]:
    if len(next(iter(types.values()))) > 1:
        return run(types)
    # ONNX Runtime multiplies a lone row by other code, whose last bits differ. Rounding to 8 bits
    # could magnify that.
    return [run({name: x.repeat(2, axis=0) for name, x in types.items()})[0][:1]]


def _score_words(run: Stage, batch: Arrays) -> Sequence[NDArray[np.float32]]:
    if batch["cells"].shape[1] > 1:
        return run(batch)
    # Likewise, a lone word is read as two sentences.
    twice = {name: x.repeat(2, axis=0) for name, x in batch.items()} | pack_rows(np.array([1, 1]))
    return [scores[:1] for scores in run(twice)]

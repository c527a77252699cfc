"""Running a tagger whose BiLSTM multiplies 8-bit integers, in ONNX Runtime."""

from collections.abc import Sequence
from functools import partial

import numpy as np
from numpy.typing import NDArray

from ptnlp.backends.base import Stage
from ptnlp.backends.onnx_backend import OnnxBackend
from ptnlp.decoding.batching import lay_out
from ptnlp.files.model_file import Arrays

# Enough for a step's products to outweigh the cost of starting it.
ROWS = 96


class IntegerBackend(OnnxBackend):
    # Packed rows hold little padding, even where the sentences differ in length.
    batch_cells = 4096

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
        return run(batch | pack_rows(batch))
    # Likewise, a lone word is read as two sentences.
    twice = {name: x.repeat(2, axis=0) for name, x in batch.items()} | lay_out(np.array([1, 1]))
    return [scores[:1] for scores in _score_words(run, twice)]


def pack_rows(batch: Arrays) -> Arrays:
    """The arrays of `lay_out` with several sentences in a row, so that all rows end together.

    `goes_on` [n_steps, n_rows, 1] is 0 at the last step of a sentence, where the state is reset.
    """
    grids = batch["grids"]
    lengths = grids[1, 0] - grids[0, 0] + 1
    n_sentences = len(lengths)
    # Dealing them out to and fro by length gives each row long and short ones in pairs.
    n_turns = 2 * max(round(n_sentences / ROWS / 2), 1)
    n_rows = -(-n_sentences // n_turns)
    turns, rows = np.divmod(np.argsort(np.argsort(-lengths)), n_rows)
    rows = np.where(turns % 2, n_rows - 1 - rows, rows)
    dealt = np.zeros((n_turns, n_rows), np.int64)
    dealt[turns, rows] = lengths
    ends = dealt.cumsum(axis=0)
    n_steps = ends.max()
    first_cells = (ends[turns, rows] - lengths) * n_rows + rows

    packed = np.zeros((2, n_steps * n_rows), np.int64)
    steps, sentences = np.nonzero(np.arange(grids.shape[1])[:, None] < lengths)
    packed[:, first_cells[sentences] + steps * n_rows] = grids[:, steps, sentences]
    goes_on = np.ones((n_steps, n_rows, 1), np.float32)
    goes_on[ends[turns, rows] - 1, rows] = 0
    steps, sentences = np.divmod(batch["cells"], n_sentences)
    cells = first_cells[sentences] + steps * n_rows
    return {"grids": packed.reshape(2, n_steps, n_rows), "cells": cells, "goes_on": goes_on}

"""Contextual string embeddings: a word's vector, read off a forward and a backward character LM."""

import math
from collections.abc import Sequence
from functools import partial

import numpy as np
from numpy.typing import NDArray

from ptnlp.backends.choice import load_backend
from ptnlp.backends.memory import SizeLimit
from ptnlp.charlm.model import BACKWARD, DIRECTIONS, FORWARD, CharLmModel
from ptnlp.corpus.ragged import ragged_range
from ptnlp.files.model_file import Part

# A window is about two batches of sentences, which bounds the memory that its vectors take.
WORDS_PER_ROW = 48
# Rows that have ended are dropped after this many characters, so there is little padding.
STEPS_PER_CALL = 16


class CharLm:
    """Safe to call from several threads at once."""

    def __init__(self, part: Part, device: str = "cpu", all_layers: bool = False) -> None:
        self.digest = f"{part.digest}-layers" if all_layers else part.digest
        self.model = CharLmModel.from_part(part)
        self._all_layers = all_layers
        backend = load_backend(part, device, self.model.build_network)
        # Each goes from `ids`, `hidden`, `memory` and `cells` to their vectors and the new state.
        self._steps = {name: backend.stage(name) for name in DIRECTIONS}
        self._rows = SizeLimit(backend.lm_rows)
        self.window_words, self.can_fork = WORDS_PER_ROW * backend.lm_rows, backend.can_fork

    def embed(self, sentences: Sequence[Sequence[str]]) -> NDArray[np.float32]:
        """[n_words, width], the sentences end to end: the forward half, then the backward.

        With all layers, it is that for each layer in turn.
        """
        respellings, forward = self.model.respellings, self.model.directions[FORWARD]
        words = [[respellings.get(word, word) for word in sentence] for sentence in sentences]
        shape = self.model.layers if self._all_layers else (self.model.width,)
        vectors = np.empty((sum(map(len, words)), *shape), np.float32)
        middle = forward.network["hidden_width"] if self._all_layers else forward.width
        self._rows.run(partial(self._read, FORWARD, words, vectors[..., :middle]))
        mirrored = [[word[::-1] for word in reversed(sentence)] for sentence in reversed(words)]
        self._rows.run(partial(self._read, BACKWARD, mirrored, vectors[::-1, ..., middle:]))
        return vectors.reshape(len(vectors), math.prod(shape))

    def _read(
        self, name: str, sentences: list[list[str]], out: NDArray[np.float32], n_rows: int
    ) -> None:
        """Fill `out` [n_words, width] with the state at the space after each word, as Flair does.

        `n_rows` sentences are read side by side.
        """
        model = self.model.directions[name]
        n_layers, width = model.network["n_layers"], model.network["hidden_width"]
        # Only the state holds every layer, so to read those a call takes one step.
        n_steps = 1 if self._all_layers else STEPS_PER_CALL
        texts = [f"{model.opening}{' '.join(words)} " for words in sentences]
        counts = np.fromiter(map(len, sentences), np.int64)
        firsts = counts.cumsum() - counts
        # The characters before each word, with a space after each.
        ends = np.cumsum([0, *(len(word) + 1 for words in sentences for word in words)])
        order = sorted(
            (i for i, words in enumerate(sentences) if words), key=lambda i: -len(texts[i])
        )
        for start in range(0, len(order), n_rows):
            batch = order[start : start + n_rows]
            lengths = np.array([len(texts[i]) for i in batch])
            ids = model.alphabet.of_text("".join(texts[i] for i in batch))
            starts = lengths.cumsum() - lengths
            # For each word: the step at which it is read off, its row, and its place in `out`.
            rows = np.repeat(np.arange(len(batch)), counts[batch])
            places = ragged_range(firsts[batch], counts[batch])
            steps = ends[places + 1] - ends[firsts[batch]][rows] + len(model.opening) - 1
            steps, rows, places = np.stack([steps, rows, places])[:, np.argsort(steps)]
            hidden = memory = np.zeros((n_layers, len(batch), width), np.float32)
            for first in range(0, lengths[0], n_steps):
                n_live = int((lengths > first).sum())
                offsets = np.arange(first, min(first + n_steps, lengths[0]))[:, None]
                now = slice(*np.searchsorted(steps, [first, first + n_steps]))
                inputs = {
                    "ids": ids.take(starts[:n_live] + offsets, mode="clip"),
                    "hidden": np.ascontiguousarray(hidden[:, :n_live]),
                    "memory": np.ascontiguousarray(memory[:, :n_live]),
                    "cells": (steps[now] - first) * n_live + rows[now],
                }
                vectors, hidden, memory = self._steps[name](inputs)
                if self._all_layers:
                    vectors = hidden[:, inputs["cells"]].swapaxes(0, 1)
                out[places[now]] = vectors

"""Reading word vectors off one direction of a character LM, for sentences of any length."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from ptnlp.backends.base import Stage
from ptnlp.decoding.batching import ragged_range
from ptnlp.features.alphabet import Alphabet
from ptnlp.files.model_file import Arrays

# Rows that have ended are dropped after this many characters, so there is little padding.
STEPS_PER_CALL = 16


def read_vectors(
    sentences: Sequence[Sequence[str]],
    opening: str,
    alphabet: Alphabet,
    step: Stage,
    state_shape: tuple[int, int],
    n_rows: int,
    out: NDArray[np.floating],
    steps_per_call: int = STEPS_PER_CALL,
) -> None:
    """Fill `out` [n_words, width] with the state at the space after each word, as Flair does.

    `step` goes from `ids`, `hidden`, `memory` and `cells` to their vectors and the new state.
    `state_shape` is the LM's layers and hidden width; `n_rows` sentences are read side by side.
    """
    texts = [f"{opening}{' '.join(words)} " for words in sentences]
    counts = np.fromiter(map(len, sentences), np.int64)
    firsts = counts.cumsum() - counts
    # The characters before each word, with a space after each.
    ends = np.cumsum([0, *(len(word) + 1 for words in sentences for word in words)])
    order = sorted((i for i, words in enumerate(sentences) if words), key=lambda i: -len(texts[i]))
    for start in range(0, len(order), n_rows):
        batch = order[start : start + n_rows]
        lengths = np.array([len(texts[i]) for i in batch])
        ids, starts = alphabet.of_text("".join(texts[i] for i in batch)), lengths.cumsum() - lengths
        # For each word: the step at which it is read off, its row, and its place in `out`.
        rows = np.repeat(np.arange(len(batch)), counts[batch])
        places = ragged_range(firsts[batch], counts[batch])
        steps = ends[places + 1] - ends[firsts[batch]][rows] + len(opening) - 1
        steps, rows, places = np.stack([steps, rows, places])[:, np.argsort(steps)]
        hidden = memory = np.zeros((state_shape[0], len(batch), state_shape[1]), np.float32)
        for first in range(0, lengths[0], steps_per_call):
            n_live = int((lengths > first).sum())
            offsets = np.arange(first, min(first + steps_per_call, lengths[0]))[:, None]
            now = slice(*np.searchsorted(steps, [first, first + steps_per_call]))
            inputs = {
                "ids": ids.take(starts[:n_live] + offsets, mode="clip"),
                "hidden": np.ascontiguousarray(hidden[:, :n_live]),
                "memory": np.ascontiguousarray(memory[:, :n_live]),
                "cells": (steps[now] - first) * n_live + rows[now],
            }
            out[places[now]], hidden, memory = step(inputs)


def of_all_layers(step: Stage) -> Stage:
    """Gives [n_cells, n_layers, hidden width]. Only the state holds those, so it takes one step."""

    def layered(inputs: Arrays) -> Sequence[NDArray[np.float32]]:
        _, hidden, memory = step(inputs)
        return hidden[:, inputs["cells"]].swapaxes(0, 1), hidden, memory

    return layered

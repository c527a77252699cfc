"""Batches by length, and the index arrays that lay a ragged batch out for a recurrent layer."""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from ptnlp.files.model_file import Arrays

# A longer sentence is read in segments of this many words, with a margin of context at each cut.
SEGMENT = 1000
MARGIN = 50
# For the sentence network, whose memory grows with the square of the length.
SHORT_SEGMENT = 200


def cut_batches(order: Iterable[int], lengths: Sequence[int], budget: int) -> Iterator[list[int]]:
    """Group sentences, taken in `order`, so that no batch holds over `budget` cells once padded."""
    batch: list[int] = []
    longest = 0
    for index in order:
        longest = max(longest, lengths[index])
        if batch and longest * (len(batch) + 1) > budget:
            yield batch
            batch, longest = [], lengths[index]
        batch.append(index)
    if batch:
        yield batch


def ragged_range(starts: NDArray[np.int64], lengths: NDArray[np.int64]) -> NDArray[np.int64]:
    """The ranges from each start, end to end."""
    shifts: NDArray[np.int64] = np.repeat(starts - (lengths.cumsum() - lengths), lengths)
    return np.arange(len(shifts)) + shifts


def lay_out(lengths: NDArray[np.int64], segment_length: int = SEGMENT) -> Arrays:
    """Indices between the words of a batch, end to end, and a padded grid for each direction.

    `grids` [2, n_steps, n_rows] names the word in each cell, and `cells` [2, n_words] each word's
    cell in the flattened grid. Padding follows a row's words in both directions, so it cannot
    change their states.
    """
    starts = lengths.cumsum() - lengths
    # Each row reads the words from `starts` to `ends`, and answers for `owned` of them.
    ends, owned = starts + lengths, lengths
    if lengths.max() > segment_length:
        cuts = [
            np.array(list(segments(n, segment_length))) + at
            for at, n in zip(starts, lengths, strict=True)
        ]
        starts, ends, firsts, lasts = np.concatenate(cuts).T
        owned = lasts - firsts
    steps = np.arange((ends - starts).max())[:, None]
    grids = np.stack([np.minimum(starts + steps, ends - 1), np.maximum(ends - 1 - steps, starts)])
    rows = np.repeat(np.arange(len(starts)), owned)
    words = np.arange(len(rows))
    cells = np.stack([words - starts[rows], ends[rows] - 1 - words]) * len(starts) + rows
    return {"grids": grids, "cells": cells}


def segments(length: int, size: int, margin: int = MARGIN) -> Iterator[tuple[int, int, int, int]]:
    """Overlapping pieces of a long sequence: the bounds of each, then of the part it labels."""
    stride = size if length <= size else size - 2 * margin
    for first in range(0, length, stride):
        last = min(first + stride, length)
        yield max(first - margin, 0), min(last + margin, length), first, last

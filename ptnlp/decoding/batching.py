"""Batches by length, and the index arrays that lay a ragged batch out for a recurrent layer."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from ptnlp.files.model_file import Arrays

# A longer sentence is read in segments of this many words, with a margin of context at each cut.
SEGMENT = 1000
MARGIN = 50
# For the sentence network, whose memory grows with the square of the length.
SHORT_SEGMENT = 200
# Enough for a step's products to outweigh the cost of starting it.
PACKED_ROWS = 128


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


def cut_evenly(order: list[int], lengths: Sequence[int], budget: int) -> Iterator[list[int]]:
    """Group sentences for `pack_rows`, in batches of one size that is near `budget` words."""
    ends = np.cumsum(np.take(lengths, order))
    n_batches = max(round(int(ends[-1]) / budget), 1)
    cuts = ends.searchsorted(np.linspace(0, ends[-1], n_batches + 1)[1:], "right")
    return (order[start:end] for start, end in pairwise([0, *cuts.tolist()]) if start < end)


def pack_rows(lengths: NDArray[np.int64]) -> Arrays:
    """As `lay_out`, but with several sentences in a row, so that all rows end together.

    `goes_on` [n_steps, n_rows, 1] is 0 at the last step of a sentence, where the state is reset.
    """
    order = lengths.argsort()
    sizes, numbers = lengths[order].tolist(), order.tolist()
    n_steps, n_rows = max(sizes[-1], -(-sum(sizes) // PACKED_ROWS)), 0
    steps, rows = [0] * len(sizes), [0] * len(sizes)
    # Each row takes the longest sentence that still fits, until none does.
    while sizes:
        step = 0
        while place := bisect_right(sizes, n_steps - step):
            number = numbers.pop(place - 1)
            steps[number], rows[number] = step, n_rows
            step += sizes.pop(place - 1)
        n_rows += 1
    firsts = np.repeat(np.array(steps) * n_rows + rows, lengths)
    words = np.arange(len(firsts))
    behind = words - np.repeat(lengths.cumsum() - lengths, lengths)
    ahead = np.repeat(lengths - 1, lengths) - behind
    cells = firsts + np.stack([behind, ahead]) * n_rows
    grids, goes_on = np.zeros((2, n_steps * n_rows), np.int64), np.ones(n_steps * n_rows, "f4")
    grids[0, cells[0]] = grids[1, cells[1]] = words
    goes_on[cells[0, ahead == 0]] = 0
    grids, goes_on = grids.reshape(2, n_steps, n_rows), goes_on.reshape(n_steps, n_rows, 1)
    return {"grids": grids, "cells": cells, "goes_on": goes_on}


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

"""A ragged batch and its legal transitions, laid out for kernels that go step by step."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Integers = NDArray[np.int64]


class Arcs(NamedTuple):
    """The legal transitions between labels, which are a small share of all pairs.

    They come in rounds, within which no two lead to one label, so a round can be taken at once.
    """

    befores: Integers
    afters: Integers
    weights: NDArray[Any]
    # Where each round starts, and where the last ends.
    rounds: Integers

    @classmethod
    def of(cls, weights: NDArray[Any], legal: NDArray[np.bool_]) -> "Arcs":
        befores, afters = np.nonzero(legal)
        turns = legal.cumsum(axis=0)[befores, afters]
        order = np.argsort(turns, kind="stable")
        befores, afters = befores[order], afters[order]
        return cls(befores, afters, weights[befores, afters], np.bincount(turns).cumsum())

    def microseconds(self, lengths: Integers) -> float:
        """About how long a pass over these sentences takes uncompiled."""
        by_step = 10 * len(self.rounds) * lengths.max(initial=0)
        return float(by_step + len(self.weights) / 400 * lengths.sum())


def longest_first(lengths: Integers) -> tuple[Integers, Integers]:
    """The sentences' first words and lengths. Those that go on at any step are then a prefix."""
    order = np.argsort(-lengths, kind="stable")
    return (lengths.cumsum() - lengths)[order], lengths[order].astype(np.int64)

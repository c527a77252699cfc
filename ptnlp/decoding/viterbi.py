"""The best legal tag sequence of each sentence of a ragged batch."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from ptnlp.corpus.tag_schemes import Transitions
from ptnlp.decoding.batching import by_step

# Transitions weighed in one step, over all its sentences: this bounds the memory.
MOST_PER_STEP = 400_000


def legal_transitions(labels: Sequence[str], scheme: Transitions | None) -> NDArray[np.bool_]:
    """[before, after], with one more row and column for the edge of the sentence."""
    states = [*labels, None]
    if scheme is None:
        return np.ones((len(states), len(states)), np.bool_)
    return np.array([[scheme.allows(before, after) for after in states] for before in states])


class Viterbi:
    """Takes each step in all the sentences at once, so it is fastest on hundreds of them."""

    def __init__(self, transitions: NDArray[np.float32] | None, legal: NDArray[np.bool_]) -> None:
        learned = 0 if transitions is None else transitions
        weights = self.transitions = np.where(legal, learned, -np.inf).astype(np.float32)
        self._into = weights[:-1].T.copy()
        # Most transitions are illegal, so each label lists only those that may come before it.
        # Labels whose lists are equally long make one array, [n_befores, n_labels].
        counts = legal[:-1, :-1].sum(axis=0)
        self._groups = []
        for count in set(counts.tolist()):
            afters = np.flatnonzero(counts == count)
            befores = np.nonzero(legal[:-1, afters].T)[1].reshape(len(afters), count).T.copy()
            self._groups.append((afters, befores, weights[befores, afters][..., None]))
        self._most_sentences = max(MOST_PER_STEP // max(int(counts.sum()), 1), 1)

    def decode(self, scores: NDArray[np.float32], lengths: NDArray[np.int64]) -> NDArray[np.int64]:
        """`scores` is [n_words, n_labels], the sentences end to end; so is the result."""
        paths, end = np.empty(len(scores), np.int64), 0
        for first in range(0, len(lengths), self._most_sentences):
            some = lengths[first : first + self._most_sentences]
            start, end = end, end + some.sum()
            order, steps = by_step(some)
            paths[start + order] = self._trace_back(
                self._forward(scores[start + order], steps), steps
            )
        return paths

    def _forward(
        self, best: NDArray[np.float32], steps: list[tuple[int, int]]
    ) -> NDArray[np.float32]:
        """Turn each score, in place, into that of the best path that ends there."""
        best[: steps[0][1]] += self.transitions[-1, :-1]
        for (before, _), (start, end) in pairwise(steps):
            # With the sentences along the last axis, numpy's inner loops are long.
            behind = best[before : before + end - start].T.copy()
            reached = np.empty_like(behind)
            for afters, befores, weights in self._groups:
                ways = behind.take(befores, axis=0)
                ways += weights
                reached[afters] = np.maximum.reduce(ways, initial=-np.inf)
            best[start:end] += reached.T
        return best

    def _trace_back(
        self, best: NDArray[np.float32], steps: list[tuple[int, int]]
    ) -> NDArray[np.int64]:
        """No backpointers: recomputing one argmax per step is cheaper than storing them all."""
        labels = np.empty(len(best), np.int64)
        following = np.full(steps[0][1], len(self._into) - 1)
        for start, end in reversed(steps):
            ways = best[start:end] + self._into.take(following[: end - start], axis=0)
            labels[start:end] = following[: end - start] = ways.argmax(axis=1)
        return labels

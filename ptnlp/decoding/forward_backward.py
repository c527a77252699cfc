"""Sums over all the legal tag sequences of a ragged batch: the forward-backward algorithm."""

from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from ptnlp.decoding.batching import by_step

Doubles = NDArray[np.float64]


class Lattice:
    """Works in probabilities rescaled at each word, so that a step is one small matrix product."""

    def __init__(
        self,
        scores: NDArray[np.floating],
        lengths: NDArray[np.int64],
        transitions: NDArray[np.floating],
    ) -> None:
        """`scores` is [n_words, n_labels], the sentences end to end.

        `transitions` is [before, after], with minus infinity for an illegal one. Its last row and
        column are the edge of the sentence.
        """
        self._weights = np.exp(transitions.astype(np.float64))
        self._lasts = lengths.cumsum() - 1
        self._firsts = self._lasts + 1 - lengths
        inner = self._weights[:-1, :-1].copy()
        opening, closing = self._weights[-1, :-1], self._weights[:-1, -1]
        order, spans = by_step(lengths)
        places = np.argsort(order)
        peaks = scores.max(axis=1, keepdims=True).astype(np.float64)
        emissions = np.exp(scores - peaks)[order]

        behind, scales = np.empty_like(emissions), np.empty((len(scores), 1))
        reached = opening[None]
        for start, end in spans:
            unscaled = reached[: end - start] * emissions[start:end]
            scales[start:end] = unscaled.sum(axis=1, keepdims=True)
            reached = np.divide(unscaled, scales[start:end], out=behind[start:end]) @ inner
        totals = behind[places[self._lasts]] @ closing
        self.log_partition = float(peaks.sum() + np.log(scales).sum() + np.log(totals).sum())

        ahead = np.empty_like(emissions)
        ahead[places[self._lasts]] = closing / totals[:, None]
        emissions /= scales
        for (before, _), (start, end) in reversed(list(pairwise(spans))):
            entering = emissions[start:end] * ahead[start:end]
            ahead[before : before + end - start] = entering @ inner.T
        self._behind, self._ahead = behind[places], ahead[places]
        self._entering = emissions[places] * self._ahead

    def marginals(self) -> Doubles:
        """[n_words, n_labels]: the probability of each label."""
        marginals: Doubles = self._behind * self._ahead
        return marginals

    def transition_counts(self) -> Doubles:
        """How often each transition is expected to be taken."""
        counts = np.zeros(self._weights.shape)
        leaving = self._behind.copy()
        leaving[self._lasts] = 0
        counts[:-1, :-1] = self._weights[:-1, :-1] * (leaving[:-1].T @ self._entering[1:])
        counts[-1, :-1] = (self._behind[self._firsts] * self._ahead[self._firsts]).sum(axis=0)
        counts[:-1, -1] = (self._behind[self._lasts] * self._ahead[self._lasts]).sum(axis=0)
        return counts

    def along(self, path: NDArray[np.int64]) -> Doubles:
        """[n_words, 2]: the probability of the path's label, alone and given the one before it.

        That of a stretch of the path is the first at its first word, times the second at the rest.
        """
        words = np.arange(len(path))
        ahead = self._ahead[words, path]
        alone = self._behind[words, path] * ahead
        given = self._weights[np.roll(path, 1), path] * self._entering[words, path]
        given /= np.roll(ahead, 1)
        given[self._firsts] = alone[self._firsts]
        return np.stack([alone, given], axis=1)

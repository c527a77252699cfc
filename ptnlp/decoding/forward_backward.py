"""Sums over all the legal tag sequences of a ragged batch: the forward-backward algorithm."""

import numpy as np
from numpy.typing import NDArray

from ptnlp.decoding.kernels import each, kernel
from ptnlp.decoding.trellis import Arcs, Integers, longest_first

Doubles = NDArray[np.float64]


class Lattice:
    """Works in probabilities rescaled at each word, so that a step needs only sums and products."""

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
        peaks = scores.max(axis=1, keepdims=True).astype(np.float64)
        emissions = np.exp(scores - peaks, order="C")
        firsts, lengths = longest_first(lengths)

        behind, scales = _sums(emissions, self._weights, firsts, lengths, 1)
        ahead, _ = _sums(emissions, self._weights.T, firsts + lengths - 1, lengths, -1)
        emissions /= scales[:, None]
        behind *= emissions
        totals = np.einsum("ij,ij->i", behind, ahead)
        self.log_partition = float(
            peaks.sum() + np.log(scales).sum() + np.log(totals[self._lasts]).sum()
        )
        ahead /= totals[:, None]
        self._behind, self._ahead, self._entering = behind, ahead, emissions * ahead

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


def _sums(
    emissions: Doubles, weights: Doubles, firsts: Integers, lengths: Integers, direction: int
) -> tuple[Doubles, Doubles]:
    """The weight of all paths up to each label, less its emission; and each word's scale."""
    arcs = Arcs.of(weights, weights[:-1, :-1] > 0)
    sums, scales = np.empty_like(emissions), np.empty(len(emissions))
    batch, opening = (emissions, firsts, lengths, direction), weights[-1, :-1].copy()
    _sum_paths(*batch, opening, *arcs, sums, scales, microseconds=arcs.microseconds(lengths))
    return sums, scales


@kernel(
    "f8[:, ::1], i8[::1], i8[::1], i8, f8[::1], i8[::1], i8[::1], f8[::1], i8[::1], f8[:, ::1], "
    "f8[::1]"
)
def _sum_paths(
    emissions: Doubles,
    firsts: Integers,
    lengths: Integers,
    direction: int,
    opening: Doubles,
    befores: Integers,
    afters: Integers,
    weights: Doubles,
    rounds: Integers,
    sums: Doubles,
    scales: Doubles,
) -> None:
    n_labels, n_going = len(opening), len(lengths)
    # The sentences lie side by side in memory, so that one vector instruction serves several.
    reached, leaving = np.empty((n_labels, n_going)).T, np.empty((n_labels, n_going)).T
    totals = np.empty(n_going)
    for label in each(0, n_labels):
        for row in each(0, n_going):
            reached[row, label] = opening[label]
    for step in range(lengths[0] if n_going else 0):
        while lengths[n_going - 1] <= step:
            n_going -= 1
        for row in each(0, n_going):
            word, totals[row] = firsts[row] + step * direction, 0
            for label in each(0, n_labels):
                sums[word, label] = reached[row, label]
                leaving[row, label] = reached[row, label] * emissions[word, label]
        for label in range(n_labels):
            for row in each(0, n_going):
                totals[row] += leaving[row, label]
        for row in each(0, n_going):
            scales[firsts[row] + step * direction] = totals[row]
        for label in range(n_labels):
            for row in each(0, n_going):
                leaving[row, label] /= totals[row]
                reached[row, label] = 0
        for turn in range(len(rounds) - 1):
            for arc in each(rounds[turn], rounds[turn + 1]):
                before, after, weight = befores[arc], afters[arc], weights[arc]
                for row in each(0, n_going):
                    reached[row, after] += leaving[row, before] * weight

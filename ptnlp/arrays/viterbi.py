"""The best legal tag sequence of each sentence of a ragged batch."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cache

import numpy as np
from numpy.typing import NDArray

from ptnlp.text.schemes import Transitions

# Importing numba takes about as long as the interpreter takes over this many transitions.
WORTH_COMPILING = 1_500_000


def legal_transitions(labels: Sequence[str], scheme: Transitions | None) -> NDArray[np.bool_]:
    """[before, after], with one more row and column for the edge of the sentence."""
    states = [*labels, None]
    if scheme is None:
        return np.ones((len(states), len(states)), np.bool_)
    return np.array([[scheme.allows(before, after) for after in states] for before in states])


class Viterbi:
    def __init__(self, transitions: NDArray[np.float32], legal: NDArray[np.bool_]) -> None:
        weights = self.transitions = np.where(legal, transitions, -np.inf).astype(np.float32)
        # Most transitions are illegal, so each label lists only those that may come before it.
        afters, befores = np.nonzero(legal[:-1, :-1].T)
        bounds = np.searchsorted(afters, np.arange(len(legal)))
        edges = weights[-1, :-1].copy(), weights[:-1, -1].copy()
        self._model = (bounds, befores.copy(), weights[befores, afters], *edges)
        self._work_per_word = len(befores)
        self._work_done = 0

    def decode(self, scores: NDArray[np.float32], lengths: NDArray[np.int64]) -> NDArray[np.int64]:
        """`scores` is [n_words, n_labels], the sentences end to end; so is the result."""
        self._work_done += len(scores) * self._work_per_word
        search = compiled_search() if self._work_done > WORTH_COMPILING else best_paths
        return search(scores, lengths, *self._model)

    def expect(self, n_words: int) -> None:
        """Compile now if this many more words would call for it part of the way through."""
        if self._work_done + n_words * self._work_per_word > WORTH_COMPILING:
            self._work_done = WORTH_COMPILING


def best_paths(
    scores: NDArray[np.float32],
    lengths: NDArray[np.int64],
    bounds: NDArray[np.int64],
    befores: NDArray[np.int64],
    weights: NDArray[np.float32],
    opening: NDArray[np.float32],
    closing: NDArray[np.float32],
) -> NDArray[np.int64]:
    """Plain loops, which give the same paths interpreted or compiled."""
    n_words, n_labels = scores.shape
    paths = np.zeros(n_words, np.int64)
    came_from = np.zeros((n_words, n_labels), np.int32)
    best = np.empty(n_labels, np.float32)
    following = np.empty(n_labels, np.float32)
    end = 0
    for length in lengths:
        start, end = end, end + length
        for label in range(n_labels):
            best[label] = opening[label] + scores[start, label]
        for word in range(start + 1, end):
            for label in range(n_labels):
                top, top_before = np.float32(-np.inf), 0
                for edge in range(bounds[label], bounds[label + 1]):
                    score = best[befores[edge]] + weights[edge]
                    if score > top:
                        top, top_before = score, befores[edge]
                following[label] = top + scores[word, label]
                came_from[word, label] = top_before
            best, following = following, best
        paths[end - 1] = np.argmax(best + closing)
        for word in range(end - 1, start, -1):
            paths[word - 1] = came_from[word, paths[word]]
    return paths


@cache
def compiled_search() -> Callable[..., NDArray[np.int64]]:
    import numba

    compiled = numba.njit(best_paths, nogil=True)
    # Where neither the install folder nor the user's cache is writable, every run compiles.
    with suppress(RuntimeError):
        compiled.enable_caching()
    return compiled  # type: ignore[no-any-return]

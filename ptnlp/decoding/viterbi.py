"""The best legal tag sequence of each sentence of a ragged batch."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from ptnlp.corpus.tag_schemes import Transitions
from ptnlp.decoding.kernels import each, kernel
from ptnlp.decoding.trellis import Arcs, Integers, longest_first

Floats = NDArray[np.float32]


def legal_transitions(labels: Sequence[str], scheme: Transitions | None) -> NDArray[np.bool_]:
    """[before, after], with one more row and column for the edge of the sentence."""
    states = [*labels, None]
    if scheme is None:
        return np.ones((len(states), len(states)), np.bool_)
    return np.array([[scheme.allows(before, after) for after in states] for before in states])


class Viterbi:
    """Takes each step in all the sentences at once, so it is fastest on dozens or more."""

    def __init__(self, transitions: Floats | None, legal: NDArray[np.bool_]) -> None:
        learned = 0 if transitions is None else transitions
        self.transitions = np.where(legal, learned, -np.inf).astype(np.float32, order="C")
        self._arcs = Arcs.of(self.transitions, legal[:-1, :-1])
        self._into = self.transitions[:-1].T.copy()

    def decode(self, scores: Floats, lengths: Integers) -> Integers:
        """`scores` is [n_words, n_labels], the sentences end to end; so is the result."""
        paths = np.empty(len(scores), np.int64)
        _best_paths(
            np.require(scores, np.float32, ["C", "W"]),
            *longest_first(lengths),
            self.transitions[-1],
            self._into,
            *self._arcs,
            np.empty(scores.size, np.float32),
            paths,
            microseconds=self._arcs.microseconds(lengths),
        )
        return paths


@kernel(
    "f4[:, ::1], i8[::1], i8[::1], f4[::1], f4[:, ::1], i8[::1], i8[::1], f4[::1], i8[::1], "
    "f4[::1], i8[::1]"
)
def _best_paths(
    scores: Floats,
    firsts: Integers,
    lengths: Integers,
    opening: Floats,
    into: Floats,
    befores: Integers,
    afters: Integers,
    weights: Floats,
    rounds: Integers,
    best: Floats,
    paths: Integers,
) -> None:
    """`best` gets the score of the best path to each label, in a block for each step.

    A block is [n_sentences, n_labels], with the sentences side by side in memory, so that one
    vector instruction serves several.
    """
    n_labels, n_going, end = scores.shape[1], len(lengths), 0
    n_steps = lengths[0] if n_going else 0
    behind = best[:0].reshape(n_labels, 0).T
    for step in range(n_steps):
        while lengths[n_going - 1] <= step:
            n_going -= 1
        start, end = end, end + n_going * n_labels
        reached = best[start:end].reshape(n_labels, n_going).T
        if step == 0:
            for label in each(0, n_labels):
                for row in each(0, n_going):
                    reached[row, label] = opening[label]
        else:
            best[start:end] = -np.inf
            for turn in range(len(rounds) - 1):
                for arc in each(rounds[turn], rounds[turn + 1]):
                    before, after, weight = befores[arc], afters[arc], weights[arc]
                    for row in each(0, n_going):
                        way = behind[row, before] + weight
                        reached[row, after] = np.maximum(reached[row, after], way)
        for row in each(0, n_going):
            word = firsts[row] + step
            for label in each(0, n_labels):
                reached[row, label] += scores[word, label]
        behind = reached

    # No backpointers: recomputing one argmax per step is cheaper than storing them all.
    following = np.full(len(lengths), n_labels)
    ways = np.empty((len(lengths), n_labels), np.float32)
    for step in range(n_steps - 1, -1, -1):
        while n_going < len(lengths) and lengths[n_going] > step:
            n_going += 1
        start = end - n_going * n_labels
        reached, end = best[start:end].reshape(n_labels, n_going).T, start
        for row in each(0, n_going):
            after = following[row]
            for label in each(0, n_labels):
                ways[row, label] = reached[row, label] + into[after, label]
            paths[firsts[row] + step] = following[row] = np.argmax(ways[row], -1)

"""Each word's head and relation, from the vectors of a `BiaffineHead`.

No product's shape depends on more than one sentence, so no rounding depends on the batch.
"""

import numpy as np
from numpy.typing import NDArray

from ptnlp.decoding.spanning_tree import Integers, best_trees

Floats = NDArray[np.float32]

# A longer sentence is parsed in pieces, whose roots hang from the first one's.
LONGEST_TREE = 400
WORDS_PER_PRODUCT = 64


def best_arcs(
    vectors: Floats, lengths: Integers, distances: Floats, relations: Floats
) -> tuple[Integers, Integers]:
    """The offset of each word's head, which is 0 for a root, and the id of its relation."""
    side = len(relations)
    width = (vectors.shape[1] + 1) // 2 - side
    words, starts = np.arange(len(vectors)), lengths.cumsum() - lengths
    cuts = np.flatnonzero((words - starts.repeat(lengths)) % LONGEST_TREE == 0)
    sizes = np.diff(cuts, append=len(words))
    steps = np.arange(sizes.max())
    by_distance = distances.take(steps - steps[:, None] + len(distances) // 2, mode="clip")
    heads = np.empty_like(words)
    for size in np.unique(sizes).tolist():
        rows = cuts[sizes == size, None] + steps[:size]
        pieces = vectors[rows]
        arcs = pieces[..., :width] @ pieces[..., width : 2 * width].transpose(0, 2, 1)
        arcs += by_distance[:size, :size]
        arcs[:, steps[:size], steps[:size]] = pieces[..., -1]
        heads[rows] = rows[:, :1] + best_trees(arcs)
    roots = np.flatnonzero(heads == words)
    firsts = roots[roots.searchsorted(starts)]
    heads[roots] = firsts[starts.searchsorted(roots, "right") - 1]
    below, above = np.split(vectors[:, 2 * width : -1], 2, axis=1)
    # The first relation is the root's, and no other word's.
    chosen = _best_relations(below, above[heads], relations[:, side:]) + 1
    chosen[firsts] = 0
    return heads - words, chosen


def _best_relations(below: Floats, above: Floats, weights: Floats) -> Integers:
    n_words, side = len(below), len(weights)
    n_blocks = -(-n_words // WORDS_PER_PRODUCT)
    padded = np.ones((2, n_blocks * WORDS_PER_PRODUCT, side), np.float32)
    padded[0, :n_words, :-1], padded[1, :n_words, :-1] = below, above
    scores = [
        (left @ weights).reshape(len(left), -1, side) @ right[..., None]
        for left, right in zip(*padded.reshape(2, n_blocks, -1, side), strict=True)
    ]
    best: Integers = np.concatenate(scores)[:n_words, :, 0].argmax(axis=1)
    return best

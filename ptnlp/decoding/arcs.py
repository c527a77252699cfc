"""Each word's head and relation, from the vectors of a `BiaffineHead`."""

import numpy as np
from numpy.typing import NDArray

from ptnlp.decoding.spanning_tree import Integers, best_trees

Floats = NDArray[np.float32]

# A longer sentence is parsed in pieces, whose roots hang from the first one's.
LONGEST_TREE = 400
WORDS_IN_CACHE = 96
# Far more than the rounding error of a relation's score.
CLOSE = 1e-3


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
        # A product for each sentence, so that its rounding cannot depend on the batch.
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
    below, above = (np.pad(x, ((0, 0), (0, 1)), constant_values=1) for x in (below, above))

    def scored(words: slice) -> Floats:
        products = below[words] @ weights
        by_relation = products.reshape(len(products), -1, len(weights))
        scores: Floats = (by_relation @ above[words, :, None])[..., 0]
        return scores

    starts = range(0, len(below), WORDS_IN_CACHE)
    scores = np.concatenate([scored(slice(start, start + WORDS_IN_CACHE)) for start in starts])
    # BLAS rounds a row by its place in the product, so a close call is made again alone.
    tops = scores.max(axis=1, keepdims=True)
    n_near = (scores >= tops - CLOSE * (1 + abs(tops))).sum(axis=1)
    for word in np.flatnonzero(n_near > 1).tolist():
        scores[word] = scored(slice(word, word + 1))
    best: Integers = scores.argmax(axis=1)
    return best

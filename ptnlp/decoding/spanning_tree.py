"""The best dependency tree with one root, crossing arcs allowed (Chu, Liu and Edmonds)."""

import numpy as np
from numpy.typing import NDArray

from ptnlp.decoding.kernels import kernel

Doubles = NDArray[np.float64]
Integers = NDArray[np.int64]


def best_trees(scores: NDArray[np.floating]) -> Integers:
    """`best_tree` of several sentences of one length. Mostly, the best heads already form one."""
    n_sentences, n_words, _ = scores.shape
    heads: Integers = scores.argmax(axis=2)
    above = (heads + n_words * np.arange(n_sentences)[:, None]).ravel()
    for _ in range(n_words.bit_length()):
        above = above[above]
    tops = above.reshape(n_sentences, n_words)
    for sentence in np.flatnonzero((tops != tops[:, :1]).any(axis=1)).tolist():
        heads[sentence] = best_tree(scores[sentence])
    return heads


def best_tree(scores: NDArray[np.floating]) -> Integers:
    """Each word's head, from scores [dependent, head]. The root is its own head in both."""
    n = len(scores)
    finite = np.nan_to_num(scores, nan=0, posinf=1e30, neginf=-1e30).astype(np.float64)
    # Node 0 is above the root. No tree can gain as much as a second arc from it would cost.
    weights = np.empty((2 * n + 1, n + 1))
    weights[1 : n + 1, 0] = finite.diagonal() - (n * np.ptp(finite) + 1)
    weights[1 : n + 1, 1:] = finite
    heads = np.zeros(n + 1, np.int64)
    _arborescence(weights, np.empty(weights.shape, np.int64), heads, microseconds=n * n)
    return np.where(heads[1:], heads[1:] - 1, np.arange(n))


@kernel("f8[:, ::1], i8[:, ::1], i8[::1]")
def _arborescence(weights: Doubles, targets: Integers, heads: Integers) -> None:
    """Tarjan's order of contraction, in quadratic time. A contracted cycle becomes a new node.

    `weights[node, word]` is the best arc from a word into a node, and `targets` the word it enters.
    """
    n_words = n_nodes = len(heads)
    node_of, cycle_of = np.arange(n_words), np.zeros(len(weights), np.int64)
    # The word from which each node's best arc comes.
    sources = np.full(len(weights), -1)
    for node in range(1, len(weights)):
        if node == n_nodes:
            break
        if node < n_words:
            targets[node] = node
        sources[node] = np.where(node_of == node, -np.inf, weights[node]).argmax()
        reached = node_of[sources[node]]
        while reached != node and sources[reached] >= 0:
            reached = node_of[sources[reached]]
        if reached != node:
            continue
        cycle, n_nodes = n_nodes, n_nodes + 1
        weights[cycle] = -np.inf
        while not cycle_of[reached]:
            cycle_of[reached] = cycle
            gains = weights[reached] - weights[reached, sources[reached]]
            for word in range(n_words):
                if gains[word] > weights[cycle, word]:
                    weights[cycle, word], targets[cycle, word] = gains[word], targets[reached, word]
            reached = node_of[sources[reached]]
        node_of[cycle_of[node_of] == cycle] = cycle

    # The arc into a cycle replaces that of each node on the way down to the word that it enters.
    is_replaced = np.zeros(n_nodes, np.bool_)
    for node in range(n_nodes - 1, 0, -1):
        if not is_replaced[node]:
            inner = targets[node, sources[node]]
            heads[inner] = sources[node]
            while inner != node:
                is_replaced[inner] = True
                inner = cycle_of[inner]

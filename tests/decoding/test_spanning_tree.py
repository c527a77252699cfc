"""The tree decoder against the enumeration of all trees, compiled and not."""

from functools import cache
from itertools import product

import numpy as np
import pytest

from ptnlp.decoding import spanning_tree
from ptnlp.decoding.arcs import best_arcs


def is_tree(heads):
    reached = np.arange(len(heads))
    for _ in heads:
        reached = np.take(heads, reached)
    return len(set(reached.tolist())) == 1


@cache
def all_trees(n):
    return np.array([heads for heads in product(range(n), repeat=n) if is_tree(heads)])


@pytest.fixture(params=["uncompiled", "compiled"])
def best_tree(request, monkeypatch):
    kernel = spanning_tree._arborescence
    if request.param == "compiled":
        kernel.load()
    else:
        monkeypatch.setattr(
            spanning_tree, "_arborescence", lambda *arrays, microseconds: kernel._source(*arrays)
        )
    return spanning_tree.best_tree


@pytest.mark.parametrize("n", range(1, 6))
def test_it_finds_the_best_of_all_trees_with_one_root(best_tree, n):
    generator, words = np.random.default_rng(n), np.arange(n)
    assert len(all_trees(n)) == n ** (n - 1)
    for number in range(150):
        # Small whole numbers make ties, and a strong diagonal tempts it to take several roots.
        scores = generator.integers(0, 4, (n, n)) if number % 2 else generator.normal(size=(n, n))
        scores = (scores + 5 * (number % 3 == 0) * np.eye(n)).astype(np.float32)
        heads = best_tree(scores)
        assert is_tree(heads)
        best = scores[words, all_trees(n)].sum(axis=1).max()
        assert scores[words, heads].sum() == pytest.approx(best, abs=1e-4)


@pytest.mark.parametrize("odd", [0, np.nan, np.inf, -np.inf])
def test_any_scores_give_a_tree(best_tree, odd):
    scores = np.random.default_rng(0).normal(size=(60, 60)).astype(np.float32)
    scores[::3, ::2] = odd
    assert is_tree(best_tree(scores))


@pytest.mark.parametrize("n", [1, 2, 3, 4, 8, 9])
def test_the_shortcut_for_many_sentences_finds_the_same_trees(n):
    generator = np.random.default_rng(n)
    scores = generator.normal(size=(200, n, n))
    # Half of them get a long chain, as a trained network would give one.
    scores[::2, np.arange(n), np.maximum(np.arange(n) - 1, 0)] += 4
    expected = [spanning_tree.best_tree(one).tolist() for one in scores]
    assert spanning_tree.best_trees(scores).tolist() == expected


def test_a_near_tie_of_relations_falls_the_same_way_anywhere_in_a_batch():
    generator, side = np.random.default_rng(0), 33
    for _ in range(20):
        relations = np.tile(generator.normal(size=(side, side)), 43)
        relations = (relations + 1e-7 * generator.normal(size=relations.shape)).astype(np.float32)
        vectors = np.tile(generator.normal(size=(2, 2 * side + 7)).astype(np.float32), (50, 1))
        _, chosen = best_arcs(vectors, np.full(50, 2), np.zeros(3, np.float32), relations)
        assert chosen.tolist() == chosen[:2].tolist() * 50

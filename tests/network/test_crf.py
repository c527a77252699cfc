"""The CRF's likelihood and the Viterbi decoder, against the enumeration of all paths."""

from itertools import combinations, pairwise, product

import numpy as np
import pytest
import torch

from ptnlp.corpus.tag_schemes import BIOES, IOB2
from ptnlp.corpus.vmwe_schemes import VMWE_SCHEMES
from ptnlp.decoding import viterbi
from ptnlp.decoding.forward_backward import Lattice
from ptnlp.network.crf import Crf

LABEL_SETS = [
    (["a", "b", "c"], None),
    (["O", "B-X", "I-X", "B-Y", "I-Y"], IOB2),
    (["O", "B-X", "I-X", "E-X", "S-X"], BIOES),
    (["O", "o", "B-X", "I-X", "b-X", "i-X"], VMWE_SCHEMES["gappy"]),
]


@pytest.fixture(params=list(product(LABEL_SETS, range(3))))
def problem(request):
    (labels, scheme), seed = request.param
    generator = np.random.default_rng(seed)
    lengths = generator.permutation([1, 2, 3, 4, 4])
    scores = generator.normal(0, 3, (lengths.sum(), len(labels))).astype(np.float32)
    transitions = generator.normal(0, 2, (len(labels) + 1,) * 2).astype(np.float32)
    return labels, scheme, scores, lengths, transitions


def legal_paths(labels, scheme, scores, transitions):
    """Every legal path of one sentence, with its score."""
    names, paths = [*labels, None], {}
    for path in product(range(len(labels)), repeat=len(scores)):
        steps = list(pairwise([-1, *path, -1]))
        if scheme is None or all(scheme.allows(names[a], names[b]) for a, b in steps):
            emitted = sum(float(scores[i, label]) for i, label in enumerate(path))
            paths[path] = emitted + sum(float(transitions[step]) for step in steps)
    return paths


def enumerated(problem):
    labels, scheme, scores, lengths, transitions = problem
    return [
        legal_paths(labels, scheme, s, transitions) for s in np.split(scores, lengths.cumsum()[:-1])
    ]


def test_viterbi_finds_the_best_legal_path(problem):
    labels, scheme, scores, lengths, transitions = problem
    decoder = viterbi.Viterbi(transitions, viterbi.legal_transitions(labels, scheme))
    best = [label for paths in enumerated(problem) for label in max(paths, key=paths.get)]
    assert decoder.decode(scores, lengths).tolist() == best


def crf_and_gold(problem):
    labels, scheme, _, _, transitions = problem
    crf = Crf(legal=torch.from_numpy(viterbi.legal_transitions(labels, scheme)))
    crf.transitions.data = torch.from_numpy(transitions)
    return crf, [list(paths)[len(paths) // 2] for paths in enumerated(problem)]


def test_the_loss_is_the_negative_log_probability_among_legal_paths(problem):
    crf, gold = crf_and_gold(problem)
    expected = sum(
        np.logaddexp.reduce(list(paths.values())) - paths[path]
        for paths, path in zip(enumerated(problem), gold, strict=True)
    )
    loss = crf(
        torch.from_numpy(problem[2]), torch.tensor(sum(gold, ())), torch.from_numpy(problem[3])
    )
    assert loss.item() == pytest.approx(expected, rel=1e-5)


def test_the_gradient_is_the_marginals_less_the_gold_labels(problem):
    crf, gold = crf_and_gold(problem)
    scores = torch.from_numpy(problem[2]).requires_grad_()
    crf(scores, torch.tensor(sum(gold, ())), torch.from_numpy(problem[3])).backward()
    one_hot, expected = np.eye(scores.shape[1]), []
    for paths, path in zip(enumerated(problem), gold, strict=True):
        total = np.logaddexp.reduce(list(paths.values()))
        marginals = sum(np.exp(score - total) * one_hot[list(p)] for p, score in paths.items())
        expected.append(marginals - one_hot[list(path)])
    assert scores.grad.numpy() == pytest.approx(np.concatenate(expected), abs=1e-5)


def test_the_probability_of_a_stretch_is_that_of_the_paths_through_it(problem):
    labels, scheme, scores, lengths, transitions = problem
    decoder = viterbi.Viterbi(transitions, viterbi.legal_transitions(labels, scheme))
    best = decoder.decode(scores, lengths)
    chances = Lattice(scores, lengths, decoder.transitions).along(best)
    for paths, first in zip(enumerated(problem), lengths.cumsum() - lengths, strict=True):
        own, total = max(paths, key=paths.get), np.exp(list(paths.values())).sum()
        for start, end in combinations(range(len(own) + 1), 2):
            through = [score for path, score in paths.items() if path[start:end] == own[start:end]]
            found = chances[first + start, 0] * chances[first + start + 1 : first + end, 1].prod()
            assert found == pytest.approx(np.exp(through).sum() / total)

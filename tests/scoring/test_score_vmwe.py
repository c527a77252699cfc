"""ptnlp-score on verbal multiword expressions."""

import itertools
import os
import random

import pytest
from commands import failure, run
from score_files import conllu, counts, cupt, scores, write

from ptnlp.scoring.assignment import most_shared_words

GOLD = cupt(
    "Tomou/1:LVC/tomar uma decisão/1/decisão e riu/2:IRV/rir se/2/se",
    "Deu/1:VID/dar conta/1/conta e desenrascou/2:VID/desenrascar",
)
SYSTEM = cupt(
    "Tomou/1:VID/tomar uma decisão/1/decisão e riu se",
    "Deu/1:VID/dar conta/1/conta e/1/e desenrascou/2:VID/desenrascar",
)


def rows(table):
    return {name: counts(row) for name, row in table.items() if name != "classes"}


def parsemetsv(*codes):
    return "".join(f"{n}\tw{n}\t_\t{code}\n" for n, code in enumerate(codes, 1))


def test_expressions_words_categories_and_shapes(tmp_path):
    found = scores(tmp_path, GOLD, SYSTEM, "--confusions", "1")
    assert rows(found["mwe_based"]) == {
        "overall": (4, 3, 2),
        "continuous": (3, 2, 1),
        "discontinuous": (1, 1, 1),
        "multiword": (3, 2, 1),
        "single-word": (1, 1, 1),
    }
    assert rows(found["mwe_based"]["classes"]) == {
        "IRV": (1, 0, 0),
        "LVC": (1, 0, 0),
        "VID": (2, 3, 1),
    }
    assert found["mwe_based"]["continuous"]["gold_share"] == 75
    assert counts(found["token_based"]["overall"]) == (7, 6, 5)
    assert counts(found["token_based"]["classes"]["VID"]) == (3, 6, 3)
    assert found["confusions"] == {"category": [{"gold": "LVC", "system": "VID", "times": 1}]}


def test_seen_goes_by_lemmas_and_identical_by_forms(tmp_path):
    train = cupt("decisão/1:LVC/decisão tomada/1/tomar", "Deu/1:VID/dar conta/1/conta")
    options = ["--train", write(tmp_path, "train", train)]
    found = rows(scores(tmp_path, GOLD, SYSTEM, *options)["mwe_based"])
    expected = {
        "seen": (2, 1, 1),
        "unseen": (2, 2, 1),
        "identical": (1, 0, 0),
        "variant": (1, 1, 1),
    }
    assert expected.items() <= found.items()
    no_lemmas = cupt("Tomou/1:LVC uma decisão/1 e riu se Deu conta e desenrascou")
    assert counts(scores(tmp_path, GOLD, no_lemmas, *options)["mwe_based"]["seen"]) == (2, 1, 1)


def test_without_lemmas_seen_goes_by_forms(tmp_path):
    options = ["--train", write(tmp_path, "train", cupt("deu/1:VID conta/1"))]
    assert counts(scores(tmp_path, GOLD, GOLD, *options)["mwe_based"]["identical"]) == (1, 1, 1)
    assert "forms in lower case" in run("score", *options, tmp_path / "gold", stdin=GOLD).stderr


def test_shared_words_count_for_each_and_identical_expressions_once(tmp_path):
    gold = parsemetsv("1:LVC;2:LVC;3:LVC;4:ID", "1;4", "2", "3", "_")
    found = scores(tmp_path, gold, parsemetsv("1:LVC", "_", "1", "_", "_"))
    assert counts(found["mwe_based"]["overall"]) == (3, 1, 1)
    assert counts(found["token_based"]["overall"]) == (6, 2, 2)


def test_matching_by_tokens_is_not_greedy(tmp_path):
    gold = parsemetsv("1:A", "1", "1", "1", "1", "2:A", "2")
    system = parsemetsv("2:A", "2", "1:A", "1", "1", "1", "1")
    assert counts(scores(tmp_path, gold, system)["token_based"]["overall"]) == (7, 7, 4)


def test_matching_equals_the_best_of_all_pairings():
    rng = random.Random(1)
    for _ in range(1500):
        length = rng.randint(6, 20)
        gold, system = (
            [set(rng.sample(range(length), rng.randint(1, 6))) for _ in range(rng.randint(0, 5))]
            for _ in range(2)
        )
        fewer, more = sorted([gold, system], key=len)
        best = max(
            sum(len(a & b) for a, b in zip(fewer, chosen, strict=True))
            for chosen in itertools.permutations(more, len(fewer))
        )
        assert most_shared_words(gold, system) == best


def test_expressions_match_across_token_conventions(tmp_path):
    ways = [
        "Queixou/1:IRV - se/1 e caiu/2:VID em/2 a/2 real/2",
        "Queixou-/1:IRV se/1 e caiu/2:VID na/2 real/2",
        "Queixou-se/1:IRV e caiu/2:VID na/2 real/2",
        "Queixou-se[Queixou/1:IRV se/1] e caiu/2:VID na[em/2 a/2] real/2",
    ]
    pairs = list(itertools.product(ways, ways))
    found = scores(tmp_path, *(cupt(*side) for side in zip(*pairs, strict=True)))
    assert counts(found["mwe_based"]["overall"]) == (32, 32, 32)
    assert found["mwe_based"]["continuous"]["f1"] == found["token_based"]["overall"]["f1"] == 100


def test_files_joined_with_cat_are_one_stream(tmp_path):
    assert counts(scores(tmp_path, GOLD * 2, SYSTEM * 2)["mwe_based"]["overall"]) == (8, 6, 4)


@pytest.mark.parametrize(
    ("gold", "system", "message"),
    [
        (cupt("w1/_ w2/_"), cupt("w1/1:A w2"), "gold:2: the file is blind"),
        (parsemetsv("_", "_"), parsemetsv("1:A", "1"), "gold: no expression at all"),
        (cupt("w1/1:A w2"), cupt("w1/_ w2/_"), "<stdin>: no word has a value in PARSEME:MWE"),
        (cupt("w1/1:A w2"), conllu("w1 w2"), "<stdin>:1: no PARSEME:MWE column"),
        (cupt("w1/1:A w2"), cupt("w1 w2/1"), "<stdin>:3: expression 1 is continued"),
    ],
)
def test_blind_and_malformed_files_are_refused(tmp_path, gold, system, message):
    assert message in failure("score", write(tmp_path, "gold", gold), stdin=system)


def test_a_system_may_find_nothing(tmp_path):
    found = scores(tmp_path, cupt("w1/1:A w2/1"), parsemetsv("_", "_"))
    assert counts(found["mwe_based"]["overall"]) == (1, 0, 0)


def test_no_heavy_library_is_imported(tmp_path):
    environment = {**os.environ, "PYTHONPROFILEIMPORTTIME": "1"}
    done = run("score", write(tmp_path, "gold", GOLD), stdin=SYSTEM, env=environment)
    imported = {line.split("|")[-1].strip() for line in done.stderr.splitlines()}
    assert "click" in imported
    assert not imported & {"torch", "numpy"}

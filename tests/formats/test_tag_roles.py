"""ptnlp-tag with a model of semantic roles."""

import os
import random

import pytest
from commands import failure, output
from test_propositions import NONE, sentence
from training_runs import train_arguments, write


def two_clauses(dice):
    first, second = dice.sample(["Rui", "Ana", "Eva", "Gil"], 2)
    ran, left = dice.sample(["correu", "saiu", "dormiu"], 2)
    return sentence(
        f"{first} _ A0 _", f"{ran} Y _ _", "e _ _ _", f"{second} _ _ A0", f"{left} Y _ _"
    )


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    folder, dice = tmp_path_factory.mktemp("roles"), random.Random(0)
    corpus = write(folder / "train", "".join(two_clauses(dice) for _ in range(300)))
    # On a busy machine, torch's threads spend minutes waiting for each other.
    one_thread = os.environ | {"OMP_NUM_THREADS": "1"}
    output("train", *train_arguments(corpus, folder / "roles.ptnlp"), env=one_thread)
    return folder / "roles.ptnlp"


def test_each_predicate_gets_its_own_roles(model):
    gold = NONE + two_clauses(random.Random(1))
    assert output("tag", "-m", model, stdin=gold.replace("A0", "_")) == gold


def test_anything_else_is_one_line(model):
    tokens = output("tokenize", stdin="Rui saiu.")
    assert "Universal Propositions" in failure("tag", "-m", model, stdin=tokens)
    assert "each predicate" in failure("tag", "-m", model, "--output-field", "XPOS")
    assert "--confidence needs" in failure("tag", "-m", model, "--confidence")

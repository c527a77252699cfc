"""The text formats of word2vec, fastText and GloVe."""

import random

import numpy as np
import pytest
from commands import output
from training_runs import TINY, train_here, write

from ptnlp.text.errors import UserError
from ptnlp.training.vector_file import load_vectors

LINES = ["gato 0.5 -1.0 0.25", "Braga 2 0 1e-1", "1984 0 3 4"]


@pytest.mark.parametrize(
    "text",
    [
        pytest.param("\n".join(LINES), id="glove"),
        pytest.param("3 3\n" + "\n".join(LINES) + "\n", id="word2vec"),
        pytest.param("3 3\n" + " \n".join(LINES) + " \n", id="fasttext"),
        pytest.param("\ufeff3 3\r\n" + "\r\n".join(LINES) + "\r\n\r\n", id="windows"),
        pytest.param("\n".join([*LINES, ". . . 1 1 1", "gato 9 9 9"]), id="spaced and repeated"),
    ],
)
def test_each_word_gets_the_direction_that_the_file_gives(tmp_path, text):
    vectors = load_vectors(str(write(tmp_path / "vectors.txt", text)))
    found = vectors.describe(["GATO", "braga", "1984", "cão"])[:, :3] / np.sqrt(3)
    given = np.array([line.split()[1:] for line in LINES], float)
    assert found[:3] == pytest.approx(given / np.linalg.norm(given, axis=1)[:, None], abs=0.01)
    assert not found[3].any()


@pytest.mark.parametrize("as_names", [True, False])
def test_unseen_names_in_lower_case_are_told_apart_by_their_vectors_as_names(tmp_path, as_names):
    dice = random.Random(0)
    classes = {"".join(dice.choices("abcdefgh", k=7)): dice.choice("PO") for _ in range(400)}
    # Only the vectors in capitals, which come first and so are commonest, tell the classes apart.
    lines = [f"{x.upper()} {'1 0 0' if c == 'P' else '0 1 0'}" for x, c in classes.items()]
    lines += [f"{name.title()} 0 0 1" for name in classes]
    lines += [f"{name} 0 0 1" for name in classes]
    vectors = write(tmp_path / "vectors.txt", "\n".join(lines))
    rows = [f"{name} B-{label}\nsaiu O\n\n" for name, label in classes.items()]
    settings = [x.removeprefix("--set=") for x in TINY]
    settings.append(f"embeddings.vectors.as_names={str(as_names).lower()}")
    corpus = write(tmp_path / "train", "".join(rows[:300]))
    train_here(tmp_path / "model", corpus, "fast", settings, [str(vectors)])
    tagged = output("tag", "-m", tmp_path / "model", stdin="".join(rows[300:]))
    n_right = sum(x[1] == x[2] for x in (block.split() for block in tagged.split("\n\n")[:100]))
    assert n_right == 100 if as_names else n_right < 70


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("gato 1 2 3\ncão 1 2\n", "vectors.txt:2: expected a word and 3 numbers"),
        ("gato 1 2 3\ncão 1 2 3 4\n", "vectors.txt:2: expected a word and 3 numbers"),
        ("gato 1 2 3\ncão 1 nan 3\n", "vectors.txt:2: expected a word and 3 numbers"),
        ("gato 0,5 0,1\n", "vectors.txt:1: expected a word and 2 numbers"),
        ("9 3\ngato 1 2 3\n", "holds 1 vectors of 9"),
        ("", "holds 0 vectors"),
    ],
)
def test_a_bad_file_is_refused(tmp_path, text, message):
    with pytest.raises(UserError, match=message):
        load_vectors(str(write(tmp_path / "vectors.txt", text)))

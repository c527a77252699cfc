"""The text formats of word2vec, fastText and GloVe."""

import numpy as np
import pytest
from training_runs import write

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

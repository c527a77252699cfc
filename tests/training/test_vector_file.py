"""The text formats of word2vec, fastText and GloVe."""

import random
import tracemalloc
import zipfile

import numpy as np
import pytest
from commands import output
from in_process import run_here
from training_runs import TINY, train_here, write

from ptnlp.files.errors import UserError
from ptnlp.training.word_vectors.vector_file import load_vectors, read_text_vectors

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
    assert n_right == 100 if as_names else n_right < 70, n_right


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("gato 1 2 3\ncão 1 2\n", "vectors.txt:2: expected a word and 3 numbers"),
        ("gato 1 2 3\ncão 1 2 3 4\n", "vectors.txt:2: expected a word and 3 numbers"),
        ("gato 1 2 3\ncão 1 nan 3\n", "vectors.txt:2: expected a word and 3 numbers"),
        ("gato 0,5 0,1\n", "vectors.txt:1: expected a word and 2 numbers"),
        ("gato 1 2 3\ncão\n", "vectors.txt:2: expected a word and 3 numbers"),
        ("<!DOCTYPE html>\n<title>404</title>\n", "this is HTML"),
        ("", "holds 0 vectors"),
    ],
)
def test_a_bad_file_is_refused(tmp_path, text, message):
    with pytest.raises(UserError, match=message):
        load_vectors(str(write(tmp_path / "vectors.txt", text)))


@pytest.mark.parametrize("others", [[], ["README.txt", "model.bin", "meta.json"]])
def test_a_zip_as_vectors_are_published(tmp_path, others):
    with zipfile.ZipFile(tmp_path / "v.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        for name in others:
            archive.writestr(name, "other")
        archive.writestr("model.txt", "\n".join(LINES))
    assert read_text_vectors(str(tmp_path / "v.zip"))[0] == ["gato", "Braga", "1984"]


@pytest.mark.parametrize("rest", ["", "d", "d 1", "d 1 0.2"])
def test_a_file_cut_by_head_gives_its_whole_lines(tmp_path, rest):
    path = write(tmp_path / "v", f"2000000 2\na 1 0\nc 3 4\n{rest}")
    done = run_here("vectors", "neighbours", path, "c")
    assert (done.returncode, done.stdout) == (0, "c\ta\t0.600\n")
    assert "first 2 of 2,000,000" in done.stderr


def test_the_first_vectors_on_request(tmp_path):
    path = write(tmp_path / "v", "4 2\na 1 0\nc 3 4\nb 0 2\nnot read\n")
    done = run_here("vectors", "neighbours", "--max-vectors=2", path, "c")
    assert (done.stdout, done.stderr) == ("c\ta\t0.600\n", "")
    corpus, model = write(tmp_path / "train", "a X\nc Y\n\n" * 20), tmp_path / "model.ptnlp"
    options = ["--train", corpus, "--vectors", path, "-o", model, "--set=training.epochs=1"]
    assert run_here("train", *TINY, *options, "--max-vectors=2").returncode == 0
    assert (load_vectors(str(model)).find(["a", "c", "b"]) >= 0).tolist() == [True, True, False]


def test_words_with_combining_accents_are_found(tmp_path):
    assert load_vectors(str(write(tmp_path / "v", "pa\u0303o 1 2\n"))).find(["pão"]) == [0]


def test_memory_is_about_that_of_the_table(tmp_path):
    n_words, width = 20_000, 300
    path = write(tmp_path / "v", "".join(f"w{n}{' 1' * width}\n" for n in range(n_words)))
    tracemalloc.start()
    load_vectors(str(path))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 1.5 * n_words * width

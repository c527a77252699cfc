"""ptnlp-vectors, and several vector files in one table."""

import gzip
import random

import pytest
from commands import failure, output
from training_runs import write

from ptnlp.files.errors import UserError
from ptnlp.training.word_vectors.vector_file import load_vectors

ANIMALS, COLOURS = ["gato", "cão", "rato", "boi"], ["azul", "verde", "preto", "roxo"]


def test_words_of_a_kind_become_neighbours(tmp_path):
    pick, path = random.Random(0).choice, tmp_path / "words.vec.gz"
    text = "".join(
        f"O {pick(ANIMALS)} comeu tudo e ficou muito {pick(COLOURS)} ontem.\n" for _ in range(500)
    )
    output(
        "vectors",
        "train",
        "-o",
        path,
        "--set=width=12",
        "--set=training.epochs=6",
        stdin=text + "Raro.",
    )
    header, *lines = gzip.decompress(path.read_bytes()).decode().splitlines()
    assert (header, len(lines), lines[0].split()[0]) == ("16 12", 16, ".")
    rows = [
        x.split("\t")
        for x in output("vectors", "neighbours", "-n3", path, "Gato", "azul").splitlines()
    ]
    assert {row[1] for row in rows[:3]} == set(ANIMALS[1:])
    assert {row[1] for row in rows[3:]} == set(COLOURS[1:])


def test_cosines_and_an_unknown_word(tmp_path):
    path = write(tmp_path / "v", "a 1 0\nb 0 2\nc 3 4\n")
    assert output("vectors", "neighbours", path, "c") == "c\tb\t0.800\nc\ta\t0.600\n"
    assert "no vector for 'z'" in failure("vectors", "neighbours", path, "a", "z")


def test_a_file_of_text_is_never_overwritten(tmp_path):
    path = write(tmp_path / "text", "1 2\nfeijão com arroz\n")
    assert "exists" in failure("vectors", "train", "-o", path, stdin="Sim.")
    assert path.read_text() == "1 2\nfeijão com arroz\n"


def test_a_word_of_two_languages_takes_the_vector_where_it_is_commoner(tmp_path):
    first, second = (
        write(tmp_path / "es", "el 1 0\nson 1 0\na 1 0\n"),
        write(tmp_path / "en", "a 0 1\nthe 0 1\nson 0 1\n"),
    )
    described = load_vectors(str(first), str(second)).describe(["el", "son", "a", "the"])
    assert described[:, :2].argmax(axis=1).tolist() == [0, 0, 1, 1]
    with pytest.raises(UserError, match="has 3 numbers a word"):
        load_vectors(str(first), str(write(tmp_path / "fr", "le 1 2 3\n")))


def test_a_file_that_no_option_reaches_is_to_be_saved_again(tmp_path):
    (tmp_path / "v").write_bytes("pão 1 0\n".encode("cp1252"))
    assert "v:1: not utf-8 text; save it as UTF-8" in failure(
        "vectors", "neighbours", tmp_path / "v", "a"
    )

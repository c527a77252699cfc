"""A file named as output is no input, and has one writer at a time."""

import os
import shutil
import subprocess

import pytest
from commands import FIXTURES, command_line, failure
from toy_corpus import as_columns, sentences


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "train.conll").write_text(as_columns(sentences(20, seed=1)))


@pytest.mark.parametrize(
    "arguments",
    [
        ["train", "--output", "model", "--train"],
        ["charlm-embed", "--npy", "words.npy"],
        ["charlm-prepare", "--output", "shards"],
    ],
    ids=lambda arguments: arguments[0],
)
def test_a_second_run_with_the_same_output_is_refused(arguments):
    os.mkfifo("slow")
    with subprocess.Popen(command_line(*arguments, "slow")) as first, open("slow", "w"):
        assert "another run is writing this" in failure(*arguments, "train.conll")
        first.kill()


def test_a_killed_run_does_not_block_the_next_which_leaves_no_lock(tmp_path):
    os.mkfifo("slow")
    line = command_line("train", "--output", "model", "--train", "slow")
    with subprocess.Popen(line) as first, open("slow", "w"):
        first.kill()
    assert "absent: No such file" in failure("train", "--output", "model", "--train", "absent")
    assert sorted(os.listdir()) == ["slow", "train.conll"]


@pytest.mark.parametrize(
    "reading",
    ["--init-from=link", "--set=charlm.model=link", "--set=teacher={model='link', text='a'}"],
)
def test_training_does_not_replace_a_model_that_it_reads(tmp_path, reading):
    shutil.copy(original := FIXTURES / "format-1" / "entities.ptnlp", "model")
    os.symlink("model", "link")
    assert "is an input too" in failure("train", "--train=train.conll", "-o", "model", reading)
    assert (tmp_path / "model").read_bytes() == original.read_bytes()


def test_vectors_do_not_replace_their_text(tmp_path):
    (tmp_path / "a.vec").write_text("1 2\ncasa 0.1 0.2\n")
    assert "is an input too" in failure("vectors", "train", "-o", "a.vec", "a.vec")

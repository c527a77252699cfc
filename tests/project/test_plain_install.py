"""What works without the extra `train`, and what the rest says."""

import os
import tomllib
from pathlib import Path

import pytest
from commands import failure, output

PROJECT = tomllib.loads((Path(__file__).parents[2] / "pyproject.toml").read_text())["project"]


@pytest.fixture
def plain(tmp_path):
    """Options for a command, under which the extras' packages cannot be imported."""
    hidden = dict.fromkeys(["torch", "onnx", "transformers", "tokenizers"])
    (tmp_path / "sitecustomize.py").write_text(f"import sys; sys.modules.update({hidden})")
    return {"env": os.environ | {"PYTHONPATH": str(tmp_path)}, "cwd": tmp_path}


def test_the_plain_install_asks_for_no_torch():
    assert not [name for name in PROJECT["dependencies"] if name.startswith(("torch", "onnx>"))]


def test_the_bundled_models_run(plain):
    tokens = output("tokenize", stdin="A Ana deu um passeio.", **plain)
    tagged = output("tag", "-m", "pos", "-m", "ner-charlm", "-m", "vmwe", stdin=tokens, **plain)
    assert "NER=B-PESSOA" in tagged
    assert "1:LVC.full" in tagged


@pytest.mark.parametrize(
    "line",
    [
        "train --train a -o b",
        "charlm-train a -o b",
        "charlm-import a b -o c",
        "vectors train a -o b",
        "tag -m ner --device cuda",
        "charlm-embed --device cuda",
    ],
)
def test_a_command_that_needs_torch_says_what_to_install(plain, line):
    assert "needs torch; run pip install '.[train]'" in failure(*line.split(), **plain)

"""`make bench`, on a toy corpus folder and in the sections that need no peer."""

import gzip
import lzma
import subprocess
import sys
from pathlib import Path

import pytest

BENCH = Path(__file__).parents[2] / "recipes" / "bench"
NOVEL = "".join(f"A Joana leu {number} livros no Porto.\n\n" for number in range(100))
SOURCES = {
    "raw/machado.txt.xz": NOVEL * 2,
    "raw/parliament-pt.txt.xz": "Está aberta a sessão .\n",
    "lener-br/dev.conll.gz": "Lei B-LEGISLACAO\nrevogada O\n\nNego O\nprovimento O\n",
    "other-ud/dantestocks-dev.conllu.gz": "# sent_id = 1\n# text = #ACAO subiu\n1\t#ACAO\n",
}


def python(script, *arguments):
    command = [sys.executable, BENCH / script, *arguments]
    return subprocess.run(command, capture_output=True, text=True)


@pytest.fixture
def corpora(tmp_path):
    for name, text in SOURCES.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        codec = lzma if name.endswith(".xz") else gzip
        (tmp_path / name).write_bytes(codec.compress(text.encode()))
    return tmp_path


def test_the_text_has_each_paragraph_of_each_genre_once(corpora):
    assert not python("mixed_text.py", corpora, corpora / "mixed").returncode
    others = ["Está aberta a sessão .", "Lei revogada", "Nego provimento", "#ACAO subiu"]
    expected = [*filter(None, NOVEL.splitlines()), *others]
    assert sorted((corpora / "mixed").read_text(encoding="utf-8").splitlines()) == sorted(expected)


def test_chosen_sections_print_their_tables(corpora):
    done = python("run.py", corpora, "two_models", "--scale=0.001", "--rounds=2", "files")
    assert done.returncode == 0, done.stderr
    assert done.stdout.count("\n### ") == 2
    assert "| `pos` and `ner`, 300 words | " in done.stdout
    assert "| one stream of 600 words | 5 files |" in done.stdout


def test_a_failed_peer_gives_no_figure(corpora):
    done = python("run.py", corpora, "spacy", "--scale=0.001", "--spacy-python=/bin/false")
    assert done.returncode == 1
    assert "failed: " in done.stderr
    assert " MB" not in done.stdout

"""Cupt from raw text, by the rules of PARSEME's parseme_validate.py, which is not on PyPI.

That script checks the header and the codes, renames `source_sent_id` to `sent_id`, drops the last
column, and gives the rest to the UD validator at level 3.
"""

import re
import subprocess

import conllu
import pytest
from commands import BIN, output
from in_process import run_here

HEADER = "# global.columns = ID FORM LEMMA UPOS XPOS FEATS HEAD DEPREL DEPS MISC PARSEME:MWE"
CODE = r"\d+(?::(?:IRV|VID|MVC|LVC\.full|LVC\.cause))?"


@pytest.fixture(scope="module")
def tokens(tmp_path_factory):
    path = tmp_path_factory.mktemp("raw") / "a b.txt"
    path.write_text("Vou à casa do Rui. Ele tomou uma decisão e queixou-se.\n\nFim", "utf-8")
    return output("tokenize", path.name, cwd=path.parent)


def validate(cupt, cell):
    header, *lines = cupt.splitlines(keepends=True)
    assert header == f"{HEADER}\n"
    assert all(re.fullmatch(cell, x.split()[-1]) for x in lines if x[0].isdigit())
    assert not re.search(r"(?m)^# sent_id", cupt)
    plain = re.sub(r"(?m)^# source_sent_id = \S+ \S+ (\S+)$", r"# sent_id = \1", "".join(lines))
    plain = re.sub(r"(?m)^(\d.*)\t.*$", r"\1", plain)
    command = [BIN / "udvalidate", "--lang", "ud", "--level", "3"]
    done = subprocess.run(command, input=plain, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


def test_tagged_and_blind_cupt_are_valid(tokens):
    tagged = output("tag", "-m", "pos", "-m", "vmwe", stdin=tokens)
    assert "1:LVC.full" in tagged
    assert "# sent_id" not in tagged
    for given, cell in ((tagged, rf"\*|{CODE}(?:;{CODE})*"), (tokens, "_")):
        validate(output("convert", "--to", "cupt", "--placeholder-tree", stdin=given), cell)


def test_the_ids_come_back_in_conllu(tokens, tmp_path):
    (tmp_path / "a").write_text(tokens, "utf-8")
    (tmp_path / "b").write_text(run_here("convert", "--to=cupt", tmp_path / "a").stdout, "utf-8")
    back = conllu.parse(run_here("convert", "--to=conllu", tmp_path / "b").stdout)
    assert [s.metadata["sent_id"] for s in back] == [f"a_b.txt-{n}" for n in (1, 2, 3)]

"""Passages that the workers decode give the sentences, lines and errors of the usual reader."""

import random
import re

import pytest
from toy_corpus import as_conllu, sentences

from ptnlp.engine.files import map_files
from ptnlp.engine.passages import sentence_job
from ptnlp.files.errors import UserError
from ptnlp.formats.encoded_passages import EncodedPassage, read_encoded
from ptnlp.formats.reader import ReadOptions, read_sentences

CLEAN = as_conllu(sentences(60, seed=1), ()).encode()
ODD_LINES = [
    *(b"\n", b"\n\n\n", b" \n", "\xa0\n".encode(), b"\r\n", b"\r", b"\x1a\n\n", b"\xef\xbb\xbf"),
    *(b"# caf\xe9\n", b"# \0\n", b"1\tgato\n", b"# Y\n", "# “já”\n".encode()),
    b"\n# global.columns = ID FORM LEMMA UPOS XPOS FEATS HEAD DEPREL MISC DEPS\n",
    b"\n1\tVai\t_\t_\t_\t_\t0\troot\tY\tir.01\t_\n\n",
]


def described(given):
    return [(x.line, x.layout, x.render()) for x in given]


def until_error(results):
    found = []
    try:
        for result in results:
            found += result
    except UserError as error:
        return found, str(error)
    return found, None


def through_the_engine(path):
    job = sentence_job(list, described, ReadOptions(), 50, runs_in_torch=False)
    for file in map_files(job, [path], 1):
        for result in file:
            yield result.output
            if result.error:
                raise result.error


@pytest.mark.parametrize("odd", ODD_LINES)
def test_an_odd_line_anywhere(tmp_path, monkeypatch, odd):
    dice, path = random.Random(0), tmp_path / "a"
    starts = [found.end() for found in re.finditer(rb"\n\n", CLEAN)]
    for _ in range(4):
        monkeypatch.setattr("ptnlp.files.streams.CHUNK_BYTES", dice.randint(200, 900))
        at = dice.choice(starts[20:]) - dice.randint(0, 1)
        path.write_bytes(CLEAN[:at] + odd + CLEAN[at:])
        expected, error = until_error(described([x]) for x in read_sentences(str(path)))
        found, found_error = until_error(through_the_engine(str(path)))
        assert found_error == error
        # A chunk that cannot be decoded gives no sentence, and the chunks end in other places.
        n_compared = 15 if "not utf-8" in str(error) else None
        assert found[:n_compared] == expected[:n_compared]


def test_nearly_all_of_a_clean_file_stays_bytes(tmp_path, monkeypatch):
    monkeypatch.setattr("ptnlp.files.streams.CHUNK_BYTES", 1000)
    (tmp_path / "a").write_bytes(CLEAN)
    passages = list(read_encoded(str(tmp_path / "a"), ReadOptions()))
    assert [isinstance(x, EncodedPassage) for x in passages[2:]] == [True] * (len(passages) - 2)

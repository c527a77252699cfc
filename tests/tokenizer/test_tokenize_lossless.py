"""Any text is rebuilt, its offsets are right and its output is valid, however it arrives."""

import random
import re
import subprocess
import unicodedata

import pytest
from commands import BIN

from ptnlp.corpus.spacing import escape_spaces, rebuild_text, unescape_spaces, written_form
from ptnlp.formats.reader import read_sentences
from ptnlp.tokenizer import tokens
from ptnlp.tokenizer.stream import tokenize

PIECES = [
    *["casa", "O", "Depois", "Maria", "nos", "pelo", "do", "vê-la", "dir-se-ia", "mar", "Dr", "C"],
    *["etc", "1", "3º", "a@b.pt", "http://", "uma linha comprida de palavras sem ponto nenhum"],
    *[*".......,!?…\"'«»()[]—-:#_|\\=", "...", "👍", "🏽", "🇧", "\u212b", "\u1100", "\u1161"],
    *["\u0301", "\u0327", "\u0338", "\u00ad", "\u200d", "\ufe0f", "\ufffd", "\x1b", "\x85"],
    *[*" " * 30, *"\n\n\n\n\r\t\f\u00a0\u2000\u2028\u200b\ufeff", "\r\n"],
    *["Minis-\n", "deu-\r\n", "a\u00ad\n ", "x-\n-", "se", "e ", "-2 ", "[3]", "¹", "**", "ﬂ"],
]
MODES = [{}, {"sentence_per_line": True}, {"paragraph_per_line": True}, {"pretokenized": True}]


def random_texts(count):
    generator = random.Random(1)
    for _ in range(count):
        pieces = [*generator.choices(PIECES, k=generator.randrange(80)), "x"]
        generator.shuffle(pieces)
        yield "".join(pieces)


def rendered(chunks, **options):
    return "".join(sentence.render() for sentence in tokenize(chunks, **options))


def test_a_cache_that_overflows_changes_no_token_and_stays_bounded(monkeypatch):
    text = " ".join(random_texts(100))
    expected = rendered([text])
    monkeypatch.setattr(tokens, "CACHED_TYPES", 10)
    cache = tokens._TokensOfRun(pretokenized=False)
    monkeypatch.setitem(tokens._TOKENS_OF_RUN, False, cache)
    assert rendered([text]) == expected
    assert 0 < len(cache) <= 10


def normal(text):
    return unicodedata.normalize("NFC", re.sub(r"\r{1,3}\n|\r", "\n", text))


@pytest.mark.parametrize("mode", MODES)
def test_text_is_rebuilt_and_offsets_point_at_the_tokens(mode):
    for text in random_texts(500):
        sentences = list(tokenize([text], **mode))
        assert "".join(rebuild_text(sentences)) == normal(text)
        for row in (row for sentence in sentences for row in sentence.rows if row[9] != "_"):
            start, end = map(int, row[9].rpartition("TokenRange=")[2].split(":"))
            assert normal(text[start:end]) == written_form(row[1], row[9])


@pytest.mark.parametrize("mode", MODES)
def test_chunk_ends_change_nothing(mode):
    texts = list(random_texts(200))
    for text in [*texts, "".join(texts)]:
        assert rendered(iter(text), **mode) == rendered([text], **mode)


def test_output_passes_level_one_of_the_validator(tmp_path):
    path = tmp_path / "random.conllu"
    path.write_text("".join(rendered([text]) for text in random_texts(300)), encoding="utf-8")
    command = [BIN / "udvalidate", "--lang", "pt", "--level", "1", path]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


@pytest.mark.parametrize("unit", ["palavra ", "do ", "a,", "a.", "( ", "x" * 700, "a\u0301", "🇧"])
def test_endless_sentences_are_broken_without_loss(unit):
    text = unit * (1_200_000 // len(unit) if len(unit) > 100 else 5000)
    sentences = list(tokenize([text]))
    assert max(len(sentence.words) for sentence in sentences) <= 1000
    assert "".join(rebuild_text(sentences)) == normal(text)


def test_escapes():
    assert escape_spaces(" \t\n\u00a0") == r"\s\t\n\u00A0"
    assert unescape_spaces(r"\s\t\n\u00a0\r\p\\s") == " \t\n\u00a0\r|\\s"


def row(number, form, misc="_"):
    return "\t".join([number, form, *"_" * 7, misc]) + "\n"


TREEBANK = "\n".join(
    [
        "# newdoc\n" + row("1", "Título"),
        row("1-2", "Do", "SpaceAfter=No") + row("1", "De") + row("2", "o") + row("3", "."),
        row("1", "Sim") + row("1.1", "é") + row("2", "!"),
        "# newpar\n" + row("1", "Fim."),
    ]
)


@pytest.mark.parametrize(
    ("annotated", "text"),
    [
        (TREEBANK, "Título\nDo. Sim !\n\nFim.\n"),
        ("1\tOlá\tnsp\t_\n2\t!\t_\t_\n\n1\tSim\t_\t_\n", "Olá!\nSim\n"),
        ("Ana B-PER\nsaiu O\n. O\n\nSim O\n", "Ana saiu .\nSim\n"),
    ],
)
def test_text_of_files_that_do_not_state_their_spaces(tmp_path, annotated, text):
    path = tmp_path / "annotated"
    path.write_text(annotated, encoding="utf-8")
    assert "".join(rebuild_text(read_sentences(str(path)))) == text

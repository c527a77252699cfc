"""ptnlp-tokenize gives the same bytes for any --jobs."""

import io
import json
import os
import random
import select
import subprocess
import textwrap

import pytest
from commands import command_line, output, run

from ptnlp.engine import texts
from ptnlp.engine.cores import count_tokenizers
from ptnlp.engine.files import map_files
from ptnlp.tokenizer.stream import TextName, Tokenizer, TokenizerOptions, tokenize

SENTENCES = [
    *("O Dr. J. Matos deu-lhe a chave do carro.", "— Vens? — perguntou ela.", "Chuva no Norte"),
    *("Custou aprox. 40 euros, pelo que ele nos viu nos jardins do Minis-\ntério.", "Ficou..."),
    *("Benfica vence o Porto por dois golos no Estádio da Luz", "Que dia lindo 😊", "-2 ovos"),
    *("Concei\ufffd\ufffdo tomou vitamina C.", "ac\u0327a\u0303o", 'Disse: "Chega."'),
]


def mixed_text(seed, n_characters):
    """Stretches of wrapped prose, long lines and short ones, which the rules remember."""
    dice, text = random.Random(seed), ""
    while len(text) < n_characters:
        gap = dice.choice([" ", " ", "\n", "\r\n", "\n\n"])
        part = gap.join(dice.choices(SENTENCES, k=dice.choice([1, 5, 40, 150])))
        text += textwrap.fill(part, 72) if dice.random() < 0.3 else part
        text += dice.choice(["\n", "\n\n", "\n\n\n ", "\n\f\n"])
    return text


def in_pieces(text, options):
    chunks = [text[start : start + 1013] for start in range(0, len(text), 1013)]
    job = texts.text_job(lambda _: [(TextName("a"), chunks)], options, is_shared=True)
    stream = io.BytesIO()
    for outcomes in map_files(job, ["a"], 1):
        texts.write_outcomes(outcomes, options, stream)
    return stream.getvalue().decode()


@pytest.mark.parametrize("mode", [None, "sentence_per_line", "paragraph_per_line", "pretokenized"])
@pytest.mark.parametrize("lead_in", [40, 2500])
def test_pieces_add_up_to_the_whole(monkeypatch, mode, lead_in):
    monkeypatch.setattr(texts, "PIECE_CHARACTERS", 5000)
    monkeypatch.setattr(texts, "LEAD_IN", lead_in)
    options = {mode: True} if mode else {}
    text = mixed_text(f"{mode}{lead_in}", 60_000)
    whole = "".join(sentence.render() for sentence in tokenize(text, name="a", **options))
    assert in_pieces(text, TokenizerOptions(**options)) == whole


def test_the_parent_redoes_little_of_ordinary_text(monkeypatch):
    monkeypatch.setattr(texts, "PIECE_CHARACTERS", 10_000)
    dice, fed, feed = random.Random(0), [], Tokenizer.feed
    text = "\n".join(" ".join(dice.choices(SENTENCES, k=8)) for _ in range(200))
    monkeypatch.setattr(Tokenizer, "feed", lambda self, x: fed.append(len(x)) or feed(self, x))
    in_pieces(text, TokenizerOptions())
    assert sum(fed) <= len(text) + (len(text) // 10_000 + 1) * texts.LEAD_IN


def test_a_long_file_records_and_bad_files_through_processes(tmp_path):
    long = mixed_text(0, 20_000) * 15
    records = [{"id": n, "text": text} for n, text in enumerate([*SENTENCES, long[:270_000], ""])]
    (tmp_path / "a.txt").write_bytes(long.encode())
    (tmp_path / "b.jsonl").write_text("\n".join(map(json.dumps, records)) + "\n{")
    (tmp_path / "c.txt").write_text("Sim. Não. Talvez" + " " * 400_000)
    (tmp_path / "d.txt").write_bytes(long[:70_000].encode() + b"\xff")
    (tmp_path / "e.txt").write_text("Fim.")
    alone, shared = (run("tokenize", ".", "-j", n, cwd=tmp_path) for n in (1, 3))
    assert (shared.stdout == alone.stdout, shared.stderr) == (True, alone.stderr)
    assert [line.split(":")[1] for line in alone.stderr.splitlines()] == [
        *(" ./b.jsonl", " ./c.txt", " ./d.txt")
    ]
    assert alone.stdout.endswith(output("tokenize", "./e.txt", cwd=tmp_path))


@pytest.mark.parametrize(("n_cores", "alone", "piped"), [(1, 1, 1), (4, 4, 1), (24, 8, 6)])
def test_in_a_pipe_it_leaves_most_cores_to_the_tagger(monkeypatch, n_cores, alone, piped):
    monkeypatch.setattr("ptnlp.engine.cores.count_cores", lambda: n_cores)
    assert (count_tokenizers(is_piped=False), count_tokenizers(is_piped=True)) == (alone, piped)


@pytest.mark.parametrize(
    ("option", "first", "second"),
    [
        ("--jsonl", b'{"text": "Um."}\n{"text": "Do', b'is."}\n'),
        ("--csv", b'id;text\n1;Um.\n2;"Do', b'is."\n'),
        ("--csv", b'id;text\n1;Um.\n2;"\n', b'Dois."\n'),
        ("--sentence-per-line", b"Um.\n", b"Dois.\n"),
    ],
)
def test_a_slow_producer_is_answered_before_it_goes_on(option, first, second):
    line = command_line("tokenize", "-j2", option)
    with subprocess.Popen(line, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        os.write(process.stdin.fileno(), first)
        assert select.select([process.stdout], [], [], 30)[0]
        assert b"# text = Um.\n" in os.read(process.stdout.fileno(), 1000)
        assert b"# text = Dois.\n" in process.communicate(second)[0]

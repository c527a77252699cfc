"""The Python API, against the commands and the conllu library."""

import itertools
import json
import os
import pickle
import subprocess
import sys

import conllu
import pytest
from commands import FIXTURES, output

import ptnlp

TEXT = "A Joana mora no Porto.\r\n\r\nTomou uma decisa\u0303o em Viana do Castelo."
GOLD = "-DOCSTART- O\n\nA O\nJoana B-X\nmora O\nno O\nPorto B-LOCAL\n. O\n\n"


@pytest.fixture(scope="module")
def ner():
    return ptnlp.load("ner")


def rendered(sentences):
    return "".join(sentence.render() for sentence in sentences)


def test_the_results_are_those_of_the_commands(tmp_path):
    tokens = output("tokenize", stdin=TEXT)
    tagged = output("tag", "-m", "pos", "-m", "ner", "-m", "vmwe", "--confidence", stdin=tokens)
    assert rendered(ptnlp.tokenize(TEXT)) == tokens
    sentences = ptnlp.load("pos", "ner", "vmwe", confidence=True)(TEXT)
    ptnlp.write(sentences, tmp_path / "out")
    assert (tmp_path / "out").read_text() == tagged
    rows = map(json.loads, output("spans", "--json", stdin=tagged).splitlines())
    found = ptnlp.spans(sentences)
    assert [(x.start, x.label, x.confidence) for x in found] == [
        (row["start"], row["class"], row["confidence"]) for row in rows
    ]
    assert TEXT[found[-1].start : found[-1].end] == "Viana do Castelo"
    assert [x.context for x in ptnlp.spans(sentences, classes="lvc", context=0)] == [
        "[Tomou] uma [decisão] …"
    ]
    assert ptnlp.spans(sentences, min_confidence=1) == [x for x in found if x.confidence == 1]


@pytest.mark.parametrize("option", ["sentence_per_line", "paragraph_per_line", "pretokenized"])
def test_the_tokenizers_options(option):
    text, flag = "Vi o mar. Estava\nfrio.", f"--{option.replace('_', '-')}"
    assert rendered(ptnlp.tokenize(text, **{option: True})) == output("tokenize", flag, stdin=text)


def test_many_texts_each_get_their_own_result(ner):
    texts = ["", TEXT, " ", "", ptnlp.tokenize("Fui a Braga.", name="b"), "\ud83d Faro", ""]
    assert list(map(rendered, ner.pipe(texts))) == [rendered(ner(text)) for text in texts]
    assert ptnlp.spans(ner(texts[4]))[0].document == "b"
    assert list(ner.pipe([])) == []


def test_texts_are_taken_lazily():
    numbers = itertools.count()
    results = ptnlp.load("ner", threads=1).pipe(f"Sala {n}, por favor." for n in numbers)
    firsts = [result[0].forms()[1] for result in itertools.islice(results, 3)]
    assert firsts == ["0", "1", "2"]
    assert next(numbers) < 10_000


@pytest.mark.parametrize("models", [["ner"], ["pos", "ner"], ["ner", "pos"]])
@pytest.mark.parametrize("confidence", [False, True])
def test_tagging_gold_leaves_it_gold(tmp_path, models, confidence):
    (tmp_path / "gold").write_text(GOLD)
    gold = list(ptnlp.read(tmp_path / "gold"))
    tagged = ptnlp.load(*models, confidence=confidence)(gold)
    assert rendered(gold) == GOLD
    assert [span.label for span in ptnlp.spans(tagged)] == ["PESSOA", "LOCAL"]
    assert ptnlp.score(gold, tagged).as_data()["spans"]["overall"]["f1"] == 50


@pytest.mark.parametrize("name", ["out", "out.gz", "out.xz", "out.bz2"])
def test_files_are_scored_as_by_the_command(tmp_path, ner, name):
    (path := tmp_path / "gold").write_text(GOLD, encoding="utf-16")
    gold = ptnlp.read(path, encoding="utf-16", format="columns", columns=["form", "tag"])
    ptnlp.write(ner.stream(gold), system := tmp_path / name)
    ptnlp.write(gold, path)
    (labels := tmp_path / "map").write_text("X PESSOA\n")
    options = ("--strict", "--map", labels, "--train", path, "--compare", path, "--json")
    report = ptnlp.score(path, system, strict=True, label_map=labels, train=path, compare=path)
    assert report.as_data() == json.loads(output("score", *options, path, system))


def test_a_failed_write_leaves_the_old_file(tmp_path):
    (path := tmp_path / "out").write_text("old")
    with pytest.raises(ptnlp.Error):
        ptnlp.write([*ptnlp.tokenize(TEXT), None], path)
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]


def test_to_and_from_the_conllu_library(tmp_path):
    for sentences in (ptnlp.tokenize(TEXT, name="a"), ptnlp.load("pos", "vmwe")(TEXT)):
        ptnlp.write(sentences, tmp_path / "out")
        theirs = conllu.parse((tmp_path / "out").read_text())
        assert ptnlp.to_conllu(sentences) == theirs
        assert rendered(ptnlp.from_conllu(theirs)) == rendered(sentences)
    (tmp_path / "gold").write_text(GOLD)
    assert ptnlp.to_conllu(ptnlp.read(tmp_path / "gold"))[0][1]["misc"] == {"NER": "B-X"}
    bare = conllu.TokenList([{"form": "Olá"}, {"form": "!"}])
    assert ptnlp.from_conllu(bare)[0].values("ID") == ["1", "2"]


def test_a_pickled_model_is_loaded_once_from_anywhere(tmp_path, monkeypatch):
    monkeypatch.chdir(FIXTURES / "format-1")
    model = ptnlp.load("entities.ptnlp", output_fields=["Mine"])
    data = pickle.dumps(model)
    monkeypatch.chdir(tmp_path)
    assert len(data) < 1000
    assert pickle.loads(data) is pickle.loads(data)
    tagged = pickle.loads(pickle.dumps(pickle.loads(data)(TEXT)))
    assert rendered(tagged) == rendered(model(TEXT))
    assert ptnlp.spans(tagged, field="Mine") == ptnlp.spans(model(TEXT), field="Mine")


MISTAKES = {
    "no such model": lambda ner: ptnlp.load("nre"),
    "device is one of": lambda ner: ptnlp.load("ner", device="gpu"),
    "for each model": lambda ner: ptnlp.load("ner", output_fields=["A", "B"]),
    "1 or more": lambda ner: ptnlp.load("ner", threads=0),
    "pipe takes many": lambda ner: ner(["um", "dois"]),
    "call the model itself": lambda ner: list(ner.pipe("um")),
    "<text 2>: .* found float": lambda ner: list(ner.pipe(["um", 1.5])),
    "not bytes": lambda ner: ptnlp.tokenize(b"um"),
    "excludes": lambda ner: ptnlp.tokenize("", paragraph_per_line=True, pretokenized=True),
    "one text at a time": lambda ner: ptnlp.spans(ner.pipe(["um"])),
    "from_conllu": lambda ner: ner(ptnlp.to_conllu(ner("um"))),
    "no entities": lambda ner: ptnlp.spans(ptnlp.tokenize("um")),
    "from 0 to 1": lambda ner: ptnlp.spans([], min_confidence=90),
    "No such file": lambda ner: list(ptnlp.read("missing")),
    "missing/out: No such file": lambda ner: ptnlp.write([], "missing/out"),
    "unknown encoding": lambda ner: ptnlp.read("a", encoding="utf-9"),
    "format is one of": lambda ner: ptnlp.read("a", format="csv"),
    "one column FORM": lambda ner: ptnlp.read("a", columns=["TAG"]),
    "task is one of": lambda ner: ptnlp.score([], [], task="ner"),
    "no words": lambda ner: ptnlp.score([], []),
    "texts differ": lambda ner: ptnlp.score(ner("um"), ner("dois")),
    "line break": lambda ner: ptnlp.from_conllu(conllu.TokenList([{"form": "a\nb"}])),
    "expected the ID 1": lambda ner: ptnlp.from_conllu(conllu.TokenList([{"id": 2, "form": "a"}])),
}


@pytest.mark.parametrize("message", MISTAKES)
def test_every_mistake_is_the_one_exception(ner, message):
    with pytest.raises(ptnlp.Error, match=message):
        MISTAKES[message](ner)


def test_the_process_is_left_as_it_was():
    script = """
import gc, os, signal, sys, threading, ptnlp
def state():
    signals = [signal.getsignal(number) for number in (signal.SIGPIPE, signal.SIGINT)]
    environment = os.environ | {"ORT_DISABLE_TELEMETRY": "1"}
    collector = gc.get_threshold(), gc.get_freeze_count()
    return signals, environment, collector, sys.getswitchinterval(), threading.active_count()
before = state()
os.register_at_fork(before=lambda: print("forked"))
tagged = ptnlp.load("ner")("A Joana mora no Porto. " * 2500)
ptnlp.score(tagged, tagged)
assert state() == before
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True)
    assert (done.returncode, done.stdout, done.stderr) == (0, b"", b"")


def test_write_keeps_a_link_a_pipe_and_permissions(tmp_path):
    sentences = ptnlp.tokenize("Sim.")
    private, link, pipe = (tmp_path / name for name in ("private", "link", "pipe"))
    private.touch(0o600)
    link.symlink_to(private)
    ptnlp.write(sentences, link)
    assert (private.read_text(), private.stat().st_mode & 0o777) == (rendered(sentences), 0o600)
    os.mkfifo(pipe)
    with open(os.open(pipe, os.O_RDONLY | os.O_NONBLOCK)) as reader:
        ptnlp.write(sentences, pipe)
        assert reader.read() == rendered(sentences)


def test_writes_to_long_names_that_begin_alike_do_not_mix(tmp_path):
    outer, inner = (tmp_path / f"{'x' * 60}{number}" for number in (1, 2))

    def sentences():
        ptnlp.write(ptnlp.tokenize("Não."), inner)
        yield from ptnlp.tokenize("Sim.")

    ptnlp.write(sentences(), outer)
    assert [next(iter(ptnlp.read(path))).forms()[0] for path in (outer, inner)] == ["Sim", "Não"]


def test_classes_are_listed_as_in_the_command(ner):
    sentences = ner("A Joana mora no Porto.")
    assert [s.text for s in ptnlp.spans(sentences, classes="pessoa, local")] == ["Joana", "Porto"]


def test_a_wrong_path_is_our_error(tmp_path):
    with pytest.raises(ptnlp.Error, match="one name or path, not list"):
        ptnlp.load(["pos", "ner"])
    with pytest.raises(ptnlp.Error, match="directory"):
        ptnlp.score([], [], label_map=tmp_path)

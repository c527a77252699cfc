"""ptnlp-view"""

import json
import os
import random
import re
from collections import Counter
from html.parser import HTMLParser

import pytest
from commands import command_line, failure, on_terminal, output, run
from marked_text import DECISION, columns, cupt, with_tags

COLOURS = re.compile(r"\x1b\[[0-9;]*m")
GOLD = columns("Rui/B-PER Sá/I-PER viu Faro/B-LOC e a TAP/B-ORG", "Ana/B-PER saiu")
SYSTEM = columns("Rui/B-PER Sá viu Faro/B-ORG e a TAP/B-ORG", "Ana/B-PER saiu")


class Page(HTMLParser):
    """Checks that elements nest, and keeps each with its attributes and text."""

    def __init__(self, text):
        super().__init__()
        self.elements, self._open = [], []
        self.feed(text)
        assert not self._open

    def handle_starttag(self, tag, attributes):
        self.elements.append({"tag": tag, "text": "", **dict(attributes)})
        if tag not in ("meta", "input"):
            self._open.append(self.elements[-1])

    def handle_endtag(self, tag):
        assert self._open.pop()["tag"] == tag

    def handle_data(self, data):
        for element in self._open:
            element["text"] += data

    def all(self, tag, key="text"):
        return [element[key].strip() for element in self.elements if element["tag"] == tag]


@pytest.fixture
def gold(tmp_path):
    (tmp_path / "gold").write_text(GOLD)
    return tmp_path / "gold"


def on_a_terminal(*arguments, **variables):
    environment = os.environ | {"TERM": "xterm", "NO_COLOR": ""} | variables
    command = command_line("view", *arguments)
    return on_terminal("stdout", command, input=GOLD.encode(), env=environment)[1]


def test_brackets_say_all_that_colour_does():
    plain = output("view", stdin=cupt(DECISION))
    assert plain == (
        "[Ana]PESSOA(0.93) [[tomou]LVC.cause#2]LVC.full#1 uma [decisão]LVC.full#1(0.80) "
        "e [medidas]LVC.cause#2(0.40).\n"
    )
    coloured = output("view", "--colour", "always", stdin=cupt(DECISION))
    assert coloured != plain == COLOURS.sub("", coloured)


def test_colour_is_for_terminals_that_want_it():
    assert "\x1b[" in on_a_terminal()
    assert "\x1b" not in on_a_terminal(NO_COLOR="1") + on_a_terminal("--color", "never")


def test_choosing_spans():
    text = cupt(DECISION)
    expected = "Ana [tomou]LVC.full#1 uma [decisão]LVC.full#1(0.80) e medidas.\n"
    assert output("view", "-c", "lvc", "--min-confidence", "0.5", stdin=text) == expected
    assert output("view", "--field", "ner", stdin=text).count("[") == 1


def test_text_and_labels_drive_neither_terminal_nor_browser(tmp_path):
    nasty = "<script>\"'&\x1b]0;x\x07\x9b\u202e</style>"
    visible = "<script>\"'&\\x1b]0;x\\x07\\x9b\\u202e</style>"
    text = cupt([f"{nasty} _ NER=B-{nasty} *"]).replace("s1", f"{nasty}\n# newdoc id = {nasty}")
    (tmp_path / "gold").write_text(text.replace("NER=B-", "NER=B-X"))
    for arguments in ([], ["--gold", tmp_path / "gold"]):
        done = run("view", "--colour", "always", "-c", f"x,{nasty}", *arguments, stdin=text)
        assert COLOURS.sub("", done.stdout + done.stderr).replace("\n", "").isprintable()
        assert visible in done.stdout
        source = output("view", "--html", *arguments, stdin=text)
        page = Page(source)
        assert "<script" not in source
        assert page.all("p") == page.all("h2") == page.all("title") == [visible]
        assert page.all("small", "data-label")[0].startswith(visible.replace("\\u202e", ""))


def test_the_page_has_a_legend_and_joins_gaps():
    source = output("view", "--html", "-c", "pessoa,lvc.full", stdin=cupt(DECISION, DECISION))
    page = Page(source)
    assert page.all("p") == ["Ana tomou uma decisão e medidas."] * 2
    assert page.all("mark")[:3] == ["Ana", "tomou", "decisão"]
    assert page.all("span") == ["uma"] * 2
    assert page.all("mark", "title")[0] == "PESSOA, confidence 0.93"
    assert page.all("label") == ["PESSOA 2", "LVC.full 2"]
    assert not re.search(r"https?:|src=|href=|url\(|@import", source)


def test_spans_that_cross_keep_their_words():
    rng = random.Random(5)
    sentences, expected = [], Counter()
    for _ in range(200):
        codes = [[] for _ in range(8)]
        for number in range(1, 5):
            positions = sorted(rng.sample(range(8), rng.randint(1, 4)))
            expected.update((f"K{number}", f"w{position}") for position in positions)
            for position in positions:
                codes[position].append(f"{number}:K{number}")
        sentences.append([f"w{i} _ _ {';'.join(own) or '*'}" for i, own in enumerate(codes)])
    page = Page(output("view", "--html", stdin=cupt(*sentences)))
    marks = zip(page.all("mark", "title"), page.all("mark"), strict=True)
    assert Counter((label, word) for label, text in marks for word in text.split()) == expected
    assert set(page.all("p")) == {"w0 w1 w2 w3 w4 w5 w6 w7"}
    assert len(page.all("small")) == 800


def test_errors_against_gold(gold):
    done = run("view", "--gold", "gold", "--only-errors", stdin=SYSTEM, cwd=gold.parent)
    assert done.stdout == (
        "== gold ==\n"
        "{[Rui]PER Sá}PER viu [Faro]ORG e a [TAP]ORG\n"
        "    spurious    PER: Rui (line-1)\n"
        "    missed      PER: Rui Sá (line-1)\n"
        "    mislabelled ORG instead of LOC: Faro (line-1)\n"
    )
    assert done.stderr == "ptnlp-view: 2 correct, 1 missed, 1 spurious, 1 mislabelled\n"
    assert "0 spurious, 1 mis" in run("view", "--gold", gold, "-c", "loc", stdin=SYSTEM).stderr


def test_errors_on_the_page(gold):
    page = Page(output("view", "--gold", gold, "--html", stdin=SYSTEM))
    assert page.all("small", "data-label") == [
        "spurious PER",
        "missed PER",
        "ORG → LOC",
        "ORG",
        "PER",
    ]
    assert [p.get("class") for p in page.elements if p["tag"] == "p"] == ["faulty", None]
    short = Page(output("view", "--gold", gold, "--html", "--only-errors", stdin=SYSTEM))
    assert short.all("p") == page.all("p")[:1]
    assert short.all("label")[:4] == ["correct 2", "missed 1", "spurious 1", "mislabelled 1"]


def test_the_verdicts_add_up_to_the_score_across_tokenisations(tmp_path):
    rng = random.Random(8)
    tags = ["O", "O", "B-A", "I-A", "B-B"]
    lines = [" ".join(rng.choices(["Rui", "do", "mar", "na", "."], k=6)) for _ in range(150)]
    tagged = (" ".join(f"{w}/{rng.choice(tags)}" for w in line.split()) for line in lines)
    (tmp_path / "gold").write_text(columns(*(line.replace("/O", "") for line in tagged)))
    system = with_tags(output("tokenize", stdin=" ".join(lines)), lambda _: rng.choice(tags))
    totals = run("view", "--gold", tmp_path / "gold", stdin=system).stderr
    correct, missed, spurious, mislabelled = map(int, re.findall(r"\d+", totals))
    report = output("score", "--json", tmp_path / "gold", stdin=system)
    counts = [
        int(re.search(rf'"{key}": (\d+)', report)[1]) for key in ("gold", "system", "correct")
    ]
    assert json.loads(report)["task"] == "spans"
    assert counts == [correct + missed + mislabelled, correct + spurious + mislabelled, correct]
    assert min(correct, missed, spurious, mislabelled) > 0


def test_only_what_gold_annotates_is_compared(tmp_path):
    (tmp_path / "gold").write_text(cupt(DECISION).replace("NER=", "Other="))
    system = cupt(DECISION).replace("LVC.cause", "VID")
    done = run("view", "--gold", tmp_path / "gold", stdin=system)
    assert "VID instead of LVC.cause: tomou … medidas (s1)" in done.stdout
    assert "1 correct, 0 missed, 0 spurious, 1 mislabelled" in done.stderr


def test_gold_in_another_column_or_encoding(tmp_path):
    both = tmp_path / "both"
    both.write_bytes("Sé B-LOC B-ORG\nleu O O\n".encode("cp1252"))
    arguments = "--gold", both, "--gold-field", "2", "--encoding", "cp1252"
    assert "ORG instead of LOC: Sé" in output("view", *arguments, both)
    shown = output("view", *arguments, "--system-encoding", "utf-8", stdin=columns("Sé/B-X leu"))
    assert "X instead of LOC: Sé" in shown


def test_mistakes(gold):
    assert "ptnlp-tag" in failure("view", stdin="Rui\nSá\n")
    assert "ptnlp-tag" in failure("view", "--gold", gold, stdin="Rui\nSá\n")
    assert "texts differ" in failure("view", "--gold", gold, stdin=columns("Eva/B-PER"))
    assert "texts differ" in failure("view", "--gold", gold)
    assert "--gold-field" in failure("view", "--gold", "-", gold, stdin="Rui\nSá\n")
    assert "--gold" in failure("view", "--only-errors", status=2)
    assert "one file" in failure("view", "--gold", gold, gold, gold, status=2)
    assert "stdin" in failure("view", "--gold", "-", status=2)
    assert output("view", "--html") == ""


def test_several_files_give_one_page_or_one_each(tmp_path):
    for name in "ab":
        (tmp_path / f"{name}.conll").write_text(GOLD)
    page = Page(output("view", "--html", "a.conll", "b.conll", cwd=tmp_path))
    assert (page.all("h2"), page.all("label")[0]) == (["a.conll", "b.conll"], "PER 4")
    output("view", "--html", "--output-dir", "out", "a.conll", "b.conll", cwd=tmp_path)
    assert Page((tmp_path / "out" / "b.html").read_text()).all("label")[0] == "PER 2"

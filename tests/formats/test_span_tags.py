"""Labels as people and other tools type them give every command the clean file's result."""

import json
import unicodedata

import pytest
from in_process import run_here

from ptnlp.corpus.labels import ClassNames
from ptnlp.formats.reader import ReadOptions, parse_text
from ptnlp.training.config import CorpusConfig
from ptnlp.training.data.corpus import load_corpus

WORDS = "Rui Sá viu a Ana na Sé Nova e no Inep".split()
TAGS = "B-PESSOA I-PESSOA O O B-PESSOA O B-ORGANIZAÇÃO I-ORGANIZAÇÃO O O B-ORGANIZAÇÃO".split()
TYPINGS = {
    "lower case": lambda tag, i: tag.lower(),
    "small prefix": lambda tag, i: tag[0].lower() + tag[1:],
    "underscore": lambda tag, i: tag.replace("-", "_"),
    "en dash": lambda tag, i: tag.replace("-", "\u2013"),
    "spaced": lambda tag, i: tag.replace("-", " - "),
    "zero": lambda tag, i: "0" if tag == "O" else tag,
    "two cases": lambda tag, i: tag[:2] + tag[2:].lower() if i in (1, 4, 7) else tag,
    "decomposed": lambda tag, i: unicodedata.normalize("NFD", tag) if i % 2 else tag,
    "invisible": lambda tag, i: tag + "\u200b" * (i % 2),
    "padded": lambda tag, i: f" {tag}\xa0" if i % 2 else tag,
}


def columns(tags, words=WORDS):
    return "".join(f"{word}\t{tag}\n" for word, tag in zip(words, tags, strict=True)) + "\n"


def conllu(*rows):
    cells = (row.split(" ", 2) for row in rows)
    return (
        "".join("\t".join([id_, form, *"_" * 7, misc]) + "\n" for id_, form, misc in cells) + "\n"
    )


@pytest.fixture
def on(tmp_path):
    """Runs a command in which each argument with a line break stands for a file of that text."""

    def run(name, *arguments, status=0):
        given = list(arguments)
        for index, text in enumerate(given):
            if "\n" in text:
                given[index] = tmp_path / f"file{index}"
                given[index].write_text(text)
        done = run_here(name, *given)
        assert (done.returncode or 0) == status, done.stderr
        return done.stderr if status else done.stdout

    return run


def learned(text):
    config = CorpusConfig(train=["file"])
    corpus = load_corpus(
        config,
        lambda name: parse_text([text], name, ReadOptions()),
        {"vmwe_scheme": "bioes"},
        ClassNames(),
    )
    (target,) = corpus.targets
    return target.task.name, [corpus.gold(sentence, target) for sentence in corpus.train]


def entities(on, text):
    found = map(json.loads, on("spans", "--json", text).splitlines())
    return [(item["class"], item["text"]) for item in found]


@pytest.mark.parametrize("typing", TYPINGS.values(), ids=TYPINGS)
def test_span_tags_typed_in_other_ways(on, typing):
    clean, typed = columns(TAGS), columns([typing(tag, i) for i, tag in enumerate(TAGS)])
    perfect = on("score", "--strict", "--json", clean, clean)
    assert json.loads(perfect)["spans"]["overall"]["correct"] == 4
    assert on("score", "--strict", "--json", typed, clean) == perfect
    assert on("score", "--strict", "--json", clean, typed) == perfect
    assert on("view", "--gold", clean, typed) == on("view", "--gold", clean, clean)
    assert learned(typed) == learned(clean)
    for command in (
        ["spans"],
        ["view"],
        ["convert", "--to", "bioes"],
        ["convert", "--to", "conllu"],
        ["convert", "--to", "jsonl"],
        ["convert", "--map", "pessoa PER\n"],
    ):
        assert on(*command, typed) == on(*command, clean)


@pytest.mark.parametrize("faulty", ["PESSOA", "B-", "BPESSOA", "PESSOA-B"])
def test_every_command_names_a_faulty_tag(on, faulty):
    text = columns([*TAGS[:4], faulty, *TAGS[5:]])
    for command in (["score", text], ["spans"], ["view"], ["convert", "--to", "conllu"]):
        assert f":5: '{faulty}' is not a span tag" in on(*command, text, status=1)
    with pytest.raises(Exception, match=f":5: '{faulty}' is not a span tag"):
        learned(text)


def test_small_letters_that_mark_a_gap_are_not_typing(on):
    text = columns(["B-LVC", "o", "I-LVC"], ["tomou", "uma", "decisão"])
    assert ":2: 'o' marks a gap" in on("spans", text, status=1)


def test_plain_tags_keep_their_case_but_not_their_encoding(on):
    words = ["ai", "ui", "rua", "Rui"]
    gold = columns(["INTERJEIÇÃO", "INTERJEIÇÃO", "n", "N"], words)
    typed = columns(
        [unicodedata.normalize("NFD", "INTERJEIÇÃO"), "INTERJEIÇÃO\u200b", *"nN"], words
    )
    classes = json.loads(on("score", "--json", gold, typed))["tags"]["classes"]
    assert {tag: row["correct"] for tag, row in classes.items()} == {
        "INTERJEIÇÃO": 2,
        "n": 1,
        "N": 1,
    }
    assert learned(typed) == ("tags", [["INTERJEIÇÃO", "INTERJEIÇÃO", "n", "N"]])


@pytest.mark.parametrize(
    "first, second",
    [
        (" NER=B-PER", "SpaceAfter=No | NER=I-PER"),
        ("Ner=B-PER", "SpaceAfter=No|NER=I-PER"),
        ("NER = B-PER", "SpaceAfter=No |ne=I-PER "),
        ("NER=B-PER |Gloss=a b", "spaceafter=no|NER=I-PER"),
    ],
)
def test_misc_with_spaces_or_in_another_case(on, first, second):
    text = conllu(f"1 Rui {first}", f"2 Sá {second}", "3 . _")
    assert entities(on, text) == [("PER", "Rui Sá")]
    assert on("convert", "--to", "text", text) == "Rui Sá.\n"


def test_misc_parted_by_something_else_is_named(on):
    text = conllu("1 Vi NER=O", "2 Rui SpaceAfter=No;NER=B-PER")
    assert ":2: part the items of MISC with `|`" in on("spans", text, status=1)


STANZA = conllu(
    *("1 Banco start_char=0|end_char=5|ner=B-ORG", "2-3 do start_char=6|end_char=8|ner=I-ORG"),
    *("2 de _", "3 o _", "4 Brasil ner=E-ORG", "5-6 na ner=O", "5 em _", "6 a _"),
    *("7-8 Daqui ner=S-LOC", "7 De _", "8 aqui _", "9-10 Do ner=B-OBRA", "9 De _", "10 o _"),
    *("11-12 Disto ner=E-OBRA", "11 De _", "12 isto _"),
)


def test_stanza_tags_a_contraction_on_its_range_line(on):
    found = [("ORG", "Banco do Brasil"), ("LOC", "Daqui"), ("OBRA", "Do Disto")]
    assert entities(on, STANZA) == found
    gold = columns(
        ["B-ORG", *["I-ORG"] * 3, "O", "O", "B-LOC", "I-LOC", "B-OBRA", *["I-OBRA"] * 3],
        "Banco de o Brasil em a De aqui De o De isto".split(),
    )
    assert (
        json.loads(on("score", "--strict", "--json", gold, STANZA))["spans"]["overall"]["f1"] == 100
    )
    assert learned(STANZA) == learned(gold)
    rewritten = on("convert", "--to", "iob2", STANZA)
    assert entities(on, rewritten) == found and "=E-" not in rewritten and "NER" not in rewritten


def test_tagging_leaves_one_entity_key_on_each_word(on):
    tagged = on("tag", "--model", "ner", STANZA.replace("ner=E-ORG", "NE=E-ORG|Ner=O"))
    for row in (line.split("\t") for line in tagged.splitlines() if line):
        keys = [item.partition("=")[0] for item in row[9].split("|")]
        assert [key for key in keys if key.upper() in ("NER", "NE")] == ["NER"] * row[0].isdigit()
    assert "start_char=6|end_char=8\n" in tagged


@pytest.mark.parametrize("marker", ["-DOCSTART-", "-DOCSTART- O", "-DOCSTART- -X- -X- O"])
@pytest.mark.parametrize("options", [[], ["--confidence"]])
def test_docstart_is_as_wide_as_the_tagged_words_as_conlleval_demands(on, marker, options):
    text = f"{marker}\n\nRui B-PESSOA\nsaiu O\n\n{marker}\nAna B-PESSOA\n\n"
    rows = [line.split(" ") for line in on("tag", "-m", "ner", *options, text).splitlines() if line]
    assert [len(row) for row in rows] == [3 + len(options)] * 5
    assert rows[0] == rows[3] == ["-DOCSTART-", "O", "O", *"_" * len(options)]
    assert on("convert", "--to", "columns", "--field", "TAG", text).startswith("-DOCSTART-\tO\n")


@pytest.mark.parametrize("tags", [["B-\x1b[2JP\x9b", "O"], ["\x1b[2JN\x9b", "V"]])
def test_a_label_cannot_drive_the_terminal(on, tags):
    gold, system = columns(tags, ["Rui", "saiu"]), columns(tags[::-1], ["Rui", "saiu"])
    table = on("score", "--confusions", "5", gold, system)
    assert "\\x1b[2J" in table
    as_json = on("score", "--json", "--confusions", "5", gold, system)
    assert (table + as_json).replace("\n", "").isprintable()
    assert json.loads(as_json)["confusions"]

"""A damaged file gives a result or a one-line error, in every command that reads one."""

import random
import re

import pytest
from commands import FIXTURES
from in_process import run_here
from test_formats import CLEAN, CUPT_HEADER, table

TAGGED = CUPT_HEADER + table("""
    # newdoc id = a
    # source_sent_id = . . a1
    1 Rui Rui PROPN _ _ 2 nsubj _ TokenRange=0:3|NER=B-PESSOA|NERConfidence=0.93 *
    2-3 deu-lhe _ _ _ _ _ _ _ SpacesAfter=\\n|TokenRange=4:11 *
    2 deu dar VERB V Mood=Ind 0 root _ NER=O|MWEConfidence=0.50,0.70 1:VID;2:LVC.full
    3 lhe ele PRON _ _ 2 obj _ NER=O 1
    4 Faro Faro PROPN _ _ 2 obj _ SpaceAfter=No|TokenRange=12:16|NER=B-LOCAL 2
""")
ENCODED = "# global.columns = ID FORM PTNLP:VMWE\n" + table("1 Dá B-VID\n2 o o\n3 fora I-VID")
ROLES = table("1 Rui Rui PROPN _ _ 2 nsubj _ _ A0\n2 saiu sair VERB _ _ 0 root Y sair.01 _")
WHOLE = CLEAN | {
    "tagged": TAGGED * 2,
    "encoded": ENCODED,
    "roles": ROLES,
    "conlleval": "-DOCSTART- O O _\n\nRui B-PER B-PER 0.93\nSá I-PER O _\nsaiu O O _\n\n",
    "jsonl": '{"id": 7, "text": "Rui saiu do Porto.", "label": [[0, 3, "PER"], [12, 17, "LOC"]]}\n'
    '{"text": "Vi Faro", "spans": [{"start": 3, "end": 7, "label": "LOC"}]}\n',
    "json": '[{"doc_id": "a", "doc_text": "Vi Faro", "entities": '
    '[{"text": "Faro", "label": "LOCAL", "start_offset": 3, "end_offset": 7}]}]\n',
    "xml": '<?xml version="1.0" encoding="UTF-8"?>\n<colHAREM><DOC DOCID="a"><P>Vi '
    '<ALT><EM CATEG="LOCAL|OBRA">Vila Real</EM>|Vila <EM CATEG="PESSOA">Real</EM></ALT> &amp; '
    "<OMITIDO>mais</OMITIDO></P></DOC></colHAREM>\n",
}
SPLINTERS = [
    *'\t\n\r _*-.:;|=#0\\"<>[]{},&Y²٣\0\x1b\x85\xa0\u0301\u200d\u2028\ufeff',
    *["", "", "\n\n", "-1", "1-2", "2.1", "9" * 30, "9" * 5000, "1e999", "nan", "null", "true"],
    *["[]", "{}", "\\ud800", "B-", "I-X", "O", "1:", "ID", "FORM", "MISC", "NER", CUPT_HEADER],
]
MODELS = FIXTURES / "format-1"
# In each, `@` is the damaged file and `=` the whole one.
ANNOTATED_RUNS = [
    *(f"convert --to {to} @" for to in "conllu cupt parsemetsv columns wordtag bioes".split()),
    *["convert --to text @", "convert --to jsonl @", "convert --to conllu --placeholder-tree @"],
    *["convert --map per-org-loc @", "convert --to cupt --companion @ ="],
    *["spans @", "spans --json --count lemma @", "spans --min-confidence 0.5 @"],
    *["view @", "view --html @", "view --gold = @", "view --html --gold @ @"],
    *["score = @", "score @ =", "score --strict @ @", "score --combined @"],
    *["score --task ud @ @", "score --train @ --oov --confusions 3 --compare @ = ="],
    *["vmwe-encode @", "vmwe-encode --scheme bioes --lossy @", "vmwe-decode --scheme gappy @"],
    *["tag --confidence -m entities @", "tag -m expressions @", "tag -m treebank @"],
]
DOCUMENT_RUNS = [
    *(f"convert --to {to} @" for to in ("conllu", "columns", "text", "jsonl")),
    *["convert --to jsonl --per-sentence --drop-overlaps --alt most-text --vague join @"],
    *["tokenize --jsonl @", "tokenize @", "spans @"],
]


def damaged(text, generator):
    """Cells, signs or lines are replaced, doubled or swapped; some files are also cut short."""
    for _ in range(generator.choice([1, 1, 2, 4])):
        pieces = re.findall(generator.choice([r"\w+|\W", r"[^\t\n ]+|\s", r".+\n?|\n"]), text) or [
            ""
        ]
        one, other = (generator.randrange(len(pieces)) for _ in range(2))
        splinter, piece = generator.choice(SPLINTERS), pieces[one]
        pieces[one] = generator.choice([splinter, splinter, piece + splinter, "", pieces[other]])
        text = "".join(pieces)
    data = text.encode()
    return data[: generator.randint(0, len(data))] if generator.random() < 0.1 else data


def runs_on_damaged(kind, folder, seed, count):
    """The bytes of each damaged file, with the command line that is to read it."""
    generator = random.Random(f"{kind} {seed}")
    files = {"@": folder / "damaged", "=": folder / "whole"}
    files |= {path.stem: path for path in MODELS.glob("*.ptnlp")}
    files["="].write_text(WHOLE[kind])
    lines = DOCUMENT_RUNS if kind in ("jsonl", "json", "xml") else ANNOTATED_RUNS
    for number in range(count):
        files["@"].write_bytes(data := damaged(WHOLE[kind], generator))
        yield data, [files.get(word, word) for word in lines[number % len(lines)].split()]


@pytest.mark.parametrize("kind", WHOLE)
def test_a_result_or_one_line(tmp_path, kind):
    statuses = set()
    for data, line in runs_on_damaged(kind, tmp_path, seed=1, count=120):
        done = run_here(*line)
        statuses.add(done.returncode)
        remarks = done.stderr.split("\n")[:-1]
        assert all(x.startswith(f"ptnlp-{line[0]}: ") and x.isprintable() for x in remarks), data
        assert remarks or done.returncode == 0, data
    assert statuses == {0, 1}


def test_running_out_of_memory_is_one_line(tmp_path, monkeypatch):
    monkeypatch.setattr("ptnlp.cli.spans.find_mentions", lambda *_, **__: bytes(1 << 60))
    (tmp_path / "in").write_text(TAGGED)
    done = run_here("spans", tmp_path / "in")
    assert (done.returncode, done.stderr) == (1, "ptnlp-spans: out of memory\n")

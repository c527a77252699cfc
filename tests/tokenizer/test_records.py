"""CSV, TSV and JSON Lines as documents, with the fields that --keep carries."""

import csv
import io
import json
import random

import conllu
import pytest
from in_process import run_here

ROWS = [
    {"id": "a 1", "texto": 'Disse: "Sim; vou, já."\nSaiu.', "data": "03/04/2021", "jornal": "Sol"},
    {"id": "a2", "texto": "", "data": "", "jornal": "Lua"},
    {"id": "a3", "texto": "Custou 1,5 euros.", "data": "", "jornal": "O\nDia"},
]
OPTIONS = ["--text-key=texto", "--keep=data,jornal"]


def table(rows=ROWS, **dialect):
    text = io.StringIO()
    writer = csv.DictWriter(text, list(rows[0]), **dialect)
    writer.writeheader()
    writer.writerows(rows)
    return text.getvalue()


def json_lines(rows):
    return "".join(json.dumps(row) + "\n" for row in rows)


@pytest.fixture
def tokenized(tmp_path):
    def run(name, text, *options):
        (tmp_path / name).write_bytes(text.encode())
        return run_here("tokenize", tmp_path / name, *options)

    return run


def test_kept_fields_stand_under_newdoc(tokenized):
    records = [*ROWS, {"id": 4, "texto": "Fim", "data": 2021}]
    done = tokenized("a.jsonl", json_lines(records), *OPTIONS)
    assert [line for line in done.stdout.split("\n") if line.startswith(("# newd", "# meta"))] == [
        *["# newdoc id = a 1", "# meta::data = 03/04/2021", "# meta::jornal = Sol"],
        *["# newdoc id = a3", "# meta::data =", "# meta::jornal = O Dia"],
        *["# newdoc id = 4", "# meta::data = 2021", "# meta::jornal ="],
    ]
    assert conllu.parse(done.stdout)[0].metadata["meta::jornal"] == "Sol"
    assert done.stderr == ""
    misspelt = tokenized("a.jsonl", json_lines(ROWS), "--text-key=texto", "--keep=dia")
    assert "no record has the key 'dia'" in misspelt.stderr


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.csv", table()),
        ("a.CSV", "\ufeff" + table(delimiter=";")),
        ("a.csv", "sep=;\r\n" + table(delimiter=";", quoting=csv.QUOTE_ALL)),
        ("a.csv", ";;;\r\n" + table(delimiter=";") + ";;;\r\n\r\n"),
        ("a.csv", table(delimiter=";", lineterminator=";;\n")),
        ("a.csv", table().replace("\r\n", "\r").rstrip()),
        ("a.csv", table().replace("\r\n", "\r\r\n")),
        ("a.csv", table().replace("id,texto,data", "ID,Texto ,DATA")),
        ("a.csv", table(ROWS[:1]) + "\ufeff" + table(ROWS[1:])),
        ("a.tsv", table(delimiter="\t")),
    ],
)
def test_a_table_gives_what_its_records_give(tokenized, name, text):
    expected = tokenized("a.jsonl", json_lines(ROWS), *OPTIONS).stdout
    assert tokenized(name, text, *OPTIONS).stdout == expected != ""
    assert tokenized("a", text, "--csv", *OPTIONS).stdout == expected


def test_random_cells_keep_their_offsets_wherever_a_chunk_ends(tokenized, monkeypatch):
    rng = random.Random(0)
    parts = ["Sim", " ", ";", ",", '"', "\n", "\r\n", "\r", "\t", "é."]
    rows = [{"id": f"r{n}", "text": "".join(rng.choices(parts, k=8))} for n in range(50)]
    expected = tokenized("a.jsonl", json_lines(rows)).stdout
    monkeypatch.setattr("ptnlp.files.streams.CHUNK_BYTES", 7)
    for separator in ",;\t":
        assert tokenized("a.csv", table(rows, delimiter=separator)).stdout == expected != ""


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        ("a.csv", 'text\nSim, vou.\n"Não; fico."\n', ["Sim, vou.", "Não; fico."]),
        ("a.csv", "preço, em euros, hoje;text\n1,5;Sim, vou.\n", ["Sim, vou."]),
        ("a.csv", 'n, text\n1, "Sim, vou."\n', ["Sim, vou."]),
        ("a.tsv", 'n\ttext\n1\t"Vou", disse.\n2\tSim.\n', ['"Vou", disse.', "Sim."]),
    ],
)
def test_separators_and_quotes_that_are_text(tokenized, name, text, expected):
    sentences = conllu.parse(tokenized(name, text).stdout)
    assert [sentence.metadata["text"] for sentence in sentences] == expected
    assert sentences[0].metadata["newdoc id"].endswith(f"{name}:2")


@pytest.mark.parametrize(
    ("text", "option", "expected"),
    [
        ("Notícias;\n\nid;text\n1;Sim\n", "--csv", ":1: a title or note stands above the header"),
        ("id;texto\n1;Sim\n", "--csv", ":1: no column 'text' (it has 'id', 'texto')"),
        ("1;Sim\n2;Não\n", "--csv", "the first row has to name the columns"),
        ("id;text\n1;Sim\n", "--keep=data", ":1: no column 'data'"),
        ("id;text;text\n1;Sim;Não\n", "--csv", ":1: 2 columns are named 'text'"),
        ('id,text\n1,"a\nb"\n2,Sim, vou\n', "--csv", ":4: expected 2 columns as in the header"),
        ("text;n\nSim\nvou;1\n", "--csv", ":2: expected 2 columns as in the header, found 1"),
        ('id;text\n1;"Sim\n2;Não\n', "--csv", ":2: a quote is not closed"),
        ("n;text\n1;Sim\n;Não\n", "--id-key=n", ":3: no id"),
        ("id;text\n", "--keep=a=b", "cannot hold `=`"),
    ],
)
def test_an_ambiguous_table_gets_one_line_with_the_cause(tokenized, text, option, expected):
    done = tokenized("a.csv", text, option)
    assert done.returncode and done.stderr.count("\n") == 1
    assert expected in done.stderr

"""A document's `# meta::` fields, in tables, JSON Lines, the API and the vertical format."""

import csv
import io
import json
import random
import re
from xml.etree import ElementTree

import pytest
from in_process import run_here

import ptnlp


def document(name, forms, **fields):
    """Every word is an entity."""
    comments = "".join(f"# meta::{key} = {value}\n" for key, value in fields.items())
    rows = (f"{n}\t{x}\t_\t_\t_\t_\t_\t_\t_\tNER=B-PER\n" for n, x in enumerate(forms, 1))
    return f"# newdoc id = {name}\n{comments}{''.join(rows)}\n"


@pytest.fixture
def run(tmp_path):
    def run(name, text, *options):
        (tmp_path / "in.conllu").write_text(text)
        return run_here(name, tmp_path / "in.conllu", *options)

    return run


def cells(done):
    return list(csv.reader(io.StringIO(done.stdout), dialect="excel-tab"))


def records(done):
    return list(map(json.loads, done.stdout.splitlines()))


NEWS = (
    document("a", ["Ana", "Rui"], jornal="=1+1", text='a "b" = c')
    + document("b", ["Ana"], text="x", jornal="O Dia")
    + document("c", ["Ana"])
    + document("d", ["Ana"], jornal="O Dia")
)


def test_fields_are_the_last_columns_and_stay_text(run):
    assert [row[9:] for row in cells(run("spans", NEWS))] == [
        ["jornal", "meta::text"],
        *[["'=1+1", 'a "b" = c']] * 2,
        *(["O Dia", "x"], ["", ""], ["O Dia", ""]),
    ]


def test_json_and_the_api_have_them_exactly(run, tmp_path):
    first, *_, third, _ = records(run("spans", NEWS, "--json"))
    assert (first["text"], first["jornal"], first["meta::text"]) == ("Ana", "=1+1", 'a "b" = c')
    assert "jornal" not in third
    spans = ptnlp.spans(ptnlp.read(tmp_path / "in.conllu"))
    assert [span.meta.get("jornal") for span in spans] == ["=1+1", "=1+1", "O Dia", None, "O Dia"]
    assert len(set(spans)) == len(spans)


@pytest.mark.parametrize("options", [[], ["--per-sentence"]])
def test_records_have_them(run, options):
    first, _, third, _ = records(run("convert", NEWS, "--to", "jsonl", *options))
    assert (first["text"], first["jornal"], first["meta::text"]) == ("Ana Rui", "=1+1", 'a "b" = c')
    assert first["label"] == [[0, 3, "PER"], [4, 7, "PER"]]
    assert list(third) == ["id", "text", "label"]


def test_a_field_that_the_header_lacks_is_named(run):
    done = run("spans", document("a", ["Ana"]) + document("b", ["Rui"], data="hoje"))
    assert {len(row) for row in cells(done)} == {9}
    assert "lacked data" in done.stderr


@pytest.mark.parametrize("counted", ["text", "name"])
def test_counts_are_split_by_a_field(run, counted):
    rows = cells(run("spans", NEWS, "--count", counted, "--by", "jornal"))
    assert [row[:3] + row[4:5] for row in rows] == [
        ["jornal", "count", "documents", counted],
        *(["", "1", "1", "Ana"], ["'=1+1", "1", "1", "Ana"], ["'=1+1", "1", "1", "Rui"]),
        ["O Dia", "2", "2", "Ana"],
    ]
    lines = records(run("spans", NEWS, "--count", counted, "--by", "document", "--json"))
    assert [line["document"] for line in lines] == list("aabcd")


def test_splitting_needs_a_count_and_a_field_that_exists(run):
    assert "--by needs --count" in run("spans", NEWS, "--by", "jornal").stderr
    done = run("spans", NEWS, "--count", "text", "--by", "outlet")
    assert done.returncode == 1
    assert "no field 'outlet'" in done.stderr
    assert "document, jornal, text" in done.stderr


def test_the_vertical_format(run):
    text = """\
# global.columns = ID FORM LEMMA UPOS XPOS FEATS HEAD DEPREL DEPS MISC PARSEME:MWE
# newdoc id = a
# meta::Data de Publicação = 2021
# meta::ID = 7
# sent_id = s1
1|Deu|dar|VERB|_|Tense=Past|_|_|_|NER=O|1:VID
2-3|no|_|_|_|_|_|_|_|_|*
2|em|em|ADP|_|_|_|_|_|NER=O|1
3|o|o|DET|_|_|_|_|_|NER=B-LOC|1

# newpar
# sent_id = s2
1|Sim|_|_|_|_|_|_|_|_|*
"""
    done = run("convert", text.replace("|", "\t"), "--to", "vrt")
    assert done.stdout.replace("\t", "|").splitlines() == [
        *('<text id="a" data_de_publicacao="2021" id_2="7">', "<p>", '<s id="s1">'),
        *("Deu|dar|VERB|_|Tense=Past|_|O|VID", '<mwt form="no">', "em|em|ADP|_|_|_|O|VID"),
        *("o|o|DET|_|_|_|B-LOC|VID", "</mwt>", "</s>", "</p>"),
        *("<p>", '<s id="s2">', "Sim|_|_|_|_|_|_|_", "</s>", "</p>", "</text>"),
    ]
    assert "-P ner -P mwe -S text:0+id+data_de_publicacao+id_2 -S p:0" in done.stderr


def test_plain_columns_and_chosen_fields_as_vertical_text(run):
    tagged = "Ana\tB-PER\nsaiu\tO\n"
    assert "\nAna\t_\t_\t_\t_\t_\tB-PER\t_\n" in run("convert", tagged, "--to", "vrt").stdout
    done = run("convert", NEWS, "--to", "vrt", "--field", "ner", "--field", "id")
    assert "\nRui\tB-PER\t2\n" in done.stdout
    assert "cwb-encode: -P ner -P id -S" in done.stderr
    assert run("convert", "", "--to", "vrt").stdout == ""


def test_an_xml_parser_reads_any_text_back_from_the_vertical_format(run):
    rng = random.Random(1)
    pieces = ["<", ">", "&", '"', "'", "</s>", "<!--", "&amp;", "]]>", "<?", "ç", "#", "=", "\x1b"]

    def odd():
        return "".join(rng.choices(pieces, k=rng.randint(1, 3)))

    given = [(odd(), odd(), [odd() for _ in range(5)]) for _ in range(100)]
    text = "".join(document(name, forms, **{'a"<b': field}) for name, field, forms in given)
    vertical = run("convert", text, "--to", "vrt").stdout
    for line in vertical.splitlines():
        assert re.fullmatch(r'</?[a-z]+( [a-z_]+="[^"<>]*")*>|[^<>\t]+(\t[^<>\t]+){7}', line)
    read = [
        (x.get("id"), x.get("a_b"), re.findall(r"(?m)^(.+?)\t", x.find("p/s").text))
        for x in ElementTree.fromstring(f"<all>{vertical}</all>")
    ]
    assert json.dumps(read).replace("\\\\x1b", "\\u001b") == json.dumps(given)

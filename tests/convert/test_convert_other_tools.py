"""ptnlp-convert on the JSON and XML of other tools, as they write it."""

import gzip
import json
import random
import runpy
from pathlib import Path

import conllu
import pytest
from in_process import run_here

from ptnlp.files.errors import UserError
from ptnlp.formats import json_values

TEXT = "A Ana Silva mora no Porto."
TRIPLES = [[2, 11, "PER"], [20, 25, "LOC"]]
NAMED = ["Ana Silva/PER", "Porto/LOC"]
REGIONS = [{"start": s, "end": e, "text": TEXT[s:e], "labels": [label]} for s, e, label in TRIPLES]
TOKENS = ["A", "Ana", "Silva", "mora", "no", "Porto", "."]
TAGS = ["O", "B-PER", "I-PER", "O", "O", "B-LOC", "O"]
NUMBERS = [0, 1, 2, 0, 0, 3, 0]


@pytest.fixture
def convert(tmp_path):
    """The suffix says nothing, so that the kind of file has to be recognised."""

    def run(content, *options, to="jsonl", name="input"):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return run_here("convert", "--to", to, *options, path)

    return run


def lines(*records):
    return "".join(json.dumps(record) + "\n" for record in records)


def records(done):
    assert done.returncode == 0, done.stderr
    return list(map(json.loads, done.stdout.split("\n")[:-1]))


def named(done):
    return [[f"{r['text'][s:e]}/{label}" for s, e, label in r["label"]] for r in records(done)]


def refusal(done):
    assert (done.returncode, done.stderr.count("\n")) == (1, 1), done.stderr
    return done.stderr


def annotation(regions, **more):
    kind = {"from_name": "label", "to_name": "text", "type": "labels"}
    return {"result": [{"value": r, **kind} for r in regions], "was_cancelled": False, **more}


def minimal(number, annotation_id, **more):
    stamps = {"created_at": "2024-01-01", "updated_at": "2024-01-01", "lead_time": 2.5}
    return {"id": number, "annotator": 1, "annotation_id": annotation_id, **stamps, **more}


def units(text):
    return len(text.encode("utf-16-le")) // 2


SHAPES = {
    "Label Studio": {"id": 1, "annotations": [annotation(REGIONS)], "data": {"text": TEXT}},
    "its own text key": {"annotations": [annotation(REGIONS)], "data": {"frase": TEXT, "n": 1}},
    "completions": {"completions": [annotation(REGIONS)], "data": {"text": TEXT}},
    "predictions": {"data": {"text": TEXT}, "predictions": [annotation(REGIONS)]},
    "JSON-MIN": minimal(1, 1, text=TEXT, label=REGIONS),
    "JSON-MIN's own keys": minimal(1, 1, frase=TEXT, nomes=REGIONS),
    "spaCy's pair": [TEXT, {"entities": TRIPLES}],
    "a bare pair": [TEXT, TRIPLES],
    "a list under a key": {
        "classes": ["PER"],
        "annotations": [[TEXT, {"entities": TRIPLES}], None],
    },
    "another key": {"text": TEXT, "mentions": TRIPLES},
    "a list in a string": {"text": TEXT, "label": json.dumps(TRIPLES)},
    "word by word": {"text": TEXT, "label": [[2, 5, "B-PER"], [6, 11, "I-PER"], [20, 25, "B-LOC"]]},
    "offsets retyped": {"text": TEXT, "label": [[2.0, 11.0, "PER "], ["20", "25", "LOC\u200b"]]},
    "tags retyped": {"tokens": TOKENS, "tags": ["o", "B_PER", "I-per", "O", "O", "b-loc", "O"]},
    "tokens": {"id": "0", "tokens": TOKENS, "pos_tags": NUMBERS, "ner_tags": TAGS},
    "tokens and text": {"text": TEXT, "tokens": TOKENS, "ner_tags": TAGS},
    "tokens and offsets": {"text": TEXT, "tokens": TOKENS, "label": TRIPLES},
    "BILOU": {"words": TOKENS, "entities": ["O", "B-PER", "L-PER", "O", "O", "U-LOC", "O"]},
}


@pytest.mark.parametrize("shape", SHAPES)
def test_every_shape_in_every_layout(convert, shape):
    record = SHAPES[shape]
    layouts = [lines(record), json.dumps(record, indent=2)]
    if "classes" not in record:
        layouts += [json.dumps([record]), json.dumps([record], indent=1)]
    for content in layouts:
        assert named(convert(content)) == [NAMED]
        assert named(convert(f"\ufeff{content}\r\n\x1a")) == [NAMED]


def test_a_class_has_one_name_however_it_is_spelt(convert):
    spellings = ["AÇÃO", "AC\u0327A\u0303O", "ação"]
    content = lines(*({"text": "Ana", "label": [[0, 3, label]]} for label in spellings))
    assert named(convert(content)) == [["Ana/AÇÃO"]] * 3
    elements = "".join(f'<EM CATEG="{label}">Ana</EM> ' for label in spellings)
    assert named(convert(f'<DOC DOCID="a">{elements}</DOC>')) == [["Ana/AÇÃO"] * 3]


def test_doccano_s_offsets_after_an_emoji(convert):
    record = {"text": "Adorei 😀 a Ana Silva no Porto ontem.", "label": [[12, 21, "PER"]]}
    assert named(convert(lines(record))) == [["Ana Silva/PER"]]
    assert "UTF-16" in convert(lines(record), to="conllu").stderr
    assert named(convert(lines(record), "--offsets", "characters")) == [["na Silva /PER"]]


def test_where_both_units_fit(convert):
    unclear = {"text": "😀😀😀😀 Ana Rui saiu", "label": [[9, 12, "PER"]]}
    message = refusal(convert(lines(unclear)))
    assert all(part in message for part in ("'Rui'", "'Ana'", "--offsets utf-16"))
    assert named(convert(lines(unclear), "--offsets", "utf-16")) == [["Ana/PER"]]
    clear = {"text": "😀 Ana", "label": [[3, 6, "PER"]]}
    assert named(convert(lines(clear, unclear))) == [["Ana/PER"]] * 2
    assert named(convert(lines([unclear["text"], {"entities": unclear["label"]}]))) == [["Rui/PER"]]
    quoted = {
        "text": unclear["text"],
        "label": [{"start": 9, "end": 12, "text": "Ana", "label": "X"}],
    }
    assert named(convert(lines(quoted))) == [["Ana/X"]]


@pytest.mark.parametrize(("to", "length"), [("jsonl", len), ("doccano", units)])
def test_either_unit_is_read_and_written(convert, to, length):
    rng, originals = random.Random(1), []
    for number in range(40):
        text, label = "", []
        for word in rng.choices(["Ana", "Porto", "😀", "🇵🇹", "viu", "𝐀ção", "Saiu."], k=15):
            if word in ("Ana", "Porto", "𝐀ção"):
                label.append([length(text), length(text + word), "X"])
            text += word + " "
        originals.append({"id": str(number), "text": text, "label": label})
    assert records(convert(lines(*originals), to=to)) == originals
    assert records(convert(convert(lines(*originals), to="conllu").stdout, to=to)) == originals


def test_which_of_label_studio_s_annotations(convert):
    first, second = REGIONS[:1], REGIONS[1:]
    old, new = annotation(first, updated_at="2023"), annotation(second, updated_at="2024")
    choice = {"type": "choices", "value": {"start": 2, "end": 11, "choices": ["sure"]}}
    cases = [
        [new, old],
        [{**old, "ground_truth": True}, new],
        [old, {**new, "was_cancelled": True}],
        [{"result": [choice, {"type": "relation", "from_id": "a", "to_id": "b"}]}],
        [{**new, "was_cancelled": True}],
        [],
    ]
    data = {"text": TEXT, "label": TRIPLES}
    done = convert(
        json.dumps([{"annotations": a, "predictions": [new], "data": data} for a in cases])
    )
    assert named(done) == [NAMED[1:], NAMED[:1], NAMED[:1], []]
    assert "skipped or have no annotation" in done.stderr
    flat = [
        minimal(1, 1, text=TEXT, label=second, updated_at="2025"),
        minimal(1, 2, text=TEXT, label=first),
        minimal(2, None, text=TEXT),
        minimal(3, 3, text=TEXT),
    ]
    assert named(convert(json.dumps(flat))) == [NAMED[1:], []]


def test_label_studio_s_quotes(convert):
    region = {"start": 0, "end": 10, "text": "Ana\\nSilva", "labels": ["PER"]}
    assert named(convert(lines({"text": "Ana\nSilva saiu", "label": [region]}))) == [
        ["Ana\nSilva /PER"]
    ]
    assert "hold 'Rui" in refusal(convert(lines({"text": "Rui\nSilva saiu", "label": [region]})))


def test_tokens_stay_and_numbers_get_their_names(convert):
    content = lines({"id": 7, "text": TEXT, "tokens": TOKENS, "ner_tags": NUMBERS})
    assert "--tag-names" in refusal(convert(content))
    assert "3 has no name" in refusal(convert(content, "--tag-names", "O,B-PER,I-PER"))
    for names in ("O,B-PER,I-PER,B-LOC", "['O', 'B-PER', 'I-PER', 'B-LOC']"):
        (sentence,) = conllu.parse(convert(content, "--tag-names", names, to="conllu").stdout)
        assert [(w["form"], w["misc"]["NER"]) for w in sentence] == list(
            zip(TOKENS, TAGS, strict=True)
        )
        assert sentence.metadata == {"sent_id": "7", "text": TEXT}
    blank = {
        "tokens": ["Ana", "\n", "Rui", "", "Sá"],
        "ner_tags": ["B-X", "B-X", "I-X", "I-X", "I-X"],
    }
    assert named(convert(lines(blank))) == [["Ana/X", "Rui Sá/X"]]


@pytest.mark.parametrize(
    "record",
    [
        {"text": TEXT},
        {"text": TEXT, "label": "sport"},
        {"text": TEXT, "entities": ["Ana Silva"]},
        {"data": {"text": TEXT}},
        {"tokens": TOKENS, "bio": TAGS},
    ],
)
def test_a_file_without_entity_keys_is_named(convert, record):
    assert "input: no record has a key with entities" in convert(lines(record), to="conllu").stderr
    assert "no record" not in convert(lines(record), to="text").stderr


def test_other_commands_name_the_converter(tmp_path):
    for content in (json.dumps([SHAPES["spaCy's pair"]]), "<DOC>\n<DOCID>H-1</DOCID>\n"):
        (tmp_path / "input").write_text(content)
        assert "ptnlp-convert" in refusal(run_here("spans", tmp_path / "input"))


def test_an_export_of_nothing(convert):
    assert records(convert("[]\n")) == []


def test_a_file_whose_entity_keys_are_empty_is_labelled(convert):
    assert convert(lines({"text": TEXT}, {"text": TEXT, "label": []})).stderr == ""


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (lines({"tokens": TOKENS, "ner_tags": TAGS[1:]}), "7 tokens, but 6"),
        (lines({"tokens": ["Ana"], "tags": ["PROPN"]}), "'PROPN' is not a span tag"),
        (lines(SHAPES["tokens"], {"text": TEXT}), ":2: no list of tokens"),
        (lines({"text": TEXT}, SHAPES["tokens and text"]), ":2: tokens rather than offsets"),
        (json.dumps([{"text": TEXT}] * 2)[:-1], "the list is cut short"),
        (json.dumps([{"text": TEXT}, 3]), "document:2: not an object"),
        (
            '<DOC>\n<DOCID>H-1</DOCID>\n<TEXTO><PESSOA|LOCAL TIPO="A|B">Sé & c',
            ":2: <DOCID> is the First HAREM's",
        ),
    ],
)
def test_faults_are_named(convert, content, message):
    assert message in refusal(convert(content))


def test_json_is_read_alike_wherever_its_chunks_end():
    values = [{"a": [1.5e10, True, None, 'é😀\n"', -12]}, ["b", {"c": []}], {}]
    for text in (lines(*values), json.dumps(values), json.dumps(values, indent=1)):
        for size in range(1, 30):
            chunks = (text[at : at + size] for at in range(0, len(text), size))
            assert [found.value for found in json_values.parse_values(chunks, "a")] == values


@pytest.mark.parametrize("opening", ['{"text": "', '[{"text": "', '{"label": [\n'])
def test_an_endless_json_record_is_refused(monkeypatch, opening):
    monkeypatch.setattr(json_values, "LONGEST_RECORD", 1_000_000)
    chunks = iter([opening, *["1, " * 20_000] * 20])
    with pytest.raises(UserError, match="a:1: a record of over 1,000,000 characters"):
        list(json_values.parse_values(chunks, "a"))
    assert next(chunks)


@pytest.mark.parametrize("opening", ["<DOC><P>", '<DOC DOCID="', "<!-- "])
def test_a_gigabyte_in_one_xml_element_is_refused(convert, opening):
    packed = gzip.compress(f"<c>{opening}".encode()) + gzip.compress(b"ola " * 250_000) * 1000
    assert "over 10,000,000 characters" in refusal(convert(packed, name="large.xml.gz"))


def test_to_spacy_by_the_manual_s_recipe_and_back(convert, tmp_path, monkeypatch):
    import spacy

    text = "Vi 😀 o  Banco do Brasil.\n\nA Ana mora em Vila-Nova."
    label = [[8, 23, "ORGANIZAÇÃO"], [28, 31, "PER"], [40, 49, "LOC"]]
    tagged = convert(lines({"text": text, "label": label}), to="conllu").stdout
    (tmp_path / "entities.jsonl").write_text(convert(tagged).stdout)
    page = (Path(__file__).parents[2] / "docs" / "offsets.md").read_text()
    (tmp_path / "recipe.py").write_text(page.partition("```python\n")[2].partition("```")[0])
    monkeypatch.chdir(tmp_path)
    runpy.run_path("recipe.py")
    (doc,) = spacy.tokens.DocBin().from_disk("train.spacy").get_docs(spacy.Vocab())
    expected = ["Banco do Brasil/ORGANIZAÇÃO", "Ana/PER", "Vila-Nova/LOC"]
    assert [f"{entity.text}/{entity.label_}" for entity in doc.ents] == expected
    assert named(convert(json.dumps(doc.to_json(), indent=2))) == [expected]

"""ptnlp-convert on documents with offsets, placeholder trees, and folders."""

import json
import random
import subprocess

import conllu
import pytest
from commands import BIN, failure, output, run
from score_files import columns, write

TEXT = "A Ana mora no Porto."
TRIPLES = [[2, 5, "PER"], [14, 19, "LOC"]]
OBJECTS = [{"start": start, "end": end, "label": label} for start, end, label in TRIPLES]
DOCCANO = [{"start_offset": s, "end_offset": e, "label": label} for s, e, label in TRIPLES]
XML = """<?xml version="1.0" encoding="ISO-8859-1"?>
<!DOCTYPE colHAREM>
<colHAREM><DOC DOCID="d1">
  <P>O <ALT><EM CATEG="ORGANIZACAO">Clube de Évora</EM> | <EM CATEG="PESSOA">Clube</EM> de
     <EM CATEG="LOCAL">Évora</EM></ALT> &amp; a <EM CATEG="OBRA|LOCAL">Sé</EM>.</P>
  <P>Um <EM>Tal</EM> <OMITIDO>so what</OMITIDO> fim.</P>
</DOC></colHAREM>
"""


def lines(*records):
    return "".join(json.dumps(record) + "\n" for record in records)


def records(*arguments, stdin=""):
    text = output("convert", "--to", "jsonl", *arguments, stdin=stdin)
    return list(map(json.loads, text.split("\n")[:-1]))


def named(record):
    return [f"{record['text'][start:end]}/{label}" for start, end, label in record["label"]]


@pytest.mark.parametrize("name, text", [("a.json", ""), ("a.jsonl", "\ufeff")])
def test_an_empty_export_gives_empty_output(tmp_path, name, text):
    (tmp_path / name).write_text(text)
    assert records(tmp_path / name) == []


def test_each_tool_s_keys_give_the_same_tags():
    kinds = [
        *({key: TRIPLES} for key in ("label", "labels", "entities")),
        *({key: OBJECTS} for key in ("ents", "spans")),
        {"entities": DOCCANO, "relations": []},
        {"ents": [], "spans": {"sc": OBJECTS}},
        {"label": ["a topic"]},
        {"spans": OBJECTS, "answer": "reject"},
    ]
    stdin = lines(*({"id": i, "text": TEXT, **kind} for i, kind in enumerate(kinds)))
    done = run("convert", "--to", "conllu", stdin=stdin)
    sentences = conllu.parse(done.stdout)
    tags = [[w["misc"]["NER"] for w in s if isinstance(w["id"], int)] for s in sentences]
    assert tags == [["O", "B-PER", "O", "O", "O", "B-LOC", "O"]] * 7 + [["O"] * 7]
    assert [s.metadata["newdoc id"] for s in sentences] == list("01234567")
    assert "the key 'label'" in done.stderr
    assert "reject" in done.stderr


def test_any_entities_survive_the_round_trip():
    rng, originals = random.Random(2), []
    words = ["no", "Porto", "vê-la", "Sr.", "fim.", '"', "😀", "São", "\\"]
    for number in range(60):
        text = "".join(
            rng.choice(words) + rng.choice([" ", " ", "\n\n", "  ", ""]) for _ in "x" * 12
        )
        edges = sorted(rng.sample(range(len(text) + 1), 6))
        bounds = zip(edges[::2], edges[1::2], strict=True)
        triples = [[a, b, "X"] for a, b in bounds if text[a:b] == text[a:b].strip()]
        originals.append({"id": f"a b/{number}", "text": text, "label": triples})
    options = "--to", "conllu", "--offsets", "characters"
    tokenized = output("convert", *options, stdin=lines(*originals))
    assert records(stdin=tokenized) == originals


def test_records_keep_their_other_keys():
    record = {"url": 7, "body": TEXT, "labels": TRIPLES, "meta": {"year": 2020}}
    options = "--text-key", "body", "--id-key", "url", "--entities-key", "ents"
    assert records(*options, stdin=lines(record)) == [
        {"id": 7, "text": TEXT, "meta": {"year": 2020}, "ents": OBJECTS}
    ]


def test_what_makes_a_record():
    plain = columns("Ana/B-PER saiu/O", "Viu/O Faro/B-LOC")
    assert list(map(named, records(stdin=plain))) == [["Ana/PER"], ["Faro/LOC"]]
    marked = f"-DOCSTART- O\n\n{plain}" * 2
    assert list(map(named, records(stdin=marked))) == [["Ana/PER", "Faro/LOC"]] * 2
    piped = output("tokenize", stdin="Saiu cedo. Voltou.\n")
    assert [record["text"] for record in records(stdin=piped)] == ["Saiu cedo. Voltou.\n"]
    each = records("--per-sentence", stdin=piped)
    assert [(r["id"], r["text"]) for r in each] == [("1", "Saiu cedo."), ("2", "Voltou.")]
    assert (
        "no entity is in Name"
        in run("convert", "--to", "jsonl", "--field", "Name", stdin=piped).stderr
    )


def test_overlaps_and_labels_with_spaces(tmp_path):
    stdin = lines({"text": TEXT, "label": [[11, 19, "a place"], [14, 19, "LOC"]]})
    assert "--map" in failure("convert", "--to", "conllu", stdin=stdin)
    path = write(tmp_path, "map", "a place -> PLACE")
    assert "--drop-overlaps" in failure("convert", "--to", "conllu", "--map", path, stdin=stdin)
    assert named(*records("--map", path, "--drop-overlaps", stdin=stdin)) == ["no Porto/PLACE"]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ('{"text": "Ana", "label": [[0, 9, "X"]]}', "no stretch of a text of 3"),
        ('{"text": "Ana", "annotations": [{"start_offset": 0, "label": 7}]}', "a label's name"),
        ('{"text": "Ana"', "not JSON"),
    ],
)
def test_faulty_records(line, message):
    error = failure("convert", "--to", "conllu", stdin=lines({"text": TEXT}) + line)
    assert "<stdin>:2: " in error
    assert message in error


def test_xml_in_its_declared_encoding(tmp_path):
    path = tmp_path / "harem.xml"
    path.write_bytes(XML.encode("latin-1"))
    (record,) = records(path)
    assert record["id"] == "d1"
    assert record["text"] == "O Clube de Évora & a Sé.\n\nUm Tal so what fim."
    assert named(record) == ["Clube de Évora/ORGANIZACAO", "Sé/OBRA"]
    assert records(stdin=XML.encode("latin-1")) == [record]
    assert records("--encoding", "utf-16", stdin=XML.encode("utf-16")) == [record]


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ("--alt most-entities --vague last", ["Clube/PESSOA", "Évora/LOCAL", "Sé/LOCAL"]),
        ("--alt most-text --vague join", ["Clube de Évora/ORGANIZACAO", "Sé/LOCAL+OBRA"]),
        ("--vague drop --no-categ EM", ["Clube de Évora/ORGANIZACAO", "Tal/EM"]),
        ("--map per-org-loc", ["Clube de Évora/ORG", "Sé/LOC"]),
    ],
)
def test_xml_choices(options, expected):
    (record,) = records(*options.split(), "--omitted", "drop", stdin=XML.encode("latin-1"))
    assert named(record) == expected
    assert record["text"].endswith("Um Tal fim.")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (XML[:-12].encode("latin-1"), "not valid XML"),
        (XML.encode(), "the text is UTF-8"),
        (XML.replace("colHAREM>", 'colHAREM [<!ENTITY e "x">]>', 1), "'e' is not expanded"),
        (XML.replace("OMITIDO", "PESSOA"), "no element 'PESSOA'"),
        (XML.replace("ISO-8859-1", "other"), "--encoding"),
        ('<?xml version="1.0"?><html/>', "no <DOC>"),
    ],
)
def test_faulty_xml(text, message):
    assert message in failure("convert", "--to", "conllu", stdin=text)


def test_placeholder_trees_pass_the_validator_and_real_ones_stay():
    real = "# sent_id = r\n# text = Ri\n1\tRi\trir\tVERB\t_\t_\t0\troot\t_\t_\n\n"
    tagged = "1\t«\t«\tPUNCT\t_\t_\t_\t_\t_\t_\n2\tOlá\tolá\tINTJ\t_\t_\t_\t_\t_\t_\n\n"
    bare = output("convert", "--to", "conllu", stdin=lines({"text": TEXT}, {"text": "Vou vê-la"}))
    planted = output("convert", "--to", "conllu", "--placeholder-tree", stdin=real + tagged + bare)
    assert planted.startswith(real)
    assert conllu.parse(planted)[1].to_tree().token["form"] == "Olá"
    command = [BIN / "udvalidate", "--lang", "pt"]
    done = subprocess.run(command, input=planted, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    partial = tagged.replace("_\t_\t_\t_\n", "2\tpunct\t_\t_\n", 1)
    assert ":2: no HEAD" in failure("convert", "--to", "cupt", "--placeholder-tree", stdin=partial)


def test_folders(tmp_path):
    folder, results = tmp_path / "in", tmp_path / "out"
    folder.mkdir()
    for name in "ac":
        write(folder, f"{name}.txt", columns("Ana/B-PER saiu/O"))
    write(folder, "b.jsonl", "{")
    done = run("convert", "--to", "conllu", folder)
    assert done.returncode == 1
    assert [s.metadata["sent_id"] for s in conllu.parse(done.stdout)] == ["1", "2"]
    assert run("convert", "--to", "jsonl", folder, "--output-dir", results).returncode == 1
    assert sorted(path.name for path in results.iterdir()) == ["a.jsonl", "c.jsonl"]
    write(results, "b.jsonl", "done")
    output("convert", "--to", "jsonl", folder, "--output-dir", results, "--skip-existing")
    assert (results / "b.jsonl").read_text() == "done"

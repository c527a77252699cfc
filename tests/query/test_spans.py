"""ptnlp-spans"""

import csv
import io
import json
import random
import subprocess
import unicodedata

import pytest
from commands import command_line, failure, output, run
from marked_text import DECISION, columns, cupt, with_tags

from ptnlp.formats.reader import ReadOptions, parse_text
from ptnlp.query.mentions import MentionPart, find_mentions

HEADER = "document\tsentence\tstart\tend\tclass\ttext\tlemmas\tconfidence\tcontext\n"


def read_table(text):
    return list(csv.DictReader(io.StringIO(text), dialect="excel-tab"))


def table(*arguments, **options):
    return read_table(output("spans", *arguments, **options))


def objects(*arguments, **options):
    return [json.loads(x) for x in output("spans", "--json", *arguments, **options).splitlines()]


def picked(rows, *names):
    return [tuple(row[name] for name in names) for row in rows]


def test_from_raw_files_to_a_table(tmp_path):
    (tmp_path / "news").mkdir()
    (tmp_path / "news" / "dia 1.txt").write_text("Choveu. Fui a Viana do Castelo.")
    tagged = output("tag", "-m", "ner", stdin=output("tokenize", "news", cwd=tmp_path))
    (row,) = table(stdin=tagged)
    assert picked([row], "document", "start", "end", "class", "text", "context") == [
        ("news/dia 1.txt", "14", "30", "LOCAL", "Viana do Castelo", "Fui a [Viana do Castelo].")
    ]
    assert f"# sent_id = {row['sentence']}\n# text = Fui" in tagged


def test_entities_and_gapped_expressions_in_one_stream():
    assert output("spans", stdin=cupt(DECISION)) == HEADER + (
        "<stdin>\ts1\t0\t3\tPESSOA\tAna\tAna\t0.93\t[Ana] tomou uma decisão e medidas.\n"
        "<stdin>\ts1\t4\t21\tLVC.full\ttomou uma decisão\ttomar decisão\t0.8\t"
        "Ana [tomou] uma [decisão] e medidas.\n"
        "<stdin>\ts1\t4\t31\tLVC.cause\ttomou uma decisão e medidas\ttomar medida\t0.4\t"
        "Ana [tomou] uma decisão e [medidas].\n"
    )
    item = objects(stdin=cupt(DECISION))[1]
    assert (item["lemmas"], item["confidence"]) == (["tomar", "decisão"], 0.8)
    assert picked(item["parts"], "start", "end", "text") == [(4, 9, "tomou"), (14, 21, "decisão")]


def test_the_function_behind_the_command_changes_nothing():
    sentences = list(parse_text([cupt(DECISION)], "a.cupt", ReadOptions()))
    before = sentences[0].render()
    mention = next(find_mentions(sentences, field="PARSEME:MWE"))
    assert (mention.document, mention.positions) == ("a.cupt", (1, 3))
    assert mention.parts[1] == MentionPart(14, 21, "decisão")
    assert sentences[0].render() == before


def test_part_of_a_contraction_takes_the_whole_token():
    tokens = output("tokenize", stdin="Mora no Porto.")
    tagged = with_tags(tokens, lambda form: {"o": "B-LOC", "Porto": "I-LOC"}.get(form, "O"))
    assert picked(objects(stdin=tagged), "start", "end", "text") == [(5, 13, "no Porto")]


def test_an_invisible_character_between_words_is_no_gap():
    words = [r"Ana Ana NER=B-PER|SpacesAfter=\s\u200B *", "Sá Sá NER=I-PER *"]
    assert len(objects(stdin=cupt(words))[0]["parts"]) == 1


def test_the_original_at_the_offsets_is_the_text():
    def normal(text):
        return unicodedata.normalize("NFC", text.replace("\r\n", "\n"))

    rng = random.Random(3)
    words = "Ana do dá-lo-ei ac\u0327a\u0303o 👩‍👩‍👧 ( ) , . pelo Sr. R$ 3,5".split()
    words += "«x» co\u00adisa = a a".split()
    gaps = [" "] * 9 + ["", "  ", "\r\n", "\n", "\r\n\r\n", "\t", "\u00a0", "\u2028"]
    original = "".join(rng.choice(words) + rng.choice(gaps) for _ in range(4000))
    tokens = output("tokenize", stdin="\ufeff" + original)
    found = objects(stdin=with_tags(tokens, lambda _: rng.choice(["O", "B-X", "I-X", "I-X"])))
    assert len(found) > 1000
    for item in found:
        assert normal(original[item["start"] : item["end"]]) == normal(item["text"])


@pytest.mark.parametrize(
    ("text", "arguments", "expected"),
    [
        (columns("Viu Rui/B-PER Sá/I-PER"), [], "PER"),
        ("Viu O\nRui B-PER\nSá E-PER\n", [], "PER"),
        ("Viu_O Rui_B-PER Sá_I-PER\n", [], "PER"),
        ("Viu O O\nRui B-PER B-ORG\nSá I-PER I-ORG\n", [], "ORG"),
        ("Viu O O\nRui B-PER B-ORG\nSá I-PER I-ORG\n", ["--field", "2"], "PER"),
        ("O Viu\nB-PER Rui\nI-PER Sá\n", ["--columns", "ENT,FORM", "--field", "ent"], "PER"),
        ("Viu O\nRui B\nSá I\n", [], "(untyped)"),
        (cupt(["Viu _ _ _"], ["Rui _ NE=B-PER _", "Sá _ NE=I-PER _"]), [], "PER"),
        (cupt(["Rui _ ner=B-PER *", "Sá _ ner=E-PER *"]), [], "PER"),
        (cupt(["Rui _ NER=O|Law=B-X *", "Sá _ NER=O|Law=I-X *"]), ["--field", "Law"], "X"),
        ("1\tRui\t_\t1:ID\n2\tSá\tnsp\t1\n3\t.\t_\t_\n", [], "ID"),
    ],
)
def test_formats(text, arguments, expected):
    found = picked(objects(*arguments, stdin=text), "class", "text", "start", "lemmas")
    assert found == [(expected, "Rui Sá", None, None)]


def test_documents_and_sentences_without_ids(tmp_path):
    text = columns("Ana/B-PER") + "-DOCSTART- O\n\n" + columns("e", "Sé/B-LOC")
    (tmp_path / "a.conll").write_bytes(text.encode("cp1252"))
    rows = table("--encoding", "cp1252", "a.conll", cwd=tmp_path)
    assert picked(rows, "document", "sentence", "text") == [
        ("a.conll", "line-1", "Ana"),
        ("a.conll#1", "line-7", "Sé"),
    ]


@pytest.mark.parametrize(
    ("text", "arguments", "cause"),
    [
        (cupt(["Rui _ _ _"]), [], "ptnlp-tag"),
        ("Rui\nSá\n", [], "ptnlp-tag"),
        ("Rui NPROP\nleu V\n", [], ":1: 'NPROP' is not a span tag"),
        ("Fui a Braga e voltei de lá muito cedo.\n", [], "ptnlp-tokenize"),
        (cupt(DECISION), ["--field", "Law"], "no values in Law"),
        (columns("Rui/B-PER"), ["--field", "3"], "no column 3"),
        (columns("Rui/B-PER"), ["--count", "lemma"], "--model pos"),
        (cupt(["Rui _ NER=B-PER *"]), ["--count", "lemma"], "--model pos"),
        (columns("Rui/B-PER"), ["--min-confidence", "0.5"], "ptnlp-tag --confidence"),
        (cupt(["Rui _ NER=B-PER|NERConfidence=nan *"]), [], ":3: expected a number"),
        (cupt(["Rui _ NER=B-PER|TokenRange=3 *"]), [], ":3: expected TokenRange"),
        (cupt(DECISION).replace("PARSEME:MWE", "PTNLP:VMWE"), [], "ptnlp-vmwe-decode"),
    ],
)
def test_mistakes(text, arguments, cause):
    assert cause in failure("spans", *arguments, stdin=text)


def test_options_that_do_not_go_together():
    assert "--json" in failure("spans", "--json", "--excel", status=2)
    assert "--count" in failure("spans", "--examples", "2", status=2)


def test_no_input_gives_nothing_and_no_spans_the_header():
    assert output("spans", "--excel") == ""
    assert output("spans", stdin=columns("Nada aqui")) == HEADER


def test_choosing_by_class_and_confidence():
    def classes(*arguments, text=None):
        return [row["class"] for row in table(*arguments, stdin=text or cupt(DECISION))]

    assert classes("--class", "lvc") == ["LVC.full", "LVC.cause"]
    assert classes("-c", "Pessoa, LVC.CAUSE") == ["PESSOA", "LVC.cause"]
    assert classes("--min-confidence", "0.8") == ["PESSOA", "LVC.full"]
    assert classes("-c", "organização", text=columns("TAP/B-ORGANIZACAO")) == ["ORGANIZACAO"]
    done = run("spans", "-c", "PES", "-c", "lvc.full", stdin=cupt(DECISION))
    assert done.stdout.count("\n") == 2
    assert "no span is of class PES; there are LVC.cause, LVC.full, PESSOA" in done.stderr


def test_context_is_cut_between_words():
    text = columns("um dois três Rui/B-PER quatro cinco seis")
    assert table("--context", "7", stdin=text)[0]["context"] == "… três [Rui] quatro …"
    assert table("--context", "0", stdin=text)[0]["context"] == "… [Rui] …"


def test_counts():
    passive = ["Decisões decisão _ 1:LVC.full", "tomadas tomar _ 1"]
    text = cupt(DECISION, passive) + "# newdoc id = b\n" + cupt(DECISION).partition("\n")[2]
    rows = table("--count", "lemma", "--examples", "2", "-c", "LVC", stdin=text)
    assert [list(row.values()) for row in rows] == [
        [
            *("3", "2", "LVC.full", "tomar decisão"),
            *("Ana [tomou] uma [decisão] e medidas.", "s1", "[Decisões tomadas]", "s2"),
        ],
        [
            "2",
            "2",
            "LVC.cause",
            "tomar medida",
            "Ana [tomou] uma decisão e [medidas].",
            "s1",
            "",
            "",
        ],
    ]
    assert picked(objects("--count", "text", "-c", "LVC.full", stdin=text), "count", "text") == [
        (2, "tomou … decisão"),
        (1, "Decisões tomadas"),
    ]
    names = columns("FARO/B-LOC Faro/B-LOC Faro/B-LOC Faro/B-ORG")
    found = objects("--count", "text", stdin=names)
    assert picked(found, "count", "class", "text") == [(3, "LOC", "Faro"), (1, "ORG", "Faro")]
    assert found[1]["examples"][0]["context"] == "FARO Faro Faro [Faro]"
    assert objects("--count", stdin=names) == found


def test_cells_stay_text_in_a_spreadsheet_and_exact_in_json():
    forms = ["=SUM(A1)", "+351", "-3", "@ana", '"=1"', "a\x1b[2J\x9b\u2028b"]
    text = cupt(*([f"{form} {form} NER=B-=X *"] for form in forms))
    text += cupt(["a a NER=B-X|SpacesAfter=\\t\\n *", "b b NER=I-X *"])
    shown = output("spans", stdin=text)
    assert shown.replace("\t", "").replace("\n", "").isprintable()
    assert shown.count("\n") == 8
    rows = read_table(shown)
    assert [row["text"] for row in rows] == [
        *("'=SUM(A1)", "'+351", "'-3", "'@ana", '"=1"', "a\\x1b[2J\\x9b b", "a b")
    ]
    assert not [cell for row in rows for cell in row.values() if cell.startswith(tuple("=+-@"))]
    assert [item["text"] for item in objects(stdin=text)] == [*forms, "a\t\nb"]
    assert output("spans", "--excel", stdin=text) == "\ufeff" + shown


def test_a_folder_gives_one_table_or_one_for_each_file(tmp_path):
    (tmp_path / "in").mkdir()
    for name, text in [("a", columns("Ana/B-PER")), ("b", "Rui\n"), ("c", columns("Ana/B-PER"))]:
        (tmp_path / "in" / f"{name}.conll").write_text(text)
    done = run("spans", "in", "--count", "text", cwd=tmp_path)
    assert (done.returncode, done.stderr.count("in/b.conll")) == (1, 1)
    assert picked(read_table(done.stdout), "count", "documents") == [("2", "2")]
    assert run("spans", "in", "--output-dir", "out", cwd=tmp_path).returncode == 1
    assert sorted(path.name for path in (tmp_path / "out").iterdir()) == ["a.tsv", "c.tsv"]
    assert read_table((tmp_path / "out" / "c.tsv").read_text())[0]["document"] == "in/c.conll"


@pytest.mark.parametrize("arguments", [("spans", "--json"), ("view",)])
def test_a_sentence_is_answered_before_the_input_ends(arguments):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(command_line(*arguments), **pipes) as process:
        process.stdin.write(cupt(DECISION).encode())
        process.stdin.flush()
        assert b"PESSOA" in process.stdout.readline()
        process.communicate()

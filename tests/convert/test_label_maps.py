"""--map in ptnlp-convert and ptnlp-score."""

import random

import pytest
from commands import failure, output, run
from score_files import columns, conllu, counts, cupt, scores, write
from seqeval.metrics.sequence_labeling import get_entities

from ptnlp.corpus.label_map import load_label_map
from ptnlp.corpus.spans import Span
from ptnlp.corpus.tag_schemes import SCHEMES

HAREM = "Ana/B-PESSOA leu/O Os/B-OBRA Maias/I-OBRA ontem/B-TEMPO"


def test_built_in_maps():
    done = run("convert", "--map", "harem-selective", stdin=conllu(HAREM))
    assert done.stdout == conllu("Ana/B-PESSOA leu/O Os/O Maias/O ontem/B-TEMPO")
    assert "harem-selective dropped: OBRA" in done.stderr
    text = output("convert", "--map", "per-org-loc", stdin=columns(HAREM, "Faro/B-LOC"))
    assert text == columns("Ana/B-PER leu/O Os/O Maias/O ontem/O", "Faro/B-LOC")


@pytest.mark.parametrize("scheme", ["iob1", "iob2", "bioes"])
def test_neighbours_never_merge_and_the_scheme_stays(tmp_path, scheme):
    rng, text, expected = random.Random(5), [], []
    for _ in range(100):
        edges = [0, *sorted(rng.sample(range(1, 8), 4)), 8]
        spans = [Span.over(rng.choice("ABCD"), *edges[i : i + 2]) for i in range(5)]
        text.append(" ".join(f"Rui/{tag}" for tag in SCHEMES[scheme].encode(spans, 8)))
        expected.append([Span("X", s.positions) for s in spans if s.label != "D"])
    path = write(tmp_path, "map", "D O\n* X\n")
    mapped = output("convert", "--map", path, stdin=columns(*text)).strip().split("\n\n")
    for block, spans in zip(mapped, expected, strict=True):
        tags = block.split()[1::2]
        assert get_entities(tags) == [("X", span.start, span.end - 1) for span in spans]
        assert tags == SCHEMES[scheme].encode(spans, 8)


def test_plain_tags_and_categories(tmp_path):
    path = write(tmp_path, "map", "PROPN NOUN\nVID O\nLVC.full LVC\n")
    tagged = conllu("Ana/PROPN ri/VERB", fields=["UPOS"])
    assert "see --field" in failure("convert", "--to", "jsonl", stdin=columns("Ana/N ri/V"))
    assert "no labels to map" in failure("convert", "--map", path, stdin=tagged)
    done = run("convert", "--map", path, "--field", "upos", stdin=tagged)
    assert done.stdout == tagged.replace("PROPN", "NOUN")
    assert "never occur: LVC.full, VID" in done.stderr
    gold, mapped = cupt("deu/1:VID;2:LVC.full cabo/1 passo/2"), cupt("deu/1:LVC cabo/* passo/1")
    assert output("convert", "--map", path, stdin=gold) == mapped
    train = write(tmp_path, "train", cupt("deu/1:VID passo/1"))
    found = scores(tmp_path, gold, mapped, "--map", path, "--train", train)["mwe_based"]
    assert counts(found["classes"]["LVC"]) == counts(found["unseen"]) == (1, 1, 1)
    found = scores(tmp_path, tagged, done.stdout, "--map", path, "--field", "UPOS")
    assert found["accuracy"]["overall"]["accuracy"] == 100


def test_scoring_maps_every_file(tmp_path):
    system = columns("Ana/B-PER leu/O Os/B-MISC Maias/O ontem/O")
    train = write(tmp_path, "train", columns("Ana/B-OBRA"))
    found = scores(tmp_path, columns(HAREM), system, "--map", "per-org-loc", "--train", train)
    assert counts(found["spans"]["overall"]) == counts(found["spans"]["unseen"]) == (1, 1, 1)


@pytest.mark.parametrize(
    "line", ["AÇÃO  X", "AÇÃO\tX", "AÇÃO -> X # why", "AÇÃO,X", '"AÇÃO";"X"', "AÇÃO: X", "AÇÃO = X"]
)
def test_ways_to_write_a_rule(tmp_path, line):
    label_map = load_label_map(str(write(tmp_path, "map", f"\ufeff# mine\r\n\r\n{line}\r\n, P")))
    assert label_map.tags(["AÇÃO", "Y", ","]) == ["X", "Y", "P"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("A\n", "map:1: expected a class and its new name"),
        ("A X\nA Y\n", "map:2: 'A' already becomes X"),
        ("B-PER B-P\n", "classes, not tags"),
        ("", "the map is empty"),
    ],
)
def test_faulty_maps(tmp_path, text, message):
    assert message in failure("convert", "--map", write(tmp_path, "map", text))


def test_an_unknown_name_lists_the_maps():
    assert "harem-selective, per-org-loc" in failure("score", "--map", "selective")


@pytest.mark.parametrize("text", ["PESSOA,PER,\n,,\n", ";\nPESSOA;PER;;\n"])
def test_a_spreadsheets_empty_cells_are_no_part_of_a_name(tmp_path, text):
    assert load_label_map(str(write(tmp_path, "map", text))).label("PESSOA") == "PER"


def test_a_new_name_is_not_a_tag(tmp_path):
    path = write(tmp_path, "map", "PESSOA B-PER\n")
    assert "write PER for B-PER" in failure("convert", "--map", path, stdin=columns(HAREM))


def test_a_dropped_span_takes_its_confidence_along(tmp_path):
    path = write(tmp_path, "map", "OBRA O\nIRV O\n")

    def mapped(text):
        return output("convert", "--map", path, stdin=text)

    assert mapped("Ana B-PESSOA 0.90\nleu O _\nHelena B-OBRA 0.20\n\n") == (
        "Ana B-PESSOA 0.90\nleu O _\nHelena O _\n\n"
    )
    blanks = "\t_" * 7
    assert "Confidence" not in mapped(f"1\tHelena{blanks}\tNER=B-OBRA|NERConfidence=0.20\n\n")
    expressions = (
        f"1\tDeu{blanks}\tMWEConfidence=0.20,0.90\t1:IRV;2:VID\n"
        f"2\tse{blanks}\t_\t1\n3\tconta{blanks}\t_\t2\n4\t.{blanks}\t_\t*\n\n"
    )
    assert "\tMWEConfidence=0.90\t1:VID\n" in mapped(expressions)

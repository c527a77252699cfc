"""ptnlp-score where gold and system cut the same text differently, or hold different texts."""

import unicodedata

import pytest
from commands import failure, output
from score_files import columns, conllu, counts, scores, write

WRITTEN_ALIKE = [
    ["Foz/B-X do/I-X Tua/I-X", "Foz/B-X de/I-X o/I-X Tua/I-X", "FOZ/B-X DO[DE/I-X O/I-X] TUA/I-X"],
    ["à/O Sé/B-X", "a/O a/O Sé/B-X", "à[a/O a/O] Sé/B-X"],
    ["No/O Porto/B-X", "Em/O o/O Porto/B-X", "En/O o/O Porto/B-X", "No[Em/O o/O] Porto/B-X"],
    ["dentre/O elas/B-X", "de/O entre/O elas/B-X"],
    ["ri-se/B-X", "ri/B-X se/I-X", "ri-/B-X se/I-X", "ri/B-X -/I-X se/I-X", "ri-se[ri/B-X se/I-X]"],
    ["vendê-lo/B-X", "vender/B-X lo/I-X", "vendê-lo[vendê/B-X lo/I-X]"],
    ["ver-se-á/B-X", "verá/B-X se/I-X", "ver-se-á[verá/B-X se/I-X]"],
    ["luso-belga/B-X", "luso/B-X -/I-X belga/I-X"],
    ["além-mar/B-X", "além/B-X mar/I-X"],
    ["do(a)/B-X", "de/B-X o/I-X (/I-X a/I-X )/I-X"],
    ["Conceição/B-X", unicodedata.normalize("NFD", "Concei\u00adção/B-X")],
]


def overall(folder, gold, system):
    return counts(scores(folder, gold, system)["spans"]["overall"])


@pytest.mark.parametrize("ways", WRITTEN_ALIKE)
def test_every_convention_matches_every_other(tmp_path, ways):
    pairs = [(ours, theirs) for ours in ways for theirs in ways]
    gold, system = (conllu(*side) for side in zip(*pairs, strict=True))
    assert overall(tmp_path, gold, system) == (len(pairs),) * 3


@pytest.mark.parametrize(
    ("gold", "system", "expected"),
    [
        ("no/O Porto/B-X", "no[em/O o/B-X] Porto/I-X", (1, 1, 0)),
        ("em/O o/B-X Porto/I-X", "no[em/B-X o/I-X] Porto/I-X", (1, 1, 0)),
        ("em/O o/B-X Porto/I-X", "no/B-X Porto/I-X", (1, 1, 1)),
        ("a/O o/B-X Porto/I-X", "ao/B-X Porto/I-X", (1, 1, 1)),
        ("no/B-X", "no[em/B-X o/B-X]", (1, 2, 1)),
        ("no[em/B-X o/B-X]", "no/B-X", (2, 1, 1)),
        ("Faro/B-X -/O Beja/B-X", "Faro-Beja/B-X", (2, 1, 0)),
        ("S./B-X Brás/I-X ./O", "S.Brás./B-X", (1, 1, 0)),
        ("-/O 5/B-X", "-5/B-X", (1, 1, 0)),
    ],
)
def test_a_span_must_cover_the_same_letters(tmp_path, gold, system, expected):
    assert overall(tmp_path, conllu(gold), conllu(system)) == expected


def test_sentence_breaks_may_differ(tmp_path):
    gold = columns("Viu/O J./B-X Reis/I-X ./O", "Faro/B-X", "Beja/B-X ./O")
    system = conllu("Viu/O J/B-X ./I-X", "Reis/B-X ./O Faro/B-X Beja/B-X", "./O")
    assert overall(tmp_path, gold, system) == (3, 4, 2)


def test_the_tokenizers_output_aligns_with_whole_tokens(tmp_path):
    text = "Dir-lhe-ia isso à porta do Sr. Reis.Depois viu-a nos Açores."
    gold = columns(" ".join(f"{token}/X" for token in text.split()))
    found = scores(tmp_path, gold, output("tokenize", stdin=text), "--task", "ud")["ud"]
    assert counts(found["Tokens"]) == (10, 13, 8)


def test_a_huge_word_against_its_letters(tmp_path):
    gold = "ab" * 30_000 + "\tB-X\n"
    assert overall(tmp_path, gold, "a\tB-X\nb\tI-X\n" + "a\tI-X\nb\tI-X\n" * 29_999) == (1, 1, 1)


@pytest.mark.parametrize(
    ("system", "system_place", "gold_place"),
    [
        (
            ["Ana viu", "o rio azul"],
            ":5: the texts differ: this line has 'rio azul'",
            ":5 has 'mar",
        ),
        (["Ana viu omarverde"], ":3: the texts differ", ":6 has 'azul'"),
        (["Ana viu", "o mar"], ":5: the texts differ: this line is the last word", ":6 has 'azul'"),
        (["Ana viu"], ":2: the texts differ: this line is the last word", ":4 has 'o mar azul'"),
        (["Ana viu", "o mar azul", "Fim"], ":8: the texts differ", ":6 is the last word"),
        (["Ana viu", "- o mar azul"], ":4: the texts differ", ":4 has"),
    ],
)
def test_different_texts_are_an_error_naming_both_lines(tmp_path, system, system_place, gold_place):
    gold = write(tmp_path, "gold", columns("Ana/B-X viu/O", "o/O mar/O azul/O"))
    tagged = columns(*(text.replace(" ", "/O ") + "/O" for text in system))
    message = failure("score", gold, stdin=tagged)
    assert f"<stdin>{system_place}" in message
    assert f"{gold}{gold_place}" in message


def test_empty_input(tmp_path):
    empty, gold = write(tmp_path, "empty", ""), write(tmp_path, "gold", columns("Ana/B-X"))
    assert output("score") == output("score", empty, empty) == ""
    assert "the system's file has none" in failure("score", gold)
    assert "gold has none" in failure("score", empty, gold)
    assert "training data has no words" in failure("score", "--train", empty, gold, gold)


def test_stdin_is_one_file_only():
    assert "stdin" in failure("score", "-", "-", status=2)

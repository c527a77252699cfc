"""ptnlp-tag --confidence."""

import re

import conllu
import pytest
from commands import failure, output
from training_runs import words

from ptnlp.corpus.confidence import write_confidences
from ptnlp.corpus.layout import MWE
from ptnlp.corpus.spans import Span
from ptnlp.corpus.vmwe_codes import write_expressions
from ptnlp.formats.reader import ReadOptions, parse_text

TEXT = "Maria Sousa tomou uma decisão no Rio Grande do Sul. Choveu."


@pytest.fixture(scope="module")
def tokens():
    return output("tokenize", stdin=TEXT)


@pytest.fixture(scope="module")
def confident(tokens):
    return output("tag", "-m", "ner", "-m", "pos", "-m", "vmwe", "--confidence", stdin=tokens)


def test_first_words_get_it_and_nothing_else_changes(tokens, confident):
    for key, firsts in ("NERConfidence", ["Maria", "Rio"]), ("MWEConfidence", ["tomou"]):
        found = {w["form"]: w["misc"][key] for w in words(confident) if key in w["misc"]}
        assert list(found) == firsts
        assert all(0.3 < float(value) <= 1 for value in found.values())
    plain = output("tag", "-m", "ner", "-m", "pos", "-m", "vmwe", stdin=tokens)
    assert re.sub(r"\|\w+Confidence=\d\.\d\d", "", confident) == plain


def test_retagging_a_field_leaves_none_of_its_old_confidences(confident):
    stale = confident.replace("NER=O", "NER=O|NERConfidence=0.11")
    assert output("tag", "-m", "ner", stdin=stale) == re.sub(r"\|NERConf[^|\t]*", "", confident)
    assert words(output("tag", "-m", "ner", "--confidence", stdin=stale)) == words(confident)
    assert "MWEConfidence" not in output("tag", "-m", "vmwe", stdin=confident)


def test_the_key_follows_the_field(tokens):
    tagged = output("tag", "-m", "ner", "--output-field", "Entity", "--confidence", stdin=tokens)
    assert "EntityConfidence" in words(tagged)[0]["misc"]


def test_plain_columns_get_a_further_column():
    tagged = output("tag", "-m", "ner", "--confidence", stdin="Fui O\na O\nBraga B-LOCAL\n")
    assert re.fullmatch(r"Fui O O _\na O O _\nBraga B-LOCAL B-LOCAL \d\.\d\d\n\n", tagged)


def test_expressions_that_open_together_are_listed_as_their_codes_are(tokens):
    sentence = next(parse_text([tokens], "x", ReadOptions()))
    spans = [Span("VID", (2, 7)), Span("LVC.full", (2, 4))]
    write_expressions(sentence, spans)
    write_confidences(sentence, MWE, spans, [0.25, 0.75])
    assert sentence.values(MWE)[2] == "1:LVC.full;2:VID"
    assert conllu.parse(sentence.render())[0][2]["misc"]["MWEConfidence"] == "0.75,0.25"


@pytest.mark.parametrize(
    ("model", "given", "message"),
    [
        ("pos", "", "needs a model of entities"),
        ("ner", "# global.columns = ID FORM\n1\tSim\n", "no place for --confidence"),
        ("vmwe", "1\tSim\tnsp\t_\n2\t.\t_\t_\n", "no place for --confidence"),
    ],
)
def test_without_spans_or_a_place_it_is_an_error(model, given, message):
    assert message in failure("tag", "-m", model, "--confidence", stdin=given)


def test_the_further_column_is_read_as_confidence_and_never_as_a_prediction():
    gold = "Fui O\na O\nViana B-LOCAL\ndo I-LOCAL\nCastelo I-LOCAL\n"
    tagged = output("tag", "-m", "ner", "--confidence", stdin=gold)
    chance = tagged.split("\n")[2].split()[-1]
    assert f"\t{chance}\t" in output("spans", "--min-confidence", chance, stdin=tagged)
    doubtful = tagged.replace(chance, "0.10")
    assert "Viana" not in output("spans", "--min-confidence", "0.5", stdin=doubtful)
    assert "100.00" in output("score", stdin=tagged)
    other_numbers = tagged.replace(" _", " 0.50")
    assert '"confidence": null' in output("spans", "--json", stdin=other_numbers)

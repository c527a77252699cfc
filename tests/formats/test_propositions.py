"""Universal Propositions: a column of semantic roles for each predicate."""

import json

import conllu
import pytest
from commands import failure, output

from ptnlp.formats.reader import ReadOptions, parse_text
from ptnlp.formats.writer import SentenceWriter
from ptnlp.tasks.roles import PREDICATE, ROLE, RoleTask


def sentence(*words):
    """Each word is its form, its mark and its roles."""
    rows = []
    for number, word in enumerate(words, 1):
        form, mark, *roles = word.split()
        sense = f"{form}.01" if mark == "Y" else "_"
        rows.append([str(number), form, form, "X", "X", "_", "0", "dep", mark, sense, *roles])
    return '# id="1"\n' + "".join("\t".join(row) + "\n" for row in rows) + "\n"


NONE = sentence("Bom _", "dia _")
TWO = sentence("Rui _ A0 A0", "quer Y _ _", "ler Y A1 _", "hoje _ _ AM-TMP")
ONE = sentence("Ana _ A0", "saiu Y _")


def read(text, **options):
    return list(parse_text([text], "test", ReadOptions(**options)))


@pytest.mark.parametrize("n_plain", [0, 1, 400])
def test_passes_byte_for_byte_however_late_the_first_predicate(n_plain, tmp_path):
    text = NONE * n_plain + TWO + NONE + ONE
    with (tmp_path / "copy").open("wb") as stream:
        writer = SentenceWriter(stream)
        for each in read(text):
            writer.write(each)
    assert (tmp_path / "copy").read_text() == text
    assert {each.layout.format for each in read(text)[n_plain:]} == {"propositions"}


def test_format_can_be_named():
    assert read(NONE, format="propositions")[0].layout.format == "propositions"


def test_a_missing_column_is_named():
    text = sentence("Rui _ A0", "quer Y _", "ler Y A1")
    message = failure("convert", "--to", "conllu", stdin=ONE + text)
    assert ":6: expected 12 columns, found 11" in message


def test_conllu_keeps_the_roles():
    (converted,) = conllu.parse(output("convert", "--to", "conllu", stdin=TWO))
    assert converted[2]["misc"] == {"FILLPRED": "Y", "SENSE": "ler.01", "ROLE1": "A1"}
    assert converted[3]["misc"] == {"ROLE2": "AM-TMP"}


def test_one_sentence_per_predicate_and_back():
    plain, gold = read(NONE + TWO)
    first, second = RoleTask.instances(gold)
    assert RoleTask.instances(plain) == []
    assert first.values(PREDICATE) == ["-1", "0", "1", "2"]
    assert second.values(ROLE) == ["B-A0", "O", "O", "B-AM-TMP"]
    (blind,) = read(sentence("Rui _ _ _", "quer Y _ _", "ler Y _ _", "hoje _ _ _"))
    assert RoleTask.instances(blind)[0].values(ROLE) == ["O"] * 4
    RoleTask(ROLE, [], {}).gather(blind, [first, second], "model")
    assert blind.render() == TWO


def test_distances_are_clipped():
    (long,) = read(sentence(*["já _ _"] * 25, "vai Y _", *["lá _ _"] * 25))
    distances = RoleTask.instances(long)[0].values(PREDICATE)
    assert distances == ["-20"] * 5 + [str(d) for d in range(-20, 21)] + ["20"] * 5


def test_roles_are_scored_by_predicate(tmp_path):
    (tmp_path / "gold").write_text(NONE + TWO + ONE)
    system = sentence("Rui _ A0 A1", "quer Y _ _", "ler Y A1 _", "hoje _ AM-TMP _")
    scores = json.loads(output("score", "--json", tmp_path / "gold", stdin=NONE + system + ONE))
    assert [scores["roles"]["overall"][key] for key in ("correct", "gold", "system")] == [3, 5, 5]
    assert scores["roles"]["classes"]["A0"]["f1"] == 80
    assert scores["roles"]["classes"]["AM-TMP"]["f1"] == 0


def test_roles_are_mapped_and_compared(tmp_path):
    gold, other, rules = (tmp_path / name for name in ("gold", "other", "map"))
    gold.write_text(TWO)
    other.write_text(TWO.replace("AM-TMP", "_").replace("A0", "A1"))
    rules.write_text("AM-TMP O\n* A\n")
    scores = json.loads(output("score", "--json", "--map", rules, "--compare", other, gold, gold))
    assert scores["comparison"]["metrics"]["F1"]["other"] == 100


def test_differing_predicates_are_refused(tmp_path):
    (tmp_path / "gold").write_text(TWO)
    system = sentence("Rui _ A0", "quer _ _", "ler Y _", "hoje _ _")
    assert "gold:3: the predicates differ: 'quer'" in failure(
        "score", tmp_path / "gold", stdin=system
    )

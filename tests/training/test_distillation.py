"""A student that learns from a teacher's labels on raw text."""

import numpy as np
import pytest
from commands import failure, output, run
from toy_corpus import as_columns, as_conllu, sentences
from training_runs import TINY, card, entities, tag_text, train_arguments, train_here, words, write

from ptnlp.corpus.table import Table
from ptnlp.files.errors import UserError
from ptnlp.formats.reader import read_sentences
from ptnlp.tagging.tagger import Tagger
from ptnlp.training.distill import ensemble, teacher

# The gold sentences know of no date, so only the teacher can tell the student of one.
TEXT = "".join(f"Ana saiu em {year}. Rui Matos voltou a Braga.\n\n" for year in range(1950, 1990))
SETTINGS = [option.removeprefix("--set=") for option in TINY]


@pytest.fixture
def files(tmp_path):
    return write(tmp_path / "gold", as_columns(sentences(40, seed=1))), write(
        tmp_path / "raw", TEXT
    )


def test_the_student_learns_what_only_the_teacher_knows(tmp_path, files):
    gold, text = files
    teaching = ["--set", f"teacher={{model='ner', text='{text}'}}", "--dev", "none"]
    done = run("train", *train_arguments(gold, tmp_path / "student", *teaching))
    assert "the teacher has labelled" in done.stderr
    found = entities(tag_text("Ana saiu em 1971.", tmp_path / "student"))
    assert ("TEMPO", "1971") in found
    assert "taught by ner" in card(tmp_path / "student")["trained"]
    (shard,) = (tmp_path / "student.labels").glob("*.conllu")
    assert shard.read_text() == output(
        "tag", "-m", "ner", stdin=output("tokenize", "--no-offsets", stdin=TEXT)
    )


def test_labelling_carries_on_where_it_stopped_and_is_not_done_again(tmp_path, files, monkeypatch):
    monkeypatch.setattr(teacher, "SHARD_WORDS", 100)
    gold, text = files
    settings = [*SETTINGS, "training.epochs=1", f"teacher={{model='ner', text='{text}'}}"]

    def n_labelled(*more):
        notes = train_here(tmp_path / "student", gold, "fast", [*settings, *more], ["none"])
        return sum("has labelled" in note for note in notes)

    assert n_labelled() == 3
    unbroken = (tmp_path / "student").read_bytes()
    min((tmp_path / "student.labels").glob("*.conllu")).unlink()
    assert n_labelled() == 1
    assert (tmp_path / "student").read_bytes() == unbroken
    assert n_labelled("teacher.soft_weight=0") == 0
    assert (tmp_path / "student").read_bytes() != unbroken
    assert n_labelled("teacher.temperature=3") == 3


@pytest.mark.parametrize(
    ("model", "fields", "expected"),
    [("pos", ("LEMMA", "UPOS", "FEATS"), "ADV"), ("vmwe", ("MWE",), "VID")],
)
def test_any_task_can_be_taught_but_not_from_held_out_text(tmp_path, model, fields, expected):
    gold = write(tmp_path / "gold", as_conllu(sentences(20, seed=1), fields))
    held_out = write(tmp_path / "held", "Ana\ncomeu\num\nbolo\n.\n")
    text = write(tmp_path / "raw", "Ele abriu mão do cargo ontem. Ana comeu um bolo.")
    settings = [
        "training.epochs=1",
        f"exclude={held_out}",
        f"teacher={{model='{model}', text='{text}'}}",
    ]
    notes = train_here(tmp_path / "student", gold, "fast", [*SETTINGS, *settings], ["none"])
    assert any("1 sentences to train on, 0 for dev, 1 excluded" in note for note in notes)
    assert expected in output("models", tmp_path / "student")


def test_students_of_different_tasks_share_one_labelling(tmp_path):
    text, folder = write(tmp_path / "raw", TEXT), tmp_path / "labels"
    teaching = ["training.epochs=1", f"teacher={{model='pos', text='{text}', folder='{folder}'}}"]
    n_labelled = []
    for fields in (["UPOS"], ["UPOS", "LEMMA"]):
        gold = write(tmp_path / "gold", as_conllu(sentences(20, seed=1), fields))
        notes = train_here(tmp_path / "student", gold, "fast", [*SETTINGS, *teaching], ["none"])
        n_labelled.append(sum("has labelled" in note for note in notes))
    assert n_labelled == [1, 0]


def test_a_teacher_of_another_task_and_text_that_is_not_raw(tmp_path, files):
    gold, text = files
    teaching = f"teacher={{model='macmorpho', text='{text}'}}"
    message = failure(
        "train", *train_arguments(gold, tmp_path / "student", "--dev=none"), f"--set={teaching}"
    )
    assert "macmorpho: predicts no NER" in message
    write(text, as_conllu(sentences(2, seed=1)))
    with pytest.raises(UserError, match="CoNLL-U already"):
        train_here(tmp_path / "student", gold, "fast", [f"teacher={{model='ner', text='{text}'}}"])


def test_what_overrules_the_network_is_remembered_from_gold_alone(tmp_path):
    treebank = as_conllu(sentences(20, seed=1)).replace("\tADV\t", "\tSYM\t")
    gold, text = (
        write(tmp_path / "gold", treebank),
        write(tmp_path / "raw", "Ele vendeu 😀 barato."),
    )
    settings = ["training.epochs=1", f"teacher={{model='pos', text='{text}'}}"]
    train_here(tmp_path / "student", gold, "fast", [*SETTINGS, *settings], ["none"])
    assert b"vendeu" not in (tmp_path / "student").read_bytes()
    assert words(tag_text("Ana 🎉 saiu.", tmp_path / "student"))[1]["upos"] == "SYM"


def test_several_teachers_are_averaged(tmp_path, files):
    gold, text = files
    for seed in (1, 2):
        settings = [*SETTINGS, "training.epochs=1", f"training={{seed={seed}, recased_share=0}}"]
        train_here(tmp_path / f"{seed}", gold, "fast", settings, ["none"])
    parts = ensemble.load_members([str(tmp_path / "1"), str(tmp_path / "2")])

    def scores(tagger):
        readings = tagger.read(Table(list(read_sentences(str(gold)))))
        return tagger.predict_window(readings, lambda decision: decision.scores)[1][0]

    first, second = (scores(Tagger.load(part)) for part in parts)
    assert not np.allclose(first, second, atol=0.1)
    assert np.allclose(scores(ensemble.averaged_tagger(parts, "cpu")), (first + second) / 2)

    def teach(*models):
        teaching = f"teacher={{model={list(map(str, models))}, text='{text}'}}"
        train_here(tmp_path / "student", gold, "fast", [*SETTINGS, teaching], ["none"])

    teach(tmp_path / "1", tmp_path / "2")
    assert "taught by 1 and 2" in card(tmp_path / "student")["trained"]
    with pytest.raises(UserError, match="cannot be averaged"):
        teach(tmp_path / "1", "ner")


def test_a_renamed_class_is_renamed_in_the_doubts_too(tmp_path, files):
    gold, text = files
    settings = [
        *SETTINGS,
        "corpora.0.rename={TEMPO='DATA'}",
        f"teacher={{model='ner', text='{text}', soft_weight=20}}",
    ]
    train_here(tmp_path / "student", gold, "fast", settings, ["none"])
    tokens = output("tokenize", stdin="Ana saiu em 1971.")
    year = words(output("tag", "--confidence", "-m", tmp_path / "student", stdin=tokens))[3]["misc"]
    assert (year["NER"], float(year["NERConfidence"]) > 0.8) == ("B-DATA", True)

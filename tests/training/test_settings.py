"""Faulty settings, and those that a run would ignore, are refused by name before any training."""

import re

import pytest
from commands import FIXTURES
from in_process import run_here
from toy_corpus import as_columns, as_conllu, sentences
from training_runs import write

from ptnlp.files.errors import UserError
from ptnlp.files.settings import parse_settings
from ptnlp.formats.reader import read_sentences
from ptnlp.training.config import RunConfig, read_settings
from ptnlp.training.tagger.request import Request, resolve

TOY = sentences(20, seed=1)
TEXTS = {
    "spans": as_columns(TOY),
    "tags": as_columns(TOY, "UPOS", whole_tokens=False),
    "vmwe": as_conllu(TOY, ("LEMMA", "UPOS", "MWE")),
    "ud": as_conllu(TOY, ("LEMMA", "UPOS")),
}


def parsed(*assignments):
    return parse_settings(RunConfig, read_settings(None, assignments))


@pytest.mark.parametrize(
    ("setting", "message"),
    [
        ("training.epochs=2.5", "training.epochs must be a whole number"),
        ("training.epochs=true", "training.epochs must be a whole number"),
        ("training.epochs=0", "training.epochs must be at least 1"),
        ("encoder.dropout=nan", "encoder.dropout must be from 0 to 0.95"),
        ("encoder.skip=1", "encoder.skip must be true or false"),
        ("encoder=3", "encoder must be a table"),
        ("heads=3", "heads must be a table"),
        ("heads.tags.decoder=beam", "heads.tags.decoder must be one of crf, softmax"),
        ("heads.tags.decode=crf", "the nearest is heads.tags.decoder"),
        ("features.fields=['UPOS', 3]", "features.fields.1 must be a string"),
        ("teacher.model=ner", "teacher.text must be given"),
    ],
)
def test_a_faulty_setting_is_named(setting, message):
    with pytest.raises(UserError, match=re.escape(message)):
        parsed(setting)


def test_false_turns_a_part_off_and_one_value_stands_for_a_list():
    config = parsed("charlm=false", "features.fields=UPOS", "training.learning_rate=1")
    assert (config.charlm, config.features.fields) == (None, ["UPOS"])
    assert repr(config.training.learning_rate) == "1.0"


def resolved(tmp_path, task, *settings):
    corpus = {"train": [str(write(tmp_path / task, TEXTS[task]))]}
    options = {"config_file": None, "init_from": None, "resume": False, "device": "cpu"}
    options |= {"preset": "fast", "vectors": [], "read": read_sentences, "note": print}
    request = Request(corpus, output=tmp_path / "model", assignments=settings, **options)
    return resolve(request, None)


@pytest.mark.parametrize(
    ("setting", "ignored_in", "read_in"),
    [
        ("training.momentum=0.9", "spans", "spans training.optimiser=sgd"),
        ("training.decay=0.1", "spans", "spans training.schedule=inverse"),
        ("training.anneal_factor=0.1", "spans", "spans training.schedule=anneal"),
        ("training.patience=3", "spans corpora.0.dev=none", "spans"),
        ("training.batch_words=90", "spans training.batch_sentences=4", "spans"),
        ("training.recased_share=0.5", "spans corpora.0.view.case=lower", "spans"),
        ("training.recut_share=0.5", "tags", "vmwe"),
        ("training.swapped_share=0.5", "tags", "spans"),
        ("training.share_without_spans=0.5", "tags", "vmwe"),
        ("corpora.0.share_without_spans=0.5", "tags", "spans"),
        ("corpora.0.rename.local=LUGAR", "tags", "spans"),
        ("corpora.0.rename.PROPN=NOUN", "spans", "ud"),
        ("embeddings.characters.n_filters=8", "spans embeddings.characters.kind=lstm", "spans"),
        ("embeddings.characters.hidden_width=8", "spans", "spans embeddings.characters.kind=lstm"),
        ("embeddings.vectors.as_names=true", "spans embeddings.vectors.default=none", "spans"),
        ("embeddings.hidden_width=8", "spans embeddings.width=0", "spans"),
        ("features.source=pos", "spans", "vmwe"),
        ("features.width=8", "spans", "spans two_phase=separate"),
        ("encoder.n_layers=3", "spans encoder.kind=none", "spans"),
        ("encoder.n_heads=4", "spans", "spans encoder.kind=attention"),
        ("encoder.state_width=16", "spans", "spans encoder.kind=sentence"),
        ("encoder.window=3", "spans", "spans encoder.kind=convolution"),
        ("heads.lemmas.hidden_width=8", "tags", "ud"),
        ("heads.membership.decoder=crf", "spans", "spans two_phase=separate"),
        ("heads.membership.decoder=crf", "spans", "spans two_phase=joint"),
        ("vmwe_scheme=bioes", "spans", "vmwe"),
        ("confidence_temperature=2", "tags", "spans"),
    ],
)
def test_a_setting_is_refused_only_where_it_would_be_ignored(
    tmp_path, setting, ignored_in, read_in
):
    key = setting.partition("=")[0]
    with pytest.raises(UserError, match=f"the setting {key} would be ignored: it needs "):
        resolved(tmp_path, *ignored_in.split(), setting)
    assert resolved(tmp_path, *read_in.split(), setting)[1][0].train


def test_an_unused_part_may_be_turned_off(tmp_path):
    config, _ = resolved(tmp_path, "tags", "training={momentum=0, swapped_share=0}")
    assert config.training.swapped_share == 0


@pytest.mark.parametrize(
    ("command", "setting"),
    [
        (["charlm-train"], "training.batch_words=9"),
        (["charlm-train"], "training.recased_share=0.5"),
        (["charlm-train"], "training.momentum=0.9"),
        (["charlm-train", f"--init-from={FIXTURES}/format-1/charlm.lm"], "text.n_characters=9"),
        (["vectors", "train"], "training.patience=2"),
        (["vectors", "train"], "training.xavier=true"),
    ],
)
def test_the_other_trainers_refuse_what_they_do_not_read(tmp_path, command, setting):
    write(tmp_path / "text.txt", "O gato dorme.\n")
    done = run_here(*command, tmp_path, "-o", tmp_path / "out", "--set", setting)
    assert done.returncode == 1
    assert f"{setting.partition('=')[0]} would be ignored" in done.stderr

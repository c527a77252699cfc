"""A further corpus whose annotators followed other conventions than the first's."""

import pytest
from toy_corpus import as_columns, as_conllu, sentences
from training_runs import TINY, card, tag_text, train_here, words, write

from ptnlp.files.errors import UserError

SETTINGS = [setting.removeprefix("--set=") for setting in TINY]


def train_on_both(folder, first, second):
    paths = write(folder / "first", first), write(folder / "second", second)
    corpora = f"corpora=[{{train='{paths[0]}', dev='none'}}, "
    corpora += f"{{train='{paths[1]}', own_conventions=true}}]"
    train_here(folder / "model", paths[0], "fast", [*SETTINGS, corpora], ["none"])
    return folder / "model"


def test_the_model_writes_the_first_corpus_conventions_even_if_outnumbered(tmp_path):
    other = as_conllu(sentences(400, seed=2), ["UPOS"])
    other = other.replace("\tDET\t", "\tADP\t").replace("\tPUNCT\t", "\tSTOP\t")
    # Only the other corpus has this word.
    other = other.replace("\tnão\t", "\tsempre\t")
    model = train_on_both(tmp_path, as_conllu(sentences(100, seed=1), ["UPOS"]), other)
    tags = [word["upos"] for word in words(tag_text("Ana sempre pintou uma mesa.", model))]
    assert tags == ["PROPN", "ADV", "VERB", "DET", "NOUN", "PUNCT"]
    assert "STOP" not in card(model)["UPOS labels"]


def test_a_crf_cannot_skip_a_class_of_the_other_corpus(tmp_path):
    first = as_columns(sentences(20, seed=1))
    with pytest.raises(UserError, match="second: its label B-GENTE is not one that"):
        train_on_both(tmp_path, first, first.replace("PESSOA", "GENTE"))

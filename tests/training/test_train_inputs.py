"""Gazetteers, semantic roles, separate encoders, augmentation, and a GPU that overflows."""

import random
import re
from collections import Counter

import numpy as np
import pytest
import torch
from commands import FIXTURES, output
from toy_corpus import as_columns, as_conllu, sentences
from training_runs import TINY, entities, scores, tag_text, train_here, write

from ptnlp.backends.torch_backend import TorchBackend
from ptnlp.charlm.embedder import CharLm
from ptnlp.corpus.labels import ClassNames
from ptnlp.corpus.table import Table
from ptnlp.corpus.tag_schemes import decode_spans
from ptnlp.features.gazetteer import Gazetteer
from ptnlp.files.model_file import load_part
from ptnlp.formats.reader import read_sentences
from ptnlp.network.tagger import TaggerNetwork
from ptnlp.tagging.confidence import predict_confidently
from ptnlp.tagging.model import Model, WordFeatures
from ptnlp.tagging.tagger import Tagger, feature_reader
from ptnlp.tokenizer.views import TOKENS, View
from ptnlp.training.config import CorpusConfig, TrainingConfig
from ptnlp.training.data.augmentation import augmented_examples, respelled, respellings
from ptnlp.training.data.corpus import load_corpus
from ptnlp.training.data.dataset import Dataset
from ptnlp.training.tagger import run

SETTINGS = [option.removeprefix("--set=") for option in TINY]


def test_a_gazetteer_finds_names_that_training_never_saw_and_travels_in_the_model(tmp_path):
    generator = random.Random(0)
    names = ["".join(generator.choices("abcdefg", k=6)) for _ in range(220)]
    listed = write(tmp_path / "places", "\ufeff" + "\r\n".join(names[::2]).upper())
    rows = (f"vi O\n{name} {'O' if i % 2 else 'B-LOCAL'}\n\n" for i, name in enumerate(names[:200]))
    corpus = write(tmp_path / "train", "".join(rows))
    train_here(
        tmp_path / "model",
        corpus,
        "cw-window",
        ["training.epochs=3", f"features.gazetteers.places={listed}"],
    )
    listed.unlink()
    found = entities(
        tag_text("".join(f"vi {name}\n\n" for name in names[200:]), tmp_path / "model")
    )
    assert found == [("LOCAL", name) for name in names[200::2]]
    assert str(tmp_path).encode() not in (tmp_path / "model").read_bytes()


@pytest.mark.parametrize(
    ("view", "of_the"), [(TOKENS, "do"), (View("split"), "de o"), (View(), "do")]
)
def test_a_gazetteer_marks_the_longest_name_in_the_model_s_view(tmp_path, view, of_the):
    listed = write(tmp_path / "places", '"Rio"\n\n Rio Grande do Sul \nSul\nGrande Prémio\n')
    marks = Gazetteer.read(str(listed), view).mark(f"RIO Grande {of_the} Sul e rio Grande".split())
    assert "".join(marks) == "BI" + "I" * len(of_the.split()) + "EOSO"


def propositions(count, seed):
    """Two clauses, so that each name has a role for one predicate and none for the other."""
    generator, blocks = random.Random(seed), []
    for _ in range(count):
        a, b, c, d = generator.choices(["Ana", "Rui", "Eva", "Gil"], k=4)
        cells = [(a, "_ _ A0 _"), ("viu", "Y see.01 _ _"), (b, "_ _ A1 _"), ("e", "_ _ _ _")]
        cells += [(c, "_ _ _ A0"), ("viu", "Y see.01 _ _"), (d, "_ _ _ A1")]
        lines = (
            "\t".join([str(i), form, *"_" * 6, *rest.split()])
            for i, (form, rest) in enumerate(cells, 1)
        )
        blocks.append("\n".join(lines) + "\n\n")
    return "".join(blocks)


def test_semantic_roles_are_learned_and_written_a_predicate_at_a_time(tmp_path):
    corpus, test = write(tmp_path / "train", propositions(60, 1)), propositions(5, 2)
    train_here(tmp_path / "model", corpus, "cw-sentence", ["training.epochs=5"])
    blind = test.replace("A0", "_").replace("A1", "_")
    assert output("tag", "-m", tmp_path / "model", stdin=blind) == test


def test_tasks_with_their_own_encoders_still_share_the_lookup_tables(tmp_path):
    spans = write(tmp_path / "spans", as_columns(sentences(80, seed=1)))
    tags = write(tmp_path / "tags", as_columns(sentences(80, seed=2), "UPOS"))
    config = write(tmp_path / "config", f"[[corpora]]\n[[corpora]]\ntrain = '{tags}'\n")
    train_here(
        tmp_path / "model", spans, "cw-window", ["training.epochs=8"], config_file=str(config)
    )
    names = load_part(tmp_path / "model").arrays
    assert sum(name.endswith("encoder.layers.0.weight") for name in names) == 2
    assert sum(name.endswith("words.table.weight") for name in names) == 1
    gold = write(tmp_path / "gold", as_conllu(sentences(20, seed=3), ("NER",)))
    assert scores(tmp_path / "model", gold)["spans"]["overall"]["f1"] > 90
    assert "\tVERB\t" in tag_text("Ana comprou uma casa.", tmp_path / "model")


@pytest.mark.parametrize(
    "pair",
    [
        "acção ação",
        "Direcções Direções",
        "ACTOR ATOR",
        "óptimo ótimo",
        "António Antônio",
        "prémio prêmio",
    ],
)
def test_each_spelling_gives_the_other(pair):
    old, new = pair.split()
    assert (respelled(old), respelled(new)) == (new, old)


@pytest.mark.parametrize("word", ["Açores", "açúcar", "pacto", "atoleiro", "convicção"])
def test_a_word_with_one_spelling_keeps_it(word):
    assert respelled(word) == word


def test_copies_keep_their_spans(tmp_path):
    path = str(write(tmp_path / "train", as_conllu(sentences(400, seed=1), ("NER",))))
    corpus = load_corpus(CorpusConfig([path]), read_sentences, {}, ClassNames())
    reader = feature_reader(WordFeatures([], None, None, {}), corpus.view, "cpu")

    def copies(**shares):
        config = TrainingConfig(**shares)
        return augmented_examples(corpus, reader, config, respellings(corpus, config))

    def names(examples):
        return {
            (span.label, " ".join(x.columns["FORM"][span.start : span.end]))
            for x in examples
            for span in decode_spans(x.columns["NER"])
        }

    assert not copies()
    assert {("LOCAL", "ÉVORA"), ("LOCAL", "évora")} <= names(copies(recased_share=1))
    assert ("PESSOA", "Ines Lopes") in names(copies(unaccented_share=1))
    assert {("LOCAL", "Rio do Sul"), ("LOCAL", "Rio de o Sul")} <= names(copies(recut_share=1))
    swapped = copies(swapped_share=1)
    assert names(swapped) == names(copies(respelled_share=1))
    assert sum(x.columns["FORM"][0] != x.sentence.forms()[0] for x in swapped) > 200


def test_a_batch_that_overflows_is_taken_in_parts_with_the_same_result(tmp_path, monkeypatch):
    corpus = write(tmp_path / "train", as_columns(sentences(60, seed=1)))
    settings = ["training={epochs=1, precision='float32', optimiser='sgd'}"]
    train_here(tmp_path / "whole", corpus, "cw-window", settings)
    forward = TaggerNetwork.forward

    def in_little_memory(network, inputs, heads=None):
        if len(inputs["words"]) > 50:
            raise torch.OutOfMemoryError
        return forward(network, inputs, heads)

    monkeypatch.setattr(TaggerNetwork, "forward", in_little_memory)
    assert any(
        "out of memory" in x for x in train_here(tmp_path / "parts", corpus, "cw-window", settings)
    )
    whole, parts = load_part(tmp_path / "whole"), load_part(tmp_path / "parts")
    for name in (name for name in whole.arrays if name.startswith("weights/")):
        np.testing.assert_allclose(parts.arrays[name], whole.arrays[name], rtol=2e-3, atol=1e-6)

    model, given = Model.from_part(whole), list(read_sentences(str(corpus)))
    reader = feature_reader(model.features, model.view, "cpu")
    in_torch = Tagger(model, TorchBackend.load(model.build_network(), whole, "cpu"), reader)
    assert in_torch.predict(given) == Tagger.load(whole).predict(given)


def test_a_model_that_gains_an_lm_starts_as_its_parent(tmp_path, two_layer_lm):
    corpus = write(tmp_path / "train", as_columns(sentences(60, seed=1)))
    train_here(tmp_path / "parent", corpus, "fast", SETTINGS, ["none"])
    settings = [
        "training={epochs=1, learning_rate=0}",
        f"charlm={{model='{two_layer_lm}', width=6}}",
    ]
    train_here(tmp_path / "child", corpus, "fast", settings, init_from=str(tmp_path / "parent"))
    given = Table(list(read_sentences(str(corpus))))
    parent, child = (Tagger.load(load_part(tmp_path / name)) for name in ("parent", "child"))
    assert child.model.features.charlm
    expected, found = (predict_confidently(x, x.read(given))[1][0] for x in (parent, child))
    # A weight may round to the next byte.
    np.testing.assert_allclose(np.concatenate(found), np.concatenate(expected), atol=3e-3)


def test_confidences_are_softened_where_dev_shows_the_model_too_sure(tmp_path):
    text, generator = as_columns(sentences(150, seed=1)), random.Random(0)
    blocks = (
        x.replace("LOCAL", "OUTRO") if generator.random() < 0.7 else x for x in text.split("\n\n")
    )
    corpus, dev = write(tmp_path / "train", text), write(tmp_path / "dev", "\n\n".join(blocks))

    def mean_confidence(*settings):
        train_here(
            tmp_path / "model",
            corpus,
            "fast",
            [*SETTINGS, f"corpora.0.dev={dev}", *settings],
            ["none"],
        )
        tagger = Tagger.load(load_part(tmp_path / "model"))
        return np.concatenate(
            predict_confidently(tagger, tagger.read(Table(list(read_sentences(str(dev))))))[1][0]
        ).mean()

    assert 0.6 < mean_confidence() < 0.95 < mean_confidence("confidence_temperature=1")


def batches_of(tmp_path, monkeypatch, preset, settings):
    """Those that a run learns from."""
    made, make = [], Dataset.batch

    def recording(dataset, *arguments):
        made.append(make(dataset, *arguments))
        return made[-1]

    corpus = write(tmp_path / "train", as_columns(sentences(120, seed=1)))
    with monkeypatch.context() as patch:
        patch.setattr(Dataset, "batch", recording)
        train_here(tmp_path / "model", corpus, preset, [*SETTINGS, *settings], ["none"])
    return made


def test_each_epoch_recases_other_sentences(tmp_path, monkeypatch):
    settings = ["embeddings.capitals.width=2", "training={epochs=12, recased_share=0.25}"]
    in_capitals, n_sentences = Counter(), 0
    for batch in batches_of(tmp_path, monkeypatch, "fast", settings):
        cuts = batch.lengths.cumsum()[:-1]
        kinds = np.split(batch.types["capitals"][batch.type_of_word], cuts)
        letters = np.split(batch.types["characters"][batch.type_of_word], cuts)
        n_sentences += len(kinds)
        in_capitals.update(x.tobytes() for x, k in zip(letters, kinds, strict=True) if k[0] == 1)
    assert n_sentences == pytest.approx(12 * 120 * 1.5, rel=0.05)
    assert in_capitals.total() == pytest.approx(12 * 120 * 0.25, rel=0.15)
    assert len(in_capitals) > 2 * 120 * 0.25


def test_vectors_too_many_to_keep_are_computed_for_each_batch(tmp_path, monkeypatch):
    lm = FIXTURES / "format-1" / "charlm.lm"
    settings = [f"charlm.model={lm}", "training={epochs=1, recased_share=0}"]
    kept = batches_of(tmp_path, monkeypatch, "fast+charlm", settings)
    model = (tmp_path / "model").read_bytes()
    monkeypatch.setattr(run, "MOST_KEPT_LM_VALUES", 100)
    sizes, embed = [], CharLm.embed
    monkeypatch.setattr(CharLm, "embed", lambda lm, x: sizes.append(len(x)) or embed(lm, x))
    batches_of(tmp_path, monkeypatch, "fast+charlm", settings)
    assert sizes == [len(batch.lengths) for batch in kept]
    assert (tmp_path / "model").read_bytes() == model


def test_a_folding_model_reads_a_sentence_in_capitals_as_it_reads_lower_case(tmp_path):
    corpus = write(tmp_path / "train", as_columns(sentences(120, seed=1)))
    settings = [*SETTINGS, "training.epochs=2", "corpora.0.view.case=folded"]
    train_here(tmp_path / "model", corpus, "fast", settings, ["none"])
    train_here(
        tmp_path / "child", corpus, "fast", ["training.epochs=1"], init_from=str(tmp_path / "model")
    )
    for name in ("model", "child"):
        tagger = Tagger.load(load_part(tmp_path / name))
        for text, is_folded in {
            "RUI MORA EM BRAGA .": True,
            "O ARTIGO 5º FOI ALTERADO": True,
            "RUI mora em BRAGA E FARO": False,
            "EUA , ONU , UE ( 1994 )": False,
        }.items():
            seen = " ".join(tagger.model.view.apply_to_forms(text.split()).forms)
            assert seen == (text.lower() if is_folded else text)
    lower = write(
        tmp_path / "lower", re.sub(r"(?m)^\S+", lambda x: x[0].lower(), corpus.read_text())
    )
    train_here(
        tmp_path / "low", lower, "fast", ["training.epochs=1"], init_from=str(tmp_path / "model")
    )
    assert load_part(tmp_path / "low").header["view"]["case"] == "lower"

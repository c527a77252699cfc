"""ONNX Runtime and torch run the same network."""

import gc
import random

import pytest
from toy_corpus import sentences

from ptnlp.backends.torch_backend import TorchBackend
from ptnlp.corpus.layout import Layout
from ptnlp.corpus.sentence import Sentence
from ptnlp.features import type_cache
from ptnlp.tagging.model import Model, load_tagger_part
from ptnlp.tagging.tagger import Tagger, feature_reader


def sample():
    """Plain sentences, and word salad, on which scores lie closer together."""
    plain = [[word["FORM"] for word in built.words] for built in sentences(60, seed=6)]
    forms, generator = [form for sentence in plain for form in sentence], random.Random(0)
    texts = [*plain, [], *(generator.choices(forms, k=k) for k in (1, 2, 30, 90, 1200))]
    return [Sentence(Layout("columns", ("FORM",)), [], [[x] for x in text]) for text in texts]


@pytest.mark.parametrize("name", ["ner", "pos", "macmorpho", "vmwe", "ner-charlm"])
def test_onnx_and_torch_differ_only_in_close_calls(name):
    part = load_tagger_part(name)
    model = Model.from_part(part)
    runtime = TorchBackend.load(model.build_network(), part, "cpu")
    in_torch = Tagger(model, runtime, feature_reader(model.features, model.view, "cpu"))
    for expected, found in zip(
        in_torch.predict(sample()), Tagger.load(part).predict(sample()), strict=True
    ):
        assert sum(a != b for a, b in zip(expected[:60], found[:60], strict=True)) <= 1
        expected, found = (
            {
                (i, j * isinstance(x, str), str(x))
                for i, xs in enumerate(side)
                for j, x in enumerate(xs)
            }
            for side in (expected, found)
        )
        assert len(expected ^ found) <= 0.04 * len(expected)


def test_a_cache_that_overflows_changes_no_tag(monkeypatch):
    part = load_tagger_part("pos")
    expected = Tagger.load(part).predict(sample())
    monkeypatch.setattr(type_cache, "CAPACITY", 20)
    assert Tagger.load(part).predict(sample()) == expected


@pytest.mark.parametrize("name", ["ner", "parse", "vmwe", "ner-charlm"])
def test_tagging_leaves_nothing_for_the_garbage_collector(name):
    """The commands seldom run it, so a cycle would make their memory grow with the input."""
    tagger, given = Tagger.load(load_tagger_part(name)), sample()[:20]
    tagger.predict(given)
    gc.collect()
    gc.disable()
    try:
        tagger.predict(given)
        assert gc.collect() == 0
    finally:
        gc.enable()

"""A tagger in 8-bit integers, against the same network in torch."""

import random

import numpy as np
import pytest
import torch
from conftest import FORMS
from msgspec import to_builtins
from test_network_parts import in_torch, scores

from ptnlp.backends.choice import load_backend
from ptnlp.backends.integer_backend import IntegerBackend
from ptnlp.backends.onnx_backend import OnnxBackend
from ptnlp.features.alphabet import Alphabet
from ptnlp.features.forms import FormFeatures
from ptnlp.features.gazetteer import Gazetteer
from ptnlp.features.vocabulary import Vocabulary
from ptnlp.files.model_file import load_of_kind
from ptnlp.files.settings import parse_settings
from ptnlp.network.config import NetworkConfig
from ptnlp.tagging.model import Model, WordFeatures, load_tagger_part
from ptnlp.tasks.tags import TagTask
from ptnlp.tokenizer.views import View
from ptnlp.training.config import merged
from ptnlp.training.export.onnx_export import export

BASE = {
    "embeddings": {"characters": {}, "words": {}, "width": 21},
    "encoder": {"hidden_width": 13, "int8": True},
}
SHAPES = {
    "plain": {},
    "deep, without a skip": {"encoder": {"n_layers": 3, "skip": False}},
    "an encoder for each head": {"encoder": {"shared": False, "n_layers": 1}},
    "hidden layers in the heads": {"heads": {"tags": {"hidden_width": 64}}},
    "added features": {"features": {"gazetteers": {"places": ""}}},
    "stacked features": {"features": {"gazetteers": {"places": ""}, "width": 3}},
    "charlm": {"charlm": {"width": 5}},
}
generator = random.Random(0)
SENTENCES = [generator.choices(FORMS, k=k) for k in [1, 60, *generator.choices(range(1, 9), k=400)]]


def built(settings, lm=None):
    config, features = parse_settings(NetworkConfig, merged(BASE, settings)), {}
    words = Vocabulary([form.lower() for form in FORMS])
    forms = FormFeatures(Alphabet(sorted(set("\2\3" + "".join(FORMS)))), words, 0, None)
    if config.features.gazetteers:
        features["gazetteers"] = {"places": Gazetteer([["braga"]])}
        features["vocabularies"] = {"gazetteer places": Vocabulary(["O", "S"])}
    if config.charlm:
        features["charlm"] = load_of_kind(lm, "charlm")
    heads = [TagTask("XPOS", list(map(str, range(70))), {}), TagTask("UPOS", list("de"), {})]
    model = Model(to_builtins(config), View(), forms, WordFeatures(**features), heads)
    torch.manual_seed(0)
    return model, model.build_network().half().float()


def exported(model, network):
    return load_backend(export(model, network), "cpu", None)


@pytest.mark.parametrize("shape", SHAPES)
def test_scores_are_close_to_those_of_torch(shape, two_layer_lm):
    model, network = built(SHAPES[shape], two_layer_lm)
    backend = exported(model, network)
    assert type(backend) is IntegerBackend
    expected = scores(model, in_torch(network), SENTENCES)
    errors = abs(scores(model, backend, SENTENCES) - expected)
    assert errors.mean() < 0.03 * expected.std()
    assert errors.max() < 0.2 * expected.std()


def test_the_largest_products_do_not_overflow():
    """Every weight and input is at the top of its range, where AVX2's sums would saturate."""
    model, network = built({"encoder": {"n_layers": 1}})
    with torch.no_grad():
        network.types.norm.weight.zero_()
        network.types.norm.bias.fill_(1)
        for name, weight in network.encoder.named_parameters():
            weight.fill_(1 / 32 if "weight" in name else 0)
    expected = scores(model, in_torch(network), SENTENCES[:2])
    np.testing.assert_allclose(
        scores(model, exported(model, network), SENTENCES[:2]), expected, atol=0.03
    )


@pytest.mark.parametrize("name", ["ner", "pos"])
def test_a_sentence_has_the_same_scores_alone_to_the_last_bit(name):
    part = load_tagger_part(name)
    model, backend = Model.from_part(part), load_backend(part, "cpu", None)
    assert type(backend) is IntegerBackend
    alone = np.vstack([scores(model, backend, [sentence]) for sentence in SENTENCES[:4]])
    assert (scores(model, backend, SENTENCES)[: len(alone)] == alone).all()


@pytest.mark.parametrize(
    "settings",
    [
        {"encoder": {"int8": False}},
        {"encoder": {"kind": "bigru"}},
        {"encoder": {"attention": True}},
        {"encoder": {"batch_norm": True}},
        {"embeddings": {"width": 0}},
    ],
)
def test_other_networks_stay_in_float32(settings):
    assert type(exported(*built(settings))) is OnnxBackend

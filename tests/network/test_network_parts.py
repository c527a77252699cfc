"""One set of checks for every encoder and embedding."""

from itertools import accumulate, chain

import numpy as np
import pytest
import torch
from conftest import FORMS
from msgspec import to_builtins

from ptnlp.backends.onnx_backend import OnnxBackend
from ptnlp.backends.torch_backend import TorchBackend, to_tensors
from ptnlp.corpus.table import Table
from ptnlp.decoding.batching import lay_out
from ptnlp.features.alphabet import Alphabet
from ptnlp.features.categorical import Categorical
from ptnlp.features.forms import FormFeatures
from ptnlp.features.gazetteer import Gazetteer
from ptnlp.features.vocabulary import Vocabulary
from ptnlp.files.model_file import load_of_kind, load_part, save_part
from ptnlp.files.settings import parse_settings
from ptnlp.network.characters import CHARACTER_KINDS
from ptnlp.network.config import CharactersConfig, NetworkConfig
from ptnlp.network.encoders.grid import Grid
from ptnlp.network.encoders.kinds import ENCODER_KINDS
from ptnlp.tagging.batches import BatchScorer
from ptnlp.tagging.model import Model, WordFeatures
from ptnlp.tagging.tagger import feature_reader
from ptnlp.tasks.tags import TagTask
from ptnlp.tokenizer.views import View
from ptnlp.training.config import merged
from ptnlp.training.export.onnx_export import export
from ptnlp.training.finetune.transformer import fetch_pretrained
from ptnlp.training.word_vectors.vector_file import load_vectors

BASE = {
    "embeddings": {"words": {"width": 6}, "width": 0},
    "encoder": {"hidden_width": 7, "state_width": 12, "n_heads": 3},
}
SMALL = {"width": 4, "n_filters": 5, "hidden_width": 5}
PARTS = {
    **{kind: {"encoder": {"kind": kind}} for kind in ENCODER_KINDS},
    **{
        f"characters {k}": {"embeddings": {"characters": SMALL | {"kind": k}}}
        for k in CHARACTER_KINDS
    },
    "a wide character LSTM": {
        "embeddings": {"characters": {"kind": "bilstm", "width": 4, "hidden_width": 128}}
    },
    "an even window": {"encoder": {"kind": "window", "window": 2, "skip": False}},
    "attention over a BiLSTM": {"encoder": {"attention": True}},
    "three layers, normalised": {"encoder": {"n_layers": 3, "batch_norm": True}},
    "an encoder for each head": {"encoder": {"shared": False}},
    "spelling": {"embeddings": {"spelling": {"n_buckets": 64}, "width": 9}},
    "affixes": {"embeddings": {"affixes": {"prefixes": [2], "suffixes": [1, 3]}}},
    "capitals": {"embeddings": {"capitals": {}}},
    "vectors": {"embeddings": {"vectors": {}}},
    "vectors as names": {"embeddings": {"vectors": {"as_names": True}}},
    "gazetteer": {"features": {"gazetteers": {"places": ""}, "width": 3}},
    "charlm": {"charlm": {"width": 5}},
    "late charlm": {"charlm": {"late": True}},
    "mixed charlm": {"charlm": {"mix": True}},
    "transformer": {"transformer": {"context": False}},
}
SENTENCES = [FORMS[5:12], ["Braga"], FORMS[:40], ["Ü", "x" * 90]]


@pytest.fixture(scope="module", params=PARTS)
def built(request):
    """A model with the part, and its untrained network."""
    settings = merged(BASE, PARTS[request.param])
    if "transformer" in settings:
        settings = merged(
            settings, {"transformer": {"model": request.getfixturevalue("tiny_encoder")}}
        )
    config = parse_settings(NetworkConfig, settings)
    parts = config.embeddings
    forms = FormFeatures(
        parts.characters and Alphabet(sorted(set("\2\3" + "".join(FORMS)))),
        Vocabulary([form.lower() for form in FORMS]),
        64 if parts.spelling else 0,
        parts.vectors and load_vectors(request.getfixturevalue("vector_file")),
        [2, -1, -3] if parts.affixes else [],
        bool(parts.capitals),
        bool(parts.vectors and parts.vectors.as_names),
    )
    features, weights = {}, None
    if config.features.gazetteers:
        features["gazetteers"] = {"places": Gazetteer([["braga"]])}
        features["vocabularies"] = {"gazetteer places": Vocabulary(["O", "S"])}
    if config.charlm:
        features["charlm"] = load_of_kind(request.getfixturevalue("two_layer_lm"), "charlm")
        features["mixes_charlm"] = config.charlm.mix
    if config.transformer:
        features["subwords"], weights = fetch_pretrained(config.transformer)
    heads = [TagTask("XPOS", list("abc"), {}), TagTask("UPOS", list("de"), {})]
    model = Model(to_builtins(config), View(), forms, WordFeatures(**features), heads)
    torch.manual_seed(0)
    network = model.build_network()
    if weights:
        network.transformer.model.load_state_dict(weights)
    # As saving rounds them.
    return model, network.half().float()


@pytest.fixture(scope="module")
def reloaded(built, tmp_path_factory):
    path = tmp_path_factory.mktemp("part") / "model"
    save_part(export(*built), path)
    return load_part(path)


def scores(model, runtime, sentences):
    """Those of both heads side by side, for all the words in order."""
    reader = feature_reader(model.features, model.view, "cpu")
    units = model.view.apply_to_forms(
        list(chain(*sentences)), [0, *accumulate(map(len, sentences))]
    )
    found = {}
    given, types = reader.read(Table([]), units), Categorical.of(units.forms)
    for rows, _, by_head in BatchScorer(model, runtime).batches(given, types):
        found |= zip(rows.tolist(), np.hstack(by_head), strict=True)
    return np.vstack([found[row] for row in range(len(units.forms))])


def in_torch(network):
    runtime = TorchBackend(network, torch.device("cpu"))
    runtime.batch_cells = 10_000
    return runtime


def test_each_part_is_as_wide_as_it_says(built):
    model, network = built
    described = to_tensors(model.forms.describe(FORMS[:5]))
    for name, part in network.types.parts.items():
        assert part(described[name]).shape == (5, part.width)
    assert network.types(described).shape == (5, network.types.width)
    seen = []
    with network.encoder.register_forward_hook(lambda *call: seen.append(call[2].shape)):
        assert scores(model, in_torch(network), SENTENCES[:1]).shape == (7, 5)
    assert seen == [(7, network.encoder.width)]


def test_padding_and_neighbours_in_a_batch_change_nothing(built):
    model, runtime = built[0], in_torch(built[1])
    alone = np.vstack([scores(model, runtime, [sentence]) for sentence in SENTENCES])
    np.testing.assert_allclose(scores(model, runtime, SENTENCES), alone, atol=2e-5)


def test_reloading_changes_nothing(built, reloaded):
    model = Model.from_part(reloaded)
    # Where a CPU has bfloat16, a saved transformer runs in that.
    tolerance = 0.05 if model.features.subwords else 1e-6
    np.testing.assert_allclose(
        scores(model, TorchBackend.load(model.build_network(), reloaded, "cpu"), SENTENCES),
        scores(built[0], in_torch(built[1]), SENTENCES),
        atol=tolerance,
    )


def test_onnx_equals_torch_also_beyond_a_window(built, reloaded):
    if built[0].features.subwords:
        pytest.skip("a transformer runs only in torch")
    sentences = [*SENTENCES, (FORMS * 30)[: built[0].segment_length + 30]]
    np.testing.assert_allclose(
        scores(Model.from_part(reloaded), OnnxBackend(reloaded), sentences),
        scores(built[0], in_torch(built[1]), sentences),
        atol=2e-5,
    )


@pytest.mark.parametrize("kind", sorted(ENCODER_KINDS.keys() - {"none"}))
def test_an_encoder_reads_both_neighbours_and_their_order(kind):
    config = parse_settings(NetworkConfig, merged(BASE, PARTS[kind])).encoder
    torch.manual_seed(0)
    encoder, words = ENCODER_KINDS[kind](config, input_width=4).eval(), torch.randn(4, 4)
    grid = Grid(**to_tensors(lay_out(np.array([3]))))
    middle = [encoder(words[x], grid)[1] for x in ([0, 1, 2], [3, 1, 2], [0, 1, 3], [2, 1, 0])]
    assert all((other - middle[0]).abs().max() > 1e-4 for other in middle[1:])


@pytest.mark.parametrize(("kind", "width"), [("lstm", 3), ("lstm", 128), ("bilstm", 128)])
def test_a_character_lstm_reads_each_word_to_its_end(kind, width):
    config = CharactersConfig(kind=kind, width=4, hidden_width=width)
    part, lengths = CHARACTER_KINDS[kind](config, 9).eval(), [20, *range(3, 20)]
    words = [torch.randint(1, 9, (length,)) for length in lengths]
    for word, found in zip(words, part(torch.nn.utils.rnn.pad_sequence(words, True)), strict=True):
        last = part.forwards(part.table(word))[0][-1]
        backward = part.backwards and part.backwards(part.table(word.flip(0)))[0][-1]
        expected = last.tanh() if kind == "lstm" else torch.cat([last, backward])
        torch.testing.assert_close(found, expected)

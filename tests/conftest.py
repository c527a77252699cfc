"""Small inputs for training, built once and on the spot."""

import os
import random

import pytest
from toy_corpus import sentences

# On a busy machine, torch's threads spend most of a tiny run waiting for each other.
os.environ.setdefault("OMP_NUM_THREADS", "1")

FORMS = sorted({word["FORM"] for built in sentences(300, seed=1) for word in built.words})


@pytest.fixture(scope="session")
def vector_file(tmp_path_factory):
    generator, path = random.Random(0), tmp_path_factory.mktemp("vectors") / "toy.vec"
    lines = [" ".join([form, *(f"{generator.gauss():.3f}" for _ in range(8))]) for form in FORMS]
    path.write_text("\n".join(lines) + "\n", encoding="utf-8")
    return str(path)


@pytest.fixture(scope="session")
def two_layer_lm(tmp_path_factory):
    """Untrained."""
    import torch

    from ptnlp.charlm.model import DIRECTIONS, CharLmModel, DirectionModel
    from ptnlp.features.alphabet import Alphabet
    from ptnlp.files.model_file import save_part
    from ptnlp.training.export.onnx_export import export_charlm

    shape = {"embedding_width": 8, "hidden_width": 12, "n_layers": 2, "projection_width": 0}
    direction = DirectionModel(shape, Alphabet(sorted(set(" \n".join(FORMS)))))
    model = CharLmModel(dict.fromkeys(DIRECTIONS, direction), {})
    path = tmp_path_factory.mktemp("lm") / "two-layers.lm"
    torch.manual_seed(0)
    save_part(export_charlm(model, model.build_network()).with_header(card={}), path)
    return str(path)


@pytest.fixture(scope="session")
def tiny_encoder(tmp_path_factory):
    """An untrained BERT of 64 positions, which spells out every word but the short ones."""
    import torch
    from transformers import BertConfig, BertModel, BertTokenizer

    letters = sorted(set("".join(FORMS)))
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *letters, *(f"##{x}" for x in letters)]
    pieces += [form for form in FORMS if 1 < len(form) < 7]
    folder = tmp_path_factory.mktemp("encoder")
    vocabulary = {piece: number for number, piece in enumerate(pieces)}
    BertTokenizer(vocab=vocabulary, do_lower_case=False).save_pretrained(folder)
    config = BertConfig(
        vocab_size=len(pieces),
        hidden_size=32,
        num_hidden_layers=2,
        num_attention_heads=2,
        intermediate_size=32,
        max_position_embeddings=64,
        initializer_range=0.2,
    )
    torch.manual_seed(0)
    BertModel(config).save_pretrained(folder)
    return str(folder)

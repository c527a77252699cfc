"""A transformer as the tagger's embedding, with a tiny encoder that is built on the spot."""

import json
import random
import shutil
import subprocess
import sys

import numpy as np
import pytest
from commands import output
from conftest import FORMS
from toy_corpus import as_columns, sentences
from training_runs import entities, train_here, write

from ptnlp.corpus.documents import CONTEXT_WORDS
from ptnlp.corpus.table import Table
from ptnlp.features.subwords import Subwords
from ptnlp.files.errors import UserError
from ptnlp.files.model_file import Part, load_part, save_part
from ptnlp.network.config import TransformerConfig
from ptnlp.tagging.tagger import Tagger
from ptnlp.tokenizer.stream import tokenize
from ptnlp.training.finetune.transformer import fetch_pretrained

SETTINGS = [
    "transformer={learning_rate=0.003, frozen_layers=1, frozen_embeddings=false}",
    "training={epochs=5, learning_rate=0.02, precision='float32'}",
]


@pytest.fixture(scope="module")
def model(tmp_path_factory, tiny_encoder):
    folder = tmp_path_factory.mktemp("transformer")
    corpus = write(folder / "train", as_columns(sentences(500, seed=1)))
    encoder = shutil.copytree(tiny_encoder, folder / "encoder")
    train_here(folder / "model", corpus, "transformer", [*SETTINGS, f"transformer.model={encoder}"])
    # The model holds all that it needs.
    shutil.rmtree(encoder)
    return folder / "model"


def test_it_tags_in_a_pipe_and_a_sentence_far_longer_than_its_window(model):
    text = "Pedro comprou uma casa em Braga.\n" + "Ana pintou uma mesa com Clara e " * 200 + "\n"
    tokens = output("tokenize", "--sentence-per-line", stdin=text)
    found = entities(output("tag", "-m", model, stdin=tokens))
    assert found[:2] == [("PESSOA", "Pedro"), ("LOCAL", "Braga")]
    assert found.count(("PESSOA", "Ana")) > 190


def test_only_what_is_not_frozen_is_fine_tuned(model, tiny_encoder):
    before, after = (
        fetch_pretrained(TransformerConfig(tiny_encoder)).weights,
        load_part(model).arrays,
    )
    changed = {
        name.split(".")[2]
        for name, weight in before.items()
        if name.startswith("encoder.layer.")
        and (weight.half().numpy() != after[f"weights/transformer.model.{name}"]).any()
    }
    assert changed == {"1"}


def test_context_comes_from_the_document_and_is_bounded(model):
    tagger, last = Tagger.load(load_part(model)), "Pedro lavou uma porta em Faro."

    def scores_of_last(text):
        readings = tagger.read(Table(list(tokenize(text + last, paragraph_per_line=True))))
        return tagger.predict_window(readings, lambda decision: decision.scores)[1][0][-7:].tolist()

    alone = scores_of_last("")
    assert scores_of_last("Ana saiu.\n") != alone
    assert scores_of_last("Ana saiu.\n\n") == alone
    assert scores_of_last("Ana " * CONTEXT_WORDS + "saiu.\n") == alone


@pytest.mark.parametrize("seed", range(3))
def test_each_word_is_read_at_its_own_first_subword(tiny_encoder, seed):
    from transformers import AutoTokenizer

    generator, tokenizer = random.Random(seed), AutoTokenizer.from_pretrained(tiny_encoder)
    texts = [generator.choices(FORMS, k=k) for k in (1, 9, 150)]
    subwords = fetch_pretrained(TransformerConfig(tiny_encoder)).subwords
    arrays = subwords.describe(texts)
    expected = [tokenizer.encode(form)[1] for text in texts for form in text]
    assert arrays["subwords"].flatten()[arrays["first_subwords"]].tolist() == expected
    assert arrays["subwords"].shape[1] <= 64
    # A word that the tokenizer drops, and one that spells a special token.
    odd = subwords.describe([["\u200b", "[SEP]", "\u200b"]])
    assert len(odd["first_subwords"]) == 3
    assert odd["subwords"].flatten().tolist().count(tokenizer.sep_token_id) == 1


def test_two_words_never_share_a_subword():
    from tokenizers import Tokenizer, models, pre_tokenizers

    pieces = ["<unk>", "▁a", "▁em", "▁2019.", "▁2019", "▁.", "."]
    tokenizer = Tokenizer(models.Unigram([(piece, -1.0) for piece in pieces], 0))
    tokenizer.pre_tokenizer = pre_tokenizers.Metaspace()
    serialised = np.frombuffer(tokenizer.to_str().encode(), np.uint8)
    subwords = Subwords(Part({"window": 64, "padding": 0}, {"tokenizer": serialised}))
    arrays = subwords.describe([["em", "2019", ".", "em", "."]])
    read = [pieces[i] for i in arrays["subwords"].flatten()[arrays["first_subwords"]]]
    assert read == ["▁em", "▁2019", "▁.", "▁em", "."]


def test_no_code_of_an_encoder_or_of_a_model_file_is_run(tmp_path, tiny_encoder, model):
    folder = shutil.copytree(tiny_encoder, tmp_path / "encoder")
    write(folder / "own.py", f"open({str(tmp_path / 'ran')!r}, 'w')")
    code = {"auto_map": {"AutoConfig": "own.Config", "AutoModel": "own.Model"}}
    config = json.loads((folder / "config.json").read_text()) | code
    write(folder / "config.json", json.dumps(config | {"model_type": "own"}))
    with pytest.raises(UserError, match="cannot be loaded"):
        fetch_pretrained(TransformerConfig(str(folder)))

    part = load_part(model)
    subwords = part.needs["subwords"]
    code |= {"_name_or_path": str(folder), "_attn_implementation": str(folder)}
    changed = part.with_header()
    changed.needs = {
        "subwords": subwords.with_header(architecture=subwords.header["architecture"] | code)
    }
    save_part(changed, tmp_path / "model")
    words = ["Pedro", "saiu"]
    assert Tagger.load(load_part(tmp_path / "model")).predict_forms(words) == Tagger.load(
        part
    ).predict_forms(words)
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize("command", ["tag", "train"])
def test_without_the_extra_one_line_says_what_to_install(model, command):
    script = "import sys; sys.modules['transformers'] = None\n"
    script += f"from ptnlp.cli.{command} import main; main()"
    training = [
        "--preset=transformer",
        "--train",
        model.with_name("train"),
        "-o",
        model.with_name("new"),
    ]
    arguments = ["-m", model] if command == "tag" else training
    done = subprocess.run(
        [sys.executable, "-c", script, *arguments], input="", capture_output=True, text=True
    )
    assert (done.returncode, done.stderr.count("\n")) == (1, 1)
    assert "pip install '.[transformer]'" in done.stderr


def test_an_encoder_laid_out_as_bertimbau_with_only_a_list_of_subwords(tmp_path, tiny_encoder):
    import torch
    from transformers import AutoConfig, AutoTokenizer, BertForMaskedLM

    tokenizer, config = (x.from_pretrained(tiny_encoder) for x in (AutoTokenizer, AutoConfig))
    config.save_pretrained(tmp_path)
    weights = BertForMaskedLM(config).state_dict()
    torch.save(weights, tmp_path / "pytorch_model.bin")
    pieces = tokenizer.get_vocab()
    write(tmp_path / "vocab.txt", "\n".join(sorted(pieces, key=pieces.get)) + "\n")
    write(tmp_path / "tokenizer_config.json", '{"do_lower_case": false}')
    subwords, found = fetch_pretrained(TransformerConfig(str(tmp_path)))
    ids = subwords.describe([["Inês", "não", "comprou"]])["subwords"][0].tolist()
    assert ids == tokenizer.encode("Inês não comprou")
    assert all(torch.equal(weight, weights[f"bert.{name}"]) for name, weight in found.items())

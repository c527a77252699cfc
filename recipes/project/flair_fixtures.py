"""Write tests/fixtures/flair: tiny LMs saved by Flair, and its vectors. Needs Flair's Python."""

import argparse
from pathlib import Path
from unittest.mock import patch

import numpy as np
import torch
from flair.data import Dictionary, Sentence
from flair.embeddings import FlairEmbeddings
from flair.models import LanguageModel

LETTERS = "aeo sr\nimnãçtudlA.,"
# Some of their characters are in no dictionary.
SENTENCES = ["A menina leu as lições , e saiu .", "Ω", "`` São 10 € '' 🙂 <unk> não", "a"]
NEWER_KEYS = {"document_delimiter", "recurrent_type", "has_decoder"}


def make_lm(is_forward: bool, width: int, items=("<unk>", *LETTERS), **options) -> LanguageModel:
    dictionary = Dictionary(add_unk=False)
    for item in items:
        dictionary.add_item(item)
    lm = LanguageModel(dictionary, is_forward, width, **{"nlayers": 1, **options}, embedding_size=3)
    # Flair's initial weights are so small that all characters would look alike.
    torch.nn.init.normal_(lm.encoder.weight)
    return lm


def save_as_in_2018(lm: LanguageModel, path: Path, protocol: int) -> None:
    """Save in torch's old format, with the LSTM's weights in one storage, as on a GPU."""
    weights, save = list(lm.rnn.parameters()), torch.save
    torch.nn.utils.vector_to_parameters(torch.nn.utils.parameters_to_vector(weights), weights)

    def old_save(state: dict, file: str, **_: int) -> None:
        state = {key: value for key, value in state.items() if key not in NEWER_KEYS}
        save(state, file, pickle_protocol=protocol, _use_new_zipfile_serialization=False)

    with patch("torch.save", old_save), patch("torch.serialization.location_tag") as location:
        location.return_value = "cuda:0"
        lm.save(path)


def save_checkpoint(lm: LanguageModel, path: Path) -> None:
    optimiser = torch.optim.SGD(lm.parameters(), lr=0.1)
    # Embedding leaves a cache in the dictionary, which is saved with it.
    FlairEmbeddings(lm)
    lm.save_checkpoint(path, optimiser, epoch=1, split=2, loss=3.0)


def vectors(path: Path) -> np.ndarray:
    sentences = [Sentence(text.split()) for text in SENTENCES]
    FlairEmbeddings(str(path)).embed(sentences)
    return np.stack([token.embedding.numpy() for sentence in sentences for token in sentence])


def main(folder: Path, width: int) -> None:
    torch.manual_seed(1)
    folder.mkdir(parents=True, exist_ok=True)
    make_lm(True, width).save(folder / "plain-forward.pt")
    make_lm(False, width).save(folder / "plain-backward.pt")
    save_as_in_2018(make_lm(True, width, LETTERS), folder / "legacy-forward.pt", 4)
    used = FlairEmbeddings(make_lm(False, width, [*LETTERS, "<unk>"])).lm
    save_as_in_2018(used, folder / "legacy-backward.pt", 2)
    deep = make_lm(True, width, nlayers=2, nout=3, document_delimiter=".\n")
    save_checkpoint(deep, folder / "unlike-forward.pt")
    bare = make_lm(False, width + 1, ["<unk>", "<s>", *"🙂 nul"], has_decoder=False)
    bare.save(folder / "unlike-backward.pt")
    make_lm(True, width, recurrent_type="GRU").save(folder / "gru.pt")
    for pair in ("plain", "legacy", "unlike"):
        halves = [vectors(folder / f"{pair}-{name}.pt") for name in ("forward", "backward")]
        np.save(folder / f"{pair}.npy", np.hstack(halves))
    (folder / "sentences.txt").write_text("\n".join(SENTENCES) + "\n", encoding="utf-8")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--width", type=int, default=4, help="units of each LSTM")
    main(**vars(parser.parse_args()))

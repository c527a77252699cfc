"""Flair, given JOB STYLE INPUT, with the networks that sizes.json in the current folder describes.

create    save an untrained pair of LMs and a tagger, which knows the words of a CoNLL-U file
tag       the tokens of a CoNLL-U file
embed     the same, into vectors.npy
train     one pass over a folder from ptnlp-charlm-prepare

The style `tuned` forks a process per core (in training, per direction) after the imports, sorts
sentences by length, and trains in bfloat16 where ptnlp does. `tutorial` is one process with a
thread per core, in float32, that takes sentences as they come and one direction after the other.
"""

import json
import logging
import multiprocessing
import os
import sys
import tempfile
import warnings
from collections import Counter
from collections.abc import Callable, Iterable
from pathlib import Path

import numpy as np
import torch
from flair.data import Dictionary, Sentence
from flair.embeddings import FlairEmbeddings, OneHotEmbeddings, StackedEmbeddings
from flair.models import LanguageModel, SequenceTagger
from flair.trainers.language_model_trainer import LanguageModelTrainer, TextCorpus

JOB, STYLE, INPUT = sys.argv[1:]
IS_TUNED = STYLE == "tuned"
SIZES = json.loads(Path("sizes.json").read_text())
N_CORES = len(os.sched_getaffinity(0))
NAMES = ("forward.pt", "backward.pt")
BATCH_SIZE = 64 if IS_TUNED else 32


def share_out(work: Callable[[object], None], tasks: list, most_processes: int = N_CORES) -> None:
    n_processes = min(N_CORES, most_processes) if IS_TUNED else 1

    def work_through(first: int) -> None:
        torch.set_num_threads(N_CORES // n_processes)
        for task in tasks[first::n_processes]:
            work(task)
        sys.stdout.flush()

    fork = multiprocessing.get_context("fork").Process
    workers = [fork(target=work_through, args=[first]) for first in range(1, n_processes)]
    for worker in workers:
        worker.start()
    work_through(0)
    for worker in workers:
        worker.join()
    sys.exit(any(worker.exitcode for worker in workers))


def read_batches() -> list[list[tuple[int, list[str]]]]:
    """Each sentence is the number of its first token, and its tokens with contractions whole."""
    sentences, n_tokens = [], 0
    for block in Path(INPUT).read_text(encoding="utf-8").strip().split("\n\n"):
        tokens, covered = [], 0
        for number, form, *_ in (x.split("\t") for x in block.split("\n") if x[0] != "#"):
            if (last := int(number.rpartition("-")[2])) > covered:
                tokens.append(form)
                covered = last
        sentences.append((n_tokens, tokens))
        n_tokens += len(tokens)
    if IS_TUNED:
        sentences.sort(key=lambda sentence: len(" ".join(sentence[1])))
    return [sentences[i : i + BATCH_SIZE] for i in range(0, len(sentences), BATCH_SIZE)]


def dictionary_of(items: Iterable[str], add_unk: bool = True) -> Dictionary:
    dictionary = Dictionary(add_unk)
    for item in items:
        dictionary.add_item(item)
    return dictionary


def new_lm(text: str, is_forward: bool) -> LanguageModel:
    alphabet = dict(Counter(text).most_common(SIZES["text"]["n_characters"]))
    shape = (SIZES["network"][key] for key in ("hidden_width", "n_layers", "embedding_width"))
    return LanguageModel(dictionary_of(alphabet), is_forward, *shape, dropout=0)


def create() -> None:
    for name in NAMES:
        new_lm("".join(map(chr, range(256))), name == NAMES[0]).save(Path(name))
    sizes = SIZES["tagger"]
    words = dictionary_of(x for batch in read_batches() for _, tokens in batch for x in tokens)
    table = OneHotEmbeddings(words, embedding_length=sizes["word_width"])
    tagger = SequenceTagger(
        StackedEmbeddings([table, *map(FlairEmbeddings, NAMES)]),
        dictionary_of(sizes["labels"], add_unk=False),
        "ner",
        hidden_size=sizes["hidden_width"],
        rnn_layers=sizes["n_layers"],
        reproject_embeddings=sizes["input_width"],
    )
    # Untrained, it would find an entity at every word, and pay for making each.
    tagger.linear.bias.data[tagger.label_dictionary.get_idx_for_item("O")] = 100
    tagger.save("tagger.pt")


def tag() -> None:
    tagger = SequenceTagger.load("tagger.pt")

    def work(batch: list[tuple[int, list[str]]]) -> None:
        sentences = [Sentence(tokens) for _, tokens in batch]
        tagger.predict(sentences, mini_batch_size=BATCH_SIZE)
        print(*(sentence.get_spans("ner") for sentence in sentences), sep="\n")

    share_out(work, read_batches())


def embed() -> None:
    stack, batches = StackedEmbeddings(list(map(FlairEmbeddings, NAMES))), read_batches()
    shape = sum(len(tokens) for batch in batches for _, tokens in batch), stack.embedding_length
    array = np.lib.format.open_memmap("vectors.npy", "w+", np.float32, shape)

    def work(batch: list[tuple[int, list[str]]]) -> None:
        sentences = {row: Sentence(tokens) for row, tokens in batch}
        stack.embed(list(sentences.values()))
        for row, sentence in sentences.items():
            vectors = torch.stack([token.embedding for token in sentence])
            array[row : row + len(sentence)] = vectors.numpy()

    share_out(work, batches)


def train() -> None:
    source = Path(INPUT).resolve()
    paths = sorted(source.glob("train-*.txt"))

    def work(is_forward: bool) -> None:
        with tempfile.TemporaryDirectory(dir=".") as own:
            Path(own, "train").mkdir()
            for path in paths:
                Path(own, "train", path.name).symlink_to(path)
            Path(own, "valid.txt").symlink_to(source / "dev.txt")
            Path(own, "test.txt").symlink_to(source / "test.txt")
            lm = new_lm(paths[0].read_text(encoding="utf-8"), is_forward)
            # The sample that Flair logs after each shard is no part of the job.
            lm.generate_text = str
            corpus = TextCorpus(own, lm.dictionary, is_forward, random_case_flip=False)
            LanguageModelTrainer(lm, corpus).train(
                own,
                sequence_length=SIZES["text"]["window"],
                mini_batch_size=SIZES["text"]["n_rows"],
                max_epochs=1,
                checkpoint=True,
                num_workers=0,
                use_amp=IS_TUNED and torch.cpu._is_avx512_bf16_supported(),
            )

    share_out(work, [True, False], len(NAMES))


if __name__ == "__main__":
    logging.getLogger("flair").setLevel(logging.ERROR)
    warnings.simplefilter("ignore", FutureWarning)
    # Threads started before a fork would hang the children.
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    {"create": create, "tag": tag, "embed": embed, "train": train}[JOB]()

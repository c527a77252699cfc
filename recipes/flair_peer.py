"""The peer of recipes/benchmark_charlm.py: Flair, in two processes of one thread each.

    create FOLDER SIZES          save an untrained pair
    embed FOLDER FILE.npy        CoNLL-U on stdin
    train FOLDER SIZES SHARDS    one pass over a folder from ptnlp-charlm-prepare

SIZES is JSON. Both processes are forked after the imports, which are so paid for once.
"""

import json
import logging
import multiprocessing
import sys
import tempfile
import warnings
from collections import Counter
from collections.abc import Callable
from pathlib import Path

import numpy as np
import torch
from flair.data import Dictionary, Sentence
from flair.embeddings import FlairEmbeddings, StackedEmbeddings
from flair.models import LanguageModel
from flair.trainers.language_model_trainer import LanguageModelTrainer, TextCorpus

NAMES = ("forward.pt", "backward.pt")
# Sentences of about one length.
BATCH_SIZE = 64


def on_both_cores(work: Callable[[int], None]) -> None:
    workers = [multiprocessing.get_context("fork").Process(target=work, args=[i]) for i in (0, 1)]
    for worker in workers:
        worker.start()
    for worker in workers:
        worker.join()
    sys.exit(any(worker.exitcode for worker in workers))


def new_lm(sizes: dict[str, int], characters: str, is_forward: bool) -> LanguageModel:
    dictionary = Dictionary()
    for character, _ in Counter(characters).most_common(sizes["n_characters"]):
        dictionary.add_item(character)
    shape = sizes["hidden_width"], sizes["n_layers"], sizes["embedding_width"]
    return LanguageModel(dictionary, is_forward, *shape, dropout=0)


def create(folder: str, sizes: str) -> None:
    for name in NAMES:
        lm = new_lm(json.loads(sizes), "".join(map(chr, range(256))), name == NAMES[0])
        lm.save(Path(folder, name))


def embed(folder: str, output: str) -> None:
    stack = StackedEmbeddings([FlairEmbeddings(f"{folder}/{name}") for name in NAMES])
    sentences, n_words = [], 0
    for block in sys.stdin.buffer.read().decode().strip().split("\n\n"):
        rows = [line.split("\t") for line in block.split("\n")]
        sentences.append((n_words, [row[1] for row in rows if row[0].isdigit()]))
        n_words += len(sentences[-1][1])
    sentences.sort(key=lambda sentence: len(" ".join(sentence[1])))
    array = np.lib.format.open_memmap(output, "w+", np.float32, (n_words, stack.embedding_length))

    def work(half: int) -> None:
        for start in range(half * BATCH_SIZE, len(sentences), 2 * BATCH_SIZE):
            batch = {row: Sentence(words) for row, words in sentences[start : start + BATCH_SIZE]}
            stack.embed(list(batch.values()))
            for row, sentence in batch.items():
                vectors = torch.stack([token.embedding for token in sentence])
                array[row : row + len(sentence)] = vectors.numpy()

    on_both_cores(work)


def train(folder: str, sizes_json: str, shards: str) -> None:
    sizes, source = json.loads(sizes_json), Path(shards).resolve()
    paths = sorted(source.glob("train-*.txt"))

    def work(half: int) -> None:
        with tempfile.TemporaryDirectory(dir=folder) as own:
            Path(own, "train").mkdir()
            for path in paths:
                Path(own, "train", path.name).symlink_to(path)
            Path(own, "valid.txt").symlink_to(source / "dev.txt")
            Path(own, "test.txt").symlink_to(source / "test.txt")
            lm = new_lm(sizes, paths[0].read_text(encoding="utf-8"), not half)
            # The sample that Flair logs after each shard is no part of the job.
            lm.generate_text = str
            corpus = TextCorpus(own, lm.dictionary, not half, random_case_flip=False)
            LanguageModelTrainer(lm, corpus).train(
                own,
                sequence_length=sizes["window"],
                mini_batch_size=sizes["n_rows"],
                max_epochs=1,
                checkpoint=True,
                num_workers=0,
                # Mixed precision wherever ptnlp uses it.
                use_amp=torch.cpu._is_avx512_bf16_supported(),
            )

    on_both_cores(work)


if __name__ == "__main__":
    logging.getLogger("flair").setLevel(logging.ERROR)
    warnings.simplefilter("ignore", FutureWarning)
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    {"create": create, "embed": embed, "train": train}[sys.argv[1]](*sys.argv[2:])

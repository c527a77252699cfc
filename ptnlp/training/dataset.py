"""Examples as arrays, dealt into batches for an epoch."""

import hashlib
from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ptnlp.arrays.batching import cut_batches, lay_out, ragged_range
from ptnlp.arrays.model_file import Arrays
from ptnlp.pipeline.model import Model
from ptnlp.training.config import TrainingConfig
from ptnlp.training.examples import Example

# What torch's cross-entropy passes over.
IGNORED = -100
# A small corpus gets smaller batches, or an epoch would be too few steps to learn anything.
FEWEST_BATCHES = 24
SMALLEST_BATCH = 40


class Batch(NamedTuple):
    # The arrays that describe the batch's word types, and the type of each word.
    types: Arrays
    type_of_word: NDArray[np.int64]
    inputs: Arrays
    lengths: NDArray[np.int64]
    # By the number of each head that the batch trains.
    labels: dict[int, NDArray[np.int64]]


class Dataset:
    """Every batch comes from one corpus, so all its sentences train the same heads."""

    def __init__(
        self,
        model: Model,
        examples: Sequence[list[Example]],
        shares: Sequence[float],
        config: TrainingConfig,
    ) -> None:
        types: dict[str, int] = {}
        self._corpora = [_CorpusArrays(model, group, types) for group in examples]
        self._types = model.forms.describe(list(types))
        self._shares, self.batch_sentences = shares, config.batch_sentences
        n_words = sum(c.lengths.sum() * s for c, s in zip(self._corpora, shares, strict=True))
        self.batch_words = min(
            config.batch_words, max(int(n_words) // FEWEST_BATCHES, SMALLEST_BATCH)
        )

    def deal(self, generator: np.random.Generator) -> list[tuple[int, list[int]]]:
        """An epoch's batches, shuffled: each a corpus and some of its sentences."""
        batches = []
        for number, (corpus, share) in enumerate(zip(self._corpora, self._shares, strict=True)):
            size = len(corpus.lengths)
            drawn = np.resize(generator.permutation(size), max(round(share * size), 1))
            # Sorting by a noisy length keeps padding low and the batches new each epoch.
            order = drawn[
                np.argsort(corpus.lengths[drawn] * generator.uniform(1, 1.25, len(drawn)))
            ]
            sizes = [1] * size if self.batch_sentences else corpus.lengths.tolist()
            cut = cut_batches(order.tolist(), sizes, self.batch_sentences or self.batch_words)
            batches += [(number, batch) for batch in cut]
        return [batches[index] for index in generator.permutation(len(batches))]

    def batch(self, corpus_number: int, sentences: list[int]) -> Batch:
        corpus = self._corpora[corpus_number]
        lengths = corpus.lengths[sentences]
        rows = ragged_range(corpus.starts[sentences], lengths)
        types, type_of_word = np.unique(corpus.types[rows], return_inverse=True)
        inputs = lay_out(lengths) | {name: array[rows] for name, array in corpus.inputs.items()}
        labels = {head: ids[rows] for head, ids in corpus.labels.items()}
        described = {name: array[types] for name, array in self._types.items()}
        return Batch(described, type_of_word, inputs, lengths, labels)

    def digest(self) -> str:
        """Differs wherever the data does, so that a run resumes only on its own."""
        content = hashlib.sha256()
        per_corpus = (
            (c.lengths, c.types, *c.inputs.values(), *c.labels.values()) for c in self._corpora
        )
        for array in chain(self._types.values(), *per_corpus):
            content.update(np.ascontiguousarray(array).data)
        return content.hexdigest()


class _CorpusArrays:
    def __init__(self, model: Model, examples: list[Example], types: dict[str, int]) -> None:
        """Adds its word types to `types`."""
        self.lengths = np.array([len(x.columns["FORM"]) for x in examples], np.int64)
        self.starts = self.lengths.cumsum() - self.lengths
        forms = chain.from_iterable(x.columns["FORM"] for x in examples)
        self.types = np.array([types.setdefault(form, len(types)) for form in forms], np.int64)
        self.inputs = model.features.describe([x.reading for x in examples])
        self.labels = {}
        for number, head in enumerate(model.heads):
            if head.field in examples[0].columns:
                ids = {label: index for index, label in enumerate(head.labels)}
                labels = chain.from_iterable(x.columns[head.field] for x in examples)
                self.labels[number] = np.array([ids.get(x, IGNORED) for x in labels], np.int64)

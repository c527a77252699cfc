"""Examples as arrays, dealt into batches for an epoch."""

import hashlib
from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ptnlp.arrays.batching import cut_batches, lay_out, ragged_range
from ptnlp.arrays.model_file import Arrays
from ptnlp.pipeline.heads.base import Head
from ptnlp.pipeline.model import Model
from ptnlp.pipeline.reading import read_together
from ptnlp.text.schemes import OUTSIDE
from ptnlp.training.config import CorpusConfig, TrainingConfig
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
    # By the number of each head that the batch trains: `labels` and, from a teacher,
    # `soft_labels` with their `shares`.
    gold: dict[int, Arrays]


class Dataset:
    """Every batch comes from one corpus, so all its sentences train the same heads."""

    def __init__(
        self,
        model: Model,
        examples: Sequence[list[Example]],
        corpora: Sequence[CorpusConfig],
        config: TrainingConfig,
    ) -> None:
        types: dict[str, int] = {}
        self._model = model
        self._corpora = [
            _CorpusArrays(model, group, corpus, types)
            for group, corpus in zip(examples, corpora, strict=True)
        ]
        self._forms = list(types)
        self._types = model.forms.describe(self._forms)
        self.batch_sentences = config.batch_sentences
        n_words = sum(corpus.sizes @ corpus.shares for corpus in self._corpora)
        self.batch_words = min(
            config.batch_words, max(int(n_words) // FEWEST_BATCHES, SMALLEST_BATCH)
        )

    def deal(self, generator: np.random.Generator) -> list[tuple[int, list[int]]]:
        """An epoch's batches, shuffled: each a corpus and some of its groups of sentences."""
        batches = []
        for number, corpus in enumerate(self._corpora):
            drawn = corpus.draw(generator)
            # Sorting by a noisy length keeps padding low and the batches new each epoch.
            order = drawn[np.argsort(corpus.sizes[drawn] * generator.uniform(1, 1.25, len(drawn)))]
            sizes = list(map(len, corpus.groups)) if self.batch_sentences else corpus.sizes.tolist()
            cut = cut_batches(order.tolist(), sizes, self.batch_sentences or self.batch_words)
            batches += [(number, batch) for batch in cut]
        return [batches[index] for index in generator.permutation(len(batches))]

    def batch(self, corpus_number: int, groups: list[int]) -> Batch:
        corpus = self._corpora[corpus_number]
        sentences = [sentence for group in groups for sentence in corpus.groups[group]]
        lengths = corpus.lengths[sentences]
        rows = ragged_range(corpus.starts[sentences], lengths)
        types, type_of_word = np.unique(corpus.types[rows], return_inverse=True)
        inputs = lay_out(lengths, self._model.window) | _rows_of(corpus.inputs, rows)
        if subwords := self._model.features.subwords:
            texts = np.split(corpus.types[rows], corpus.sizes[groups].cumsum()[:-1])
            inputs |= subwords.describe([[self._forms[i] for i in text] for text in texts])
        gold = {head: _rows_of(arrays, rows) for head, arrays in corpus.gold.items()}
        return Batch(_rows_of(self._types, types), type_of_word, inputs, lengths, gold)

    def digest(self) -> str:
        """Differs wherever the data does, so that a run resumes only on its own."""
        content = hashlib.sha256("\n".join(self._forms).encode())
        tables = [self._types]
        for corpus in self._corpora:
            own: Arrays = {
                "lengths": corpus.lengths,
                "types": corpus.types,
                "shares": corpus.shares,
            }
            tables += [own, corpus.inputs, *corpus.gold.values()]
        for array in chain.from_iterable(table.values() for table in tables):
            content.update(np.ascontiguousarray(array).data)
        return content.hexdigest()


def _rows_of(arrays: Arrays, rows: NDArray[np.int64]) -> Arrays:
    return {name: array[rows] for name, array in arrays.items()}


class _CorpusArrays:
    def __init__(
        self, model: Model, examples: list[Example], config: CorpusConfig, types: dict[str, int]
    ) -> None:
        """Adds its word types to `types`."""
        readings = [x.reading for x in examples]
        self.lengths = np.array([len(x.columns["FORM"]) for x in examples], np.int64)
        self.starts = self.lengths.cumsum() - self.lengths
        self.groups = read_together(readings)
        firsts = [group[0] for group in self.groups]
        self.sizes = np.add.reduceat(self.lengths, firsts)
        forms = chain.from_iterable(x.columns["FORM"] for x in examples)
        self.types = np.array([types.setdefault(form, len(types)) for form in forms], np.int64)
        self.inputs = model.features.describe(readings)
        heads = {i: head for i, head in enumerate(model.heads) if head.field in examples[0].columns}
        self.gold = {number: _gold_arrays(head, examples) for number, head in heads.items()}
        field = next(iter(heads.values())).field
        has_spans = np.add.reduceat([set(x.columns[field]) != {OUTSIDE} for x in examples], firsts)
        # How often each group is drawn for an epoch.
        self.shares = config.share * np.where(has_spans, 1, config.share_without_spans)

    def draw(self, generator: np.random.Generator) -> NDArray[np.int64]:
        drawn = []
        for share in np.unique(self.shares):
            alike = np.flatnonzero(self.shares == share)
            drawn.append(np.resize(generator.permutation(alike), max(round(share * len(alike)), 1)))
        return np.concatenate(drawn)


def _gold_arrays(head: Head[object], examples: list[Example]) -> Arrays:
    ids = {label: index for index, label in enumerate(head.labels)}
    labels = chain.from_iterable(x.columns[head.field] for x in examples)
    arrays: Arrays = {"labels": np.array([ids.get(x, IGNORED) for x in labels], np.int64)}
    taught = [x.soft[head.field] if x.soft else None for x in examples]
    if first := next(filter(None, taught), None):
        shape = len(arrays["labels"]), first.ids.shape[1]
        theirs, shares, end = np.zeros(shape, np.uint16), np.zeros(shape, np.float16), 0
        for example, soft in zip(examples, taught, strict=True):
            start, end = end, end + len(example.columns["FORM"])
            if soft:
                theirs[start:end], shares[start:end] = soft.ids, soft.shares
        ours = np.array([ids.get(name, -1) for name in first.names], np.int32)[theirs]
        arrays |= {"soft_labels": np.maximum(ours, 0), "shares": shares * (ours >= 0)}
    return arrays

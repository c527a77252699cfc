"""Examples as arrays, cut into batches for an epoch."""

import hashlib
from collections.abc import Sequence
from itertools import chain, islice
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ptnlp.charlm.embedder import CharLm
from ptnlp.corpus.ragged import ragged_range
from ptnlp.corpus.tag_schemes import OUTSIDE
from ptnlp.decoding.batching import cut_batches, lay_out
from ptnlp.features.model_input import read_together
from ptnlp.files.model_file import Arrays
from ptnlp.tagging.model import Model
from ptnlp.tasks.base import AnyTask
from ptnlp.training.config import TrainingConfig
from ptnlp.training.data.examples import CorpusExamples, Example

# A small corpus gets smaller batches, or an epoch would be too few steps to learn anything.
FEWEST_BATCHES = 24
SMALLEST_BATCH = 40

# [n, 2]: groups of sentences, each with the number of its spelling; 0 is the corpus's own.
Draws = NDArray[np.int64]


class Batch(NamedTuple):
    # The arrays that describe the batch's word types, and the type of each word.
    types: Arrays
    type_of_word: NDArray[np.int64]
    inputs: Arrays
    lengths: NDArray[np.int64]
    # By the number of each task that the batch trains: its gold arrays and, from a teacher,
    # `soft_labels` with their `shares`.
    gold: dict[int, Arrays]


class Dataset:
    """Every batch comes from one corpus, so all its sentences train the same heads."""

    def __init__(
        self,
        model: Model,
        per_corpus: Sequence[CorpusExamples],
        config: TrainingConfig,
        lm: CharLm | None,
    ) -> None:
        """Where the examples lack the vectors of the model's `lm`, it embeds each batch."""
        types: dict[str, int] = {}
        self._model, self._lm = model, lm
        self._corpora = [_CorpusArrays(model, own, types, config) for own in per_corpus]
        # The corpora that have conventions of their own.
        self.unconventional = [i for i, x in enumerate(per_corpus) if x.config.own_conventions]
        self._forms = list(types)
        self._types = model.forms.describe(self._forms)
        self.batch_sentences = config.batch_sentences
        n_words = sum(corpus.sizes @ corpus.shares for corpus in self._corpora)
        self.batch_words = min(
            config.batch_words, max(int(n_words) // FEWEST_BATCHES, SMALLEST_BATCH)
        )

    def make_batches(self, generator: np.random.Generator) -> list[tuple[int, Draws]]:
        """An epoch's batches, shuffled: each a corpus and some of its groups of sentences."""
        batches = []
        for number, corpus in enumerate(self._corpora):
            drawn = corpus.draw(generator)
            sizes = corpus.sizes[drawn[:, 0]]
            # Sorting by a noisy length keeps padding low and the batches new each epoch.
            order = np.argsort(sizes * generator.uniform(1, 1.25, len(drawn)))
            if self.batch_sentences:
                sizes = np.array(list(map(len, corpus.groups)))[drawn[:, 0]]
            budget = self.batch_sentences or self.batch_words
            batches += [
                (number, drawn[x]) for x in cut_batches(order.tolist(), sizes.tolist(), budget)
            ]
        return [batches[index] for index in generator.permutation(len(batches))]

    def batch(self, corpus_number: int, drawn: Draws) -> Batch:
        corpus, (groups, spellings) = self._corpora[corpus_number], drawn.T
        sentences = [sentence for group in groups.tolist() for sentence in corpus.groups[group]]
        lengths, sizes = corpus.lengths[sentences], corpus.sizes[groups]
        rows = ragged_range(corpus.starts[sentences], lengths)
        words = corpus.spellings[np.repeat(spellings, sizes), corpus.types[rows]]
        types, type_of_word = np.unique(words, return_inverse=True)
        inputs = lay_out(lengths, self._model.segment_length) | _rows_of(corpus.inputs, rows)
        if corpus_number in self.unconventional:
            inputs["conventions"] = np.array([self.unconventional.index(corpus_number)])
        if subwords := self._model.features.subwords:
            inputs |= subwords.describe(self._texts(words, sizes))
        if self._lm and "charlm" not in inputs:
            inputs["charlm"] = self._lm.embed(self._texts(words, lengths)).astype(np.float16)
        gold = {head: _rows_of(arrays, rows) for head, arrays in corpus.gold.items()}
        return Batch(_rows_of(self._types, types), type_of_word, inputs, lengths, gold)

    def _texts(self, words: NDArray[np.int64], sizes: NDArray[np.int64]) -> list[list[str]]:
        forms = map(self._forms.__getitem__, words.tolist())
        return [list(islice(forms, size)) for size in sizes.tolist()]

    def digest(self) -> str:
        """Differs wherever the data does, so that a run resumes only on its own."""
        content = hashlib.sha256("\n".join(self._forms).encode())
        content.update(bytes(self.unconventional))
        tables = [self._types]
        for corpus in self._corpora:
            own: Arrays = {
                "lengths": corpus.lengths,
                "types": corpus.types,
                "spellings": corpus.spellings,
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
        self,
        model: Model,
        per_corpus: CorpusExamples,
        types: dict[str, int],
        training: TrainingConfig,
    ) -> None:
        """Adds its word types to `types`."""
        examples, config, respellings = per_corpus
        inputs = [x.given for x in examples]
        self.lengths = np.array([len(x.columns["FORM"]) for x in examples], np.int64)
        self.starts = self.lengths.cumsum() - self.lengths
        self.groups = read_together(self.lengths.tolist(), [x.continues[0] for x in inputs])
        firsts = [group[0] for group in self.groups]
        self.sizes = np.add.reduceat(self.lengths, firsts)
        forms = chain.from_iterable(x.columns["FORM"] for x in examples)
        own: dict[str, int] = {}
        self.types = np.array([own.setdefault(form, len(own)) for form in forms], np.int64)
        # For each spelling, the place in `types` of each of the corpus's own.
        self.spellings = np.array(
            [[types.setdefault(x, len(types)) for x in map(f, own)] for f in (str, *respellings)]
        )
        self._respelled_shares = list(respellings.values())
        self.inputs = model.features.arrays(inputs)
        tasks = {i: task for i, task in enumerate(model.tasks) if task.field in examples[0].columns}
        self.gold = {number: _gold_arrays(task, examples) for number, task in tasks.items()}
        field = next(iter(tasks.values())).field
        has_spans = np.add.reduceat([set(x.columns[field]) != {OUTSIDE} for x in examples], firsts)
        # How often each group is drawn for an epoch.
        without_spans = config.share_without_spans * training.share_without_spans
        self.shares = config.share * np.where(has_spans, 1, without_spans)

    def draw(self, generator: np.random.Generator) -> Draws:
        drawn = []
        for share in np.unique(self.shares):
            alike = np.flatnonzero(self.shares == share)
            drawn.append(np.resize(generator.permutation(alike), max(round(share * len(alike)), 1)))
        groups = np.concatenate(drawn)
        samples = [groups[generator.random(len(groups)) < x] for x in self._respelled_shares]
        spellings = np.repeat(range(len(samples) + 1), [len(groups), *map(len, samples)])
        return np.stack([np.concatenate([groups, *samples]), spellings], axis=1)


def _gold_arrays(task: AnyTask, examples: list[Example]) -> Arrays:
    labels = [label for example in examples for label in example.columns[task.field]]
    arrays, ids = task.gold_arrays(labels), {label: i for i, label in enumerate(task.labels)}
    taught = [x.soft.get(task.field) if x.soft else None for x in examples]
    if first := next(filter(None, taught), None):
        shape = len(labels), first.ids.shape[1]
        teacher_ids, shares, end = np.zeros(shape, np.uint16), np.zeros(shape, np.float16), 0
        for example, soft in zip(examples, taught, strict=True):
            start, end = end, end + len(example.columns["FORM"])
            if soft:
                teacher_ids[start:end], shares[start:end] = soft.ids, soft.shares
        student_ids = np.array([ids.get(name, -1) for name in first.names], np.int32)[teacher_ids]
        arrays |= {"soft_labels": np.maximum(student_ids, 0), "shares": shares * (student_ids >= 0)}
    return arrays

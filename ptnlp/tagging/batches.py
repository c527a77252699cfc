"""Sentences through a network, a batch at a time."""

from collections.abc import Iterable, Iterator
from functools import partial
from itertools import chain
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ptnlp.backends.base import Backend
from ptnlp.backends.memory import SizeLimit
from ptnlp.decoding.batching import cut_batches, lay_out, ragged_range, segments
from ptnlp.features.model_input import ModelInput, read_together
from ptnlp.features.type_cache import TypeCache
from ptnlp.files.model_file import Arrays
from ptnlp.tagging.model import Model

HeadScores = list[NDArray[np.float32]]


class ScoredBatch(NamedTuple):
    # The numbers of its sentences.
    sentences: list[int]
    lengths: NDArray[np.int64]
    # [n_units, n_labels] for each head.
    scores: HeadScores


def joined(batches: Iterable[ScoredBatch], n_scores: int) -> Iterator[ScoredBatch]:
    """Several batches as one, of about this many scores."""
    waiting: list[ScoredBatch] = []
    n_waiting = 0
    for batch in batches:
        waiting.append(batch)
        n_waiting += sum(scores.size for scores in batch.scores)
        if n_waiting >= n_scores:
            yield _join(waiting)
            waiting, n_waiting = [], 0
    if waiting:
        yield _join(waiting)


def _join(batches: list[ScoredBatch]) -> ScoredBatch:
    if len(batches) == 1:
        return batches[0]
    numbers, lengths, scores = zip(*batches, strict=True)
    by_head = list(map(np.concatenate, zip(*scores, strict=True)))
    return ScoredBatch(list(chain.from_iterable(numbers)), np.concatenate(lengths), by_head)


class BatchScorer:
    def __init__(self, model: Model, backend: Backend) -> None:
        self._model, self._score_words = model, backend.stage("words")
        self._cells = SizeLimit(backend.batch_cells)
        if model.forms:
            embed_types = backend.stage("types")
            self._types = TypeCache(lambda forms: embed_types(model.forms.describe(forms))[0])

    def batches(self, inputs: list[ModelInput]) -> Iterator[ScoredBatch]:
        """Sentences of similar length go together. Those without words are left out."""
        model, sentences = self._model, [given.units.forms for given in inputs]
        if not (groups := read_together(inputs)):
            return
        per_unit = model.features.arrays(inputs)
        if model.forms:
            table, types = self._types.find(list(chain.from_iterable(sentences)))
        lengths = np.array(list(map(len, sentences)), np.int64)
        starts = lengths.cumsum() - lengths

        def run(
            rows: NDArray[np.int64], sizes: NDArray[np.int64], texts: Iterator[list[str]]
        ) -> HeadScores:
            arrays: Arrays = lay_out(sizes)
            arrays |= {name: x.take(rows, axis=0) for name, x in per_unit.items()}
            if model.forms:
                arrays["words"] = table.take(types[rows], axis=0)
            if subwords := model.features.subwords:
                arrays |= subwords.describe(list(texts))
            return list(self._score_words(arrays))

        def run_long(number: int) -> HeadScores:
            pieces = []
            for start, end, first, last in segments(lengths[number], model.segment_length):
                rows = starts[number] + np.arange(start, end)
                scores = run(rows, np.array([end - start]), iter([sentences[number][start:end]]))
                pieces.append([x[first - start : last - start] for x in scores])
            return list(map(np.concatenate, zip(*pieces, strict=True)))

        def scored(batch: list[int]) -> ScoredBatch:
            numbers = [number for index in batch for number in groups[index]]
            sizes = lengths[numbers]
            texts = ([form for i in groups[index] for form in sentences[i]] for index in batch)
            return ScoredBatch(
                numbers, sizes, run(ragged_range(starts[numbers], sizes), sizes, texts)
            )

        def scored_in_parts(batch: list[int], n_cells: int) -> list[ScoredBatch]:
            return list(map(scored, cut_batches(batch, totals, n_cells)))

        totals = np.add.reduceat(lengths, [group[0] for group in groups]).tolist()
        order = sorted(range(len(groups)), key=totals.__getitem__)
        while order and totals[order[-1]] > model.segment_length:
            for number in groups[order.pop()]:
                yield ScoredBatch([number], lengths[[number]], run_long(number))
        for batch in cut_batches(order, totals, self._cells.size):
            yield from self._cells.run(partial(scored_in_parts, batch))

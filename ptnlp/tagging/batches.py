"""Sentences through a network, a batch at a time."""

from collections.abc import Iterable, Iterator
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ptnlp.backends.base import Backend
from ptnlp.backends.memory import SizeLimit
from ptnlp.corpus.ragged import ragged_range
from ptnlp.decoding.batching import cut_batches, cut_evenly, lay_out, pack_rows, segments
from ptnlp.features.categorical import Categorical
from ptnlp.features.model_input import ModelInput, read_together
from ptnlp.features.type_cache import TypeCache
from ptnlp.files.model_file import Arrays
from ptnlp.tagging.model import Model

HeadScores = list[NDArray[np.float32]]


class ScoredBatch(NamedTuple):
    # The places of its units in the window.
    rows: NDArray[np.int64]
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
    rows, lengths, scores = zip(*batches, strict=True)
    by_head = list(map(np.concatenate, zip(*scores, strict=True)))
    return ScoredBatch(np.concatenate(rows), np.concatenate(lengths), by_head)


class BatchScorer:
    def __init__(self, model: Model, backend: Backend) -> None:
        self._model, self._score_words = model, backend.stage("words")
        self._cells = SizeLimit(backend.batch_cells)
        self._cut = cut_evenly if backend.packs_rows else cut_batches
        self._lay_out = pack_rows if backend.packs_rows else lay_out
        if model.forms:
            embed_types = backend.stage("types")
            self._types = TypeCache(lambda forms: embed_types(model.forms.describe(forms))[0])

    def batches(self, given: ModelInput, types: Categorical[str]) -> Iterator[ScoredBatch]:
        """`types` are the units' forms. Sentences of similar length go together."""
        model, forms, bounds = self._model, given.units.forms, np.array(given.units.bounds)
        starts, lengths = bounds[:-1], np.diff(bounds)
        if not (groups := read_together(lengths.tolist(), given.continues)):
            return
        per_unit = model.features.arrays([given])
        if model.forms:
            table = self._types.find(types.names)

        def run(
            rows: NDArray[np.int64], sizes: NDArray[np.int64], texts: Iterator[list[str]]
        ) -> HeadScores:
            arrays: Arrays = self._lay_out(sizes)
            arrays |= {name: x.take(rows, axis=0) for name, x in per_unit.items()}
            if model.forms:
                arrays["words"] = table.take(types.ids[rows], axis=0)
            if subwords := model.features.subwords:
                arrays |= subwords.describe(list(texts))
            return list(self._score_words(arrays))

        def scored_in_segments(number: int) -> ScoredBatch:
            rows, pieces = ragged_range(starts[[number]], lengths[[number]]), []
            for start, end, first, last in segments(len(rows), model.segment_length):
                text = forms[rows[start] : rows[end - 1] + 1]
                scores = run(rows[start:end], np.array([end - start]), iter([text]))
                pieces.append([x[first - start : last - start] for x in scores])
            by_head = list(map(np.concatenate, zip(*pieces, strict=True)))
            return ScoredBatch(rows, lengths[[number]], by_head)

        def scored(batch: list[int]) -> ScoredBatch:
            numbers = [number for index in batch for number in groups[index]]
            rows, sizes = ragged_range(starts[numbers], lengths[numbers]), lengths[numbers]
            texts = (forms[bounds[groups[i][0]] : bounds[groups[i][-1] + 1]] for i in batch)
            return ScoredBatch(rows, sizes, run(rows, sizes, texts))

        def scored_in_parts(batch: list[int], n_cells: int) -> list[ScoredBatch]:
            return list(map(scored, self._cut(batch, totals, n_cells)))

        totals = np.add.reduceat(lengths, [group[0] for group in groups]).tolist()
        order = sorted(range(len(groups)), key=totals.__getitem__)
        while order and totals[order[-1]] > model.segment_length:
            yield from map(scored_in_segments, groups[order.pop()])
        for batch in self._cut(order, totals, self._cells.size) if order else ():
            yield from self._cells.run(partial(scored_in_parts, batch))

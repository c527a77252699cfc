"""Readings through a network, a batch at a time."""

from collections import deque
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ptnlp.backends.onnx_backend import Runtime
from ptnlp.decoding.batching import cut_batches, lay_out, ragged_range, windows
from ptnlp.features.model_input import ModelInput, read_together
from ptnlp.features.type_cache import TypeCache
from ptnlp.files.model_file import Arrays
from ptnlp.tagging.model import Model

Scores = list[NDArray[np.float32]]


class ScoredBatch(NamedTuple):
    # The numbers of its readings.
    sentences: list[int]
    lengths: NDArray[np.int64]
    # [n_units, n_labels] for each head.
    scores: Scores


def joined(batches: Iterable[ScoredBatch], n_scores: int) -> Iterator[ScoredBatch]:
    """Several batches as one, of about this many scores."""
    held: list[ScoredBatch] = []
    n_held = 0
    for batch in batches:
        held.append(batch)
        n_held += sum(scores.size for scores in batch.scores)
        if n_held >= n_scores:
            yield _join(held)
            held, n_held = [], 0
    if held:
        yield _join(held)


def _join(batches: list[ScoredBatch]) -> ScoredBatch:
    if len(batches) == 1:
        return batches[0]
    numbers, lengths, scores = zip(*batches, strict=True)
    by_head = list(map(np.concatenate, zip(*scores, strict=True)))
    return ScoredBatch(list(chain.from_iterable(numbers)), np.concatenate(lengths), by_head)


class BatchScorer:
    def __init__(self, model: Model, runtime: Runtime) -> None:
        self._model, self._runtime = model, runtime
        self._types = TypeCache(lambda forms: runtime.embed_types(model.forms.describe(forms)))

    def batches(self, readings: list[ModelInput]) -> Iterator[ScoredBatch]:
        """Sentences of like length go together. Those without words are in none."""
        model, sentences = self._model, [reading.units.forms for reading in readings]
        if not (groups := read_together(readings)):
            return
        per_unit = model.features.describe(readings)
        if model.forms:
            table, types = self._types.find(list(chain.from_iterable(sentences)))
        lengths = np.array(list(map(len, sentences)), np.int64)
        starts = lengths.cumsum() - lengths

        def run(
            rows: NDArray[np.int64], sizes: NDArray[np.int64], texts: Iterator[list[str]]
        ) -> Scores:
            inputs: Arrays = lay_out(sizes)
            inputs |= {name: x.take(rows, axis=0) for name, x in per_unit.items()}
            if model.forms:
                inputs["words"] = table.take(types[rows], axis=0)
            if subwords := model.features.subwords:
                inputs |= subwords.describe(list(texts))
            return self._runtime.score_words(inputs)

        def run_long(number: int) -> Scores:
            pieces = []
            for start, end, first, last in windows(lengths[number], model.window):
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

        totals = np.add.reduceat(lengths, [group[0] for group in groups]).tolist()
        order = sorted(range(len(groups)), key=totals.__getitem__)
        while order and totals[order[-1]] > model.window:
            for number in groups[order.pop()]:
                yield ScoredBatch([number], lengths[[number]], run_long(number))
        waiting = deque(cut_batches(order, totals, self._runtime.batch_cells))
        while waiting:
            try:
                yield scored(batch := waiting.popleft())
            except MemoryError:
                if len(batch) == 1:
                    raise
                n_cells = sum(totals[index] for index in batch)
                self._runtime.batch_cells = min(self._runtime.batch_cells, n_cells // 2)
                waiting += batch[::2], batch[1::2]

"""Sentences through one model."""

from collections.abc import Sequence
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ptnlp.arrays.batching import cut_batches, lay_out, ragged_range
from ptnlp.arrays.model_file import Arrays, Part
from ptnlp.arrays.runtime import OnnxRuntime, Runtime
from ptnlp.arrays.type_cache import TypeCache
from ptnlp.arrays.viterbi import Viterbi, legal_transitions
from ptnlp.pipeline.feature_reader import FeatureReader
from ptnlp.pipeline.heads.base import Columns, Head
from ptnlp.pipeline.model import Model, WordFeatures
from ptnlp.pipeline.reading import Reading
from ptnlp.pipeline.threads import map_ahead
from ptnlp.text.sentence import Sentence
from ptnlp.text.views import View

# Enough for sorting by length to leave little padding.
BATCHES_PER_WINDOW = 10


class Tagger:
    """Safe to call from several threads at once."""

    def __init__(self, model: Model, runtime: Runtime, features: FeatureReader) -> None:
        self.model = model
        self.runtime = runtime
        self._features = features
        self._types = TypeCache(lambda forms: runtime.embed_types(model.forms.describe(forms)))
        self._decoders = [self._decoder(index, head) for index, head in enumerate(model.heads)]

    @classmethod
    def load(cls, part: Part, device: str = "cpu") -> "Tagger":
        model = Model.from_part(part)
        runtime: Runtime
        if device == "cpu":
            runtime = OnnxRuntime(part)
        else:
            from ptnlp.pipeline.torch_runtime import TorchRuntime

            runtime = TorchRuntime.load(model, part, device)
        return cls(model, runtime, feature_reader(model.features, model.view, device))

    @property
    def window_words(self) -> int:
        """How many words to give `predict` at once."""
        lm = self._features.lm
        return lm.window_words if lm else BATCHES_PER_WINDOW * self.runtime.batch_cells

    def predict(self, sentences: Sequence[Sentence]) -> list[list[Any]]:
        """For each head, its annotation of each sentence."""
        units = list(map(self.model.view.see, sentences))
        return self.predict_readings(self._features.read(sentences, units))

    def predict_forms(self, sentences: Sequence[list[str]]) -> list[list[Any]]:
        """The same for bare words, if the model reads no other column."""
        units = list(map(self.model.view.see_forms, sentences))
        return self.predict_readings(self._features.read([], units))

    def predict_readings(self, readings: list[Reading]) -> list[list[Any]]:
        return [
            list(map(head.from_labels, labels, readings))
            for head, labels in zip(self.model.heads, self._label(readings), strict=True)
        ]

    def _label(self, readings: list[Reading]) -> list[list[list[str]]]:
        """For each head, the labels of each sentence's units."""
        sentences = [reading.units.forms for reading in readings]
        sizes = list(map(len, sentences))
        results: list[list[list[str]]] = [[[]] * len(sentences) for _ in self.model.heads]
        if not any(sizes):
            return results
        per_unit = self.model.features.describe(readings)
        if self.model.forms:
            per_unit["words"] = self._types.vectors(list(chain.from_iterable(sentences)))
        for decoder in filter(None, self._decoders):
            decoder.expect(sum(sizes))
        all_lengths = np.array(sizes, np.int64)
        starts = all_lengths.cumsum() - all_lengths
        order = sorted(filter(sizes.__getitem__, range(len(sizes))), key=sizes.__getitem__)
        batches = list(cut_batches(order, sizes, self.runtime.batch_cells))

        def inputs(batch: list[int]) -> Arrays:
            rows = ragged_range(starts[batch], all_lengths[batch])
            return {name: x[rows] for name, x in per_unit.items()} | lay_out(all_lengths[batch])

        scored = map_ahead(self.runtime.score_words, map(inputs, batches))
        for batch, scores in zip(batches, scored, strict=True):
            forms = [form for index in batch for form in sentences[index]]
            chosen = self._choose(scores, forms, all_lengths[batch])
            for result, labels in zip(results, chosen, strict=True):
                end = 0
                for index in batch:
                    start, end = end, end + sizes[index]
                    result[index] = labels[start:end]
        return results

    def _choose(
        self, scores: list[NDArray[np.float32]], forms: list[str], lengths: NDArray[np.int64]
    ) -> list[list[str]]:
        columns: Columns = {"FORM": forms}
        # In training, the network may have further heads that the model will not keep.
        for head, decoder, head_scores in zip(
            self.model.heads, self._decoders, scores, strict=False
        ):
            head.restrict(head_scores, columns)
            if decoder:
                columns[head.field] = head.name(decoder.decode(head_scores, lengths))
            else:
                columns[head.field] = head.choose(head_scores, columns, self.model.forms.vectors)
        return [columns[head.field] for head in self.model.heads]

    def _decoder(self, index: int, head: Head[Any]) -> Viterbi | None:
        transitions = self.runtime.transitions(index)
        if transitions is None and head.scheme is None:
            return None
        legal = legal_transitions(head.labels, head.scheme)
        return Viterbi(
            np.zeros(legal.shape, np.float32) if transitions is None else transitions, legal
        )


def feature_reader(features: WordFeatures, view: View, device: str) -> FeatureReader:
    source = Tagger.load(features.source, device) if features.source else None
    return FeatureReader(features, view, device, source)

"""Sentences through one model."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import chain
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ptnlp.backends.onnx_backend import OnnxRuntime, Runtime
from ptnlp.corpus.sentence import Sentence
from ptnlp.corpus.spans import Span
from ptnlp.decoding.forward_backward import Doubles, Lattice
from ptnlp.decoding.viterbi import Viterbi, legal_transitions
from ptnlp.features.model_input import ModelInput
from ptnlp.files.extras import require_extra
from ptnlp.files.model_file import Part
from ptnlp.tagging.batches import BatchScorer, joined
from ptnlp.tagging.feature_reader import FeatureReader
from ptnlp.tagging.model import Model, WordFeatures
from ptnlp.tasks.base import Columns, Head
from ptnlp.tokenizer.units import Units
from ptnlp.tokenizer.views import View

# Enough for sorting by length to leave little padding.
BATCHES_PER_WINDOW = 32
SMALLEST_WINDOW, LARGEST_WINDOW = 1000, 160_000
# Labels are chosen for several batches at a time, which spreads the cost of each call to numpy.
SCORES_AT_ONCE = 300_000


class Choice(NamedTuple):
    """One head's decision on a batch."""

    scores: NDArray[np.float32]
    lengths: NDArray[np.int64]
    # Both None for a head that labels each word by itself.
    transitions: NDArray[np.float32] | None
    path: NDArray[np.int64] | None


# Something more to be known of a choice, with a row per unit.
Detail = Callable[[Choice], NDArray[Any]]
# For each head, a value for each sentence.
ByHead = list[list[Any]]


class Tagger:
    """Safe to call from several threads at once."""

    def __init__(self, model: Model, runtime: Runtime, features: FeatureReader) -> None:
        self.model = model
        self.runtime = runtime
        self.runs_in_torch = not isinstance(runtime, OnnxRuntime)
        self.reads_context = model.features.reads_context
        self._features = features
        self._scorer = BatchScorer(model, runtime)
        self._decoders = [self._decoder(index, head) for index, head in enumerate(model.heads)]

    @classmethod
    def load(cls, part: Part, device: str = "cpu") -> "Tagger":
        model = Model.from_part(part)
        runtime = load_runtime(model, part, device)
        return cls(model, runtime, feature_reader(model.features, model.view, device))

    @property
    def window_words(self) -> int:
        """How many words to give `predict` at once."""
        if lm := self._features.lm:
            return lm.window_words
        return min(
            max(BATCHES_PER_WINDOW * self.runtime.batch_cells, SMALLEST_WINDOW), LARGEST_WINDOW
        )

    def read(self, sentences: Sequence[Sentence]) -> list[ModelInput]:
        return self._features.read(sentences, list(map(self.model.view.apply, sentences)))

    def predict(self, sentences: Sequence[Sentence]) -> ByHead:
        """For each head, its annotation of each sentence."""
        return self.predict_readings(self.read(sentences))[0]

    def predict_forms(self, sentences: Sequence[list[str]]) -> ByHead:
        """The same for bare words, if the model reads no other column."""
        units = list(map(self.model.view.apply_to_forms, sentences))
        return self.predict_readings(self._features.read([], units))[0]

    def predict_confidently(
        self, sentences: Sequence[Sentence]
    ) -> tuple[ByHead, list[list[list[float]] | None]]:
        """The same, and for each head of spans their probabilities in each sentence."""
        predictions, chances = self.weigh_readings(self.read(sentences), [self.model.temperature])
        return predictions, [
            [[row[0] for row in rows] for rows in own] if head.scheme else None
            for head, own in zip(self.model.heads, chances, strict=True)
        ]

    def weigh_readings(
        self, readings: list[ModelInput], temperatures: Sequence[float]
    ) -> tuple[ByHead, ByHead]:
        """The annotations, and each span's probability at each of the temperatures."""
        detail = partial(_chances_along_path, temperatures)
        predictions, chances = self.predict_readings(readings, detail)
        units = [reading.units for reading in readings]
        return predictions, [
            list(map(_span_probabilities, spans, units, along)) if head.scheme else []
            for head, spans, along in zip(self.model.heads, predictions, chances, strict=True)
        ]

    def predict_readings(
        self, readings: list[ModelInput], detail: Detail | None = None
    ) -> tuple[ByHead, ByHead]:
        """The annotations, and the rows of `detail` for each sentence that has words."""
        heads = self.model.heads
        labels: ByHead = [[[]] * len(readings) for _ in heads]
        details: ByHead = [[None] * len(readings) for _ in heads]
        for numbers, lengths, scores in joined(self._scorer.batches(readings), SCORES_AT_ONCE):
            columns = {"FORM": list(chain.from_iterable(readings[i].units.forms for i in numbers))}
            ends = lengths.cumsum().tolist()
            places = list(zip(numbers, map(slice, [0, *ends], ends), strict=True))
            for index, head in enumerate(heads):
                choice = self._choose(index, scores[index], lengths, columns)
                _deal(columns[head.field], places, labels[index])
                if detail:
                    _deal(detail(choice), places, details[index])
        pairs = zip(heads, labels, strict=True)
        return [list(map(head.from_labels, own, readings)) for head, own in pairs], details

    def _choose(
        self, index: int, scores: NDArray[np.float32], lengths: NDArray[np.int64], columns: Columns
    ) -> Choice:
        """Adds the head's labels to `columns`, for later heads to fit theirs to."""
        head, decoder = self.model.heads[index], self._decoders[index]
        head.restrict(scores, columns)
        if decoder is None:
            columns[head.field] = head.choose(scores, columns, self.model.forms.vectors)
            return Choice(scores, lengths, None, None)
        path = decoder.decode(scores, lengths)
        columns[head.field] = head.name(path)
        return Choice(scores, lengths, decoder.transitions, path)

    def _decoder(self, index: int, head: Head[Any]) -> Viterbi | None:
        transitions = self.runtime.transitions(index)
        if transitions is None and head.scheme is None:
            return None
        legal = legal_transitions(head.labels, head.scheme)
        return Viterbi(
            np.zeros(legal.shape, np.float32) if transitions is None else transitions, legal
        )


def load_runtime(model: Model, part: Part, device: str) -> Runtime:
    if device == "cpu" and not model.features.subwords:
        return OnnxRuntime(part)
    require_extra("train", f"the device {device}")
    from ptnlp.backends.torch_backend import TorchRuntime

    return TorchRuntime.load(model, part, device)


def feature_reader(features: WordFeatures, view: View, device: str) -> FeatureReader:
    source = Tagger.load(features.source, device) if features.source else None
    return FeatureReader(features, view, device, source)


def _deal(per_unit: Any, places: list[tuple[int, slice]], per_sentence: list[Any]) -> None:
    for number, place in places:
        per_sentence[number] = per_unit[place]


def _chances_along_path(temperatures: Sequence[float], choice: Choice) -> Doubles:
    """[n_units, 2, n_temperatures]"""
    scores, lengths, transitions, path = choice
    if transitions is None or path is None:
        return np.empty((len(scores), 0))
    lattices = (Lattice(scores / t, lengths, transitions / t) for t in temperatures)
    return np.stack([lattice.along(path) for lattice in lattices], axis=2)


def _span_probabilities(spans: list[Span], units: Units, chances: Doubles) -> list[list[float]]:
    """That all the tags from a span's first unit to its last are as they were chosen."""
    return [
        np.minimum(chances[x.start, 0] * chances[x.start + 1 : x.end, 1].prod(axis=0), 1).tolist()
        for x in units.spans_from_words(spans)
    ]

"""Sentences through one model."""

from collections.abc import Callable, Sequence
from itertools import chain
from typing import Any

from numpy.typing import NDArray

from ptnlp.backends.base import Backend
from ptnlp.backends.choice import load_backend
from ptnlp.corpus.sentence import Sentence
from ptnlp.features.model_input import ModelInput
from ptnlp.files.model_file import Part
from ptnlp.tagging.batches import BatchScorer, joined
from ptnlp.tagging.feature_reader import FeatureReader
from ptnlp.tagging.model import Model, WordFeatures
from ptnlp.tasks.base import Columns, Decision
from ptnlp.tokenizer.views import View

# Enough for sorting by length to leave little padding.
BATCHES_PER_WINDOW = 32
SMALLEST_WINDOW, LARGEST_WINDOW = 1000, 160_000
# Several batches are decoded at a time, which spreads the cost of each call to NumPy.
SCORES_AT_ONCE = 300_000

# Computes something more from a decision, with a row per unit.
Detail = Callable[[Decision], NDArray[Any]]
# For each task, a value for each sentence.
ByTask = list[list[Any]]


class Tagger:
    """Safe to call from several threads at once."""

    def __init__(self, model: Model, backend: Backend, features: FeatureReader) -> None:
        self.model, self.backend, self._features = model, backend, features
        self._scorer = BatchScorer(model, backend)
        self._decoders = [
            task.decoder(backend.weights(f"heads.{number}."), model.forms.vectors)
            for number, task in enumerate(model.tasks)
        ]

    @classmethod
    def load(cls, part: Part, device: str = "cpu") -> "Tagger":
        model = Model.from_part(part)
        backend = load_backend(part, device, model.build_network)
        return cls(model, backend, feature_reader(model.features, model.view, device))

    @property
    def window_words(self) -> int:
        """How many words to give `predict` at once."""
        if lm := self._features.lm:
            return lm.window_words
        n_words = BATCHES_PER_WINDOW * self.backend.batch_cells
        return min(max(n_words, SMALLEST_WINDOW), LARGEST_WINDOW)

    def read(self, sentences: Sequence[Sentence]) -> list[ModelInput]:
        return self._features.read(sentences, list(map(self.model.view.apply, sentences)))

    def predict(self, sentences: Sequence[Sentence]) -> ByTask:
        """For each task, its annotation of each sentence."""
        return self.predict_inputs(self.read(sentences))[0]

    def predict_forms(self, sentences: Sequence[list[str]]) -> list[Columns]:
        """For bare words, if the model reads no other column: each sentence's labels, by field."""
        units = list(map(self.model.view.apply_to_forms, sentences))
        predictions = self.predict_inputs(self._features.read([], units))[0]
        fields = [task.field for task in self.model.tasks]
        return [dict(zip(fields, x, strict=True)) for x in zip(*predictions, strict=True)]

    def predict_inputs(
        self, inputs: list[ModelInput], detail: Detail | None = None
    ) -> tuple[ByTask, ByTask]:
        """The annotations, and the rows of `detail` for each sentence that has words."""
        tasks = self.model.tasks
        labels: ByTask = [[[]] * len(inputs) for _ in tasks]
        details: ByTask = [[None] * len(inputs) for _ in tasks]
        for numbers, lengths, scores in joined(self._scorer.batches(inputs), SCORES_AT_ONCE):
            columns = {"FORM": list(chain.from_iterable(inputs[i].units.forms for i in numbers))}
            ends = lengths.cumsum().tolist()
            places = list(zip(numbers, map(slice, [0, *ends], ends), strict=True))
            for index, task in enumerate(tasks):
                decision = self._decoders[index](scores[index], lengths, columns)
                # Later tasks fit their labels to these.
                columns[task.field] = decision.labels
                _split(decision.labels, places, labels[index])
                if detail:
                    _split(detail(decision), places, details[index])
        pairs = zip(tasks, labels, strict=True)
        return [list(map(task.from_labels, x, inputs)) for task, x in pairs], details


def feature_reader(features: WordFeatures, view: View, device: str) -> FeatureReader:
    source = Tagger.load(features.source, device).predict_forms if features.source else None
    return FeatureReader(features, view, device, source)


def _split(per_unit: Any, places: list[tuple[int, slice]], per_sentence: list[Any]) -> None:
    for number, place in places:
        per_sentence[number] = per_unit[place]

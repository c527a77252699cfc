"""Sentences through one model."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ptnlp.backends.base import Backend
from ptnlp.backends.choice import load_backend
from ptnlp.corpus.sentence import Sentence
from ptnlp.corpus.table import Table
from ptnlp.features.categorical import Categorical
from ptnlp.features.model_input import ModelInput
from ptnlp.files.model_file import Part
from ptnlp.tagging.batches import BatchScorer, joined
from ptnlp.tagging.feature_reader import FeatureReader
from ptnlp.tagging.model import Model, WordFeatures
from ptnlp.tasks.base import Columns, Decision
from ptnlp.tokenizer.views import View

# Several batches are decoded at a time, which spreads the cost of each call to NumPy.
SCORES_AT_ONCE = 300_000

# Computes something more from a decision, with a row per unit.
Detail = Callable[[Decision], NDArray[Any]]
# For each task, its annotation of a window, or of each sentence in turn.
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
        return self.backend.window_words

    def read(self, table: Table) -> ModelInput:
        return self._features.read(table, self.model.view.apply_to_table(table))

    def predict(self, sentences: Sequence[Sentence]) -> ByTask:
        """For each task, its annotation of each sentence."""
        table = Table(sentences)
        pairs = zip(self.model.tasks, self.predict_window(self.read(table))[0], strict=True)
        return [task.split(table, annotation) for task, annotation in pairs]

    def predict_forms(self, forms: list[str], bounds: Sequence[int] = ()) -> Columns:
        """The labels of bare words by field, if the model reads no other column."""
        given = self._features.read(Table([]), self.model.view.apply_to_forms(forms, bounds))
        pairs = zip(self.model.tasks, self.predict_window(given)[0], strict=True)
        return {field: x for task, labels in pairs for field, x in task.values(labels).items()}

    def predict_window(
        self, given: ModelInput, detail: Detail | None = None
    ) -> tuple[ByTask, list[NDArray[Any]]]:
        """For each task, its annotation of the whole window, and `detail` with a row per unit."""
        tasks, forms = self.model.tasks, Categorical.of(given.units.forms)
        labels = np.empty((len(tasks), len(forms.ids)), object)
        details = [np.empty(0)] * len(tasks)
        for rows, lengths, scores in joined(self._scorer.batches(given, forms), SCORES_AT_ONCE):
            columns = {"FORM": forms.take(rows)}
            for number, task in enumerate(tasks):
                decision = self._decoders[number](scores[number], lengths, columns)
                # Later tasks fit their labels to these.
                columns[task.field] = decision.labels
                labels[number, rows] = decision.labels.values()
                if detail:
                    values = detail(decision)
                    if not len(details[number]):
                        details[number] = np.empty_like(
                            values, shape=(len(forms.ids), *values.shape[1:])
                        )
                    details[number][rows] = values
        pairs = zip(tasks, labels.tolist(), strict=True)
        return [task.from_labels(chosen, given) for task, chosen in pairs], details


def feature_reader(features: WordFeatures, view: View, device: str) -> FeatureReader:
    source = Tagger.load(features.source, device).predict_forms if features.source else None
    return FeatureReader(features, view, device, source)

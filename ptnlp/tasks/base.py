"""What every kind of head provides."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any, ClassVar, Generic, TypeVar

import numpy as np
from numpy.typing import NDArray

from ptnlp.corpus.sentence import Sentence
from ptnlp.corpus.tag_schemes import Transitions
from ptnlp.features.model_input import ModelInput
from ptnlp.features.vectors import Vectors
from ptnlp.scoring.counts import ClassCounts
from ptnlp.tokenizer.units import Units

# A field's content in one sentence, over its words.
Annotation = TypeVar("Annotation")
# One value per unit for FORM and for each head's field, over one sentence or several end to end.
Columns = dict[str, list[str]]
# The label of a unit that the corpus left unannotated.
NO_LABEL = ""


class Head(ABC, Generic[Annotation]):
    kind: ClassVar[str]
    metric: ClassVar[str]
    scheme: Transitions | None = None
    # Whether a fine-tuned model adds to its parent's labels and memory, rather than replacing them.
    is_cumulative: ClassVar[bool] = False

    def __init__(self, field: str, labels: list[str], memory: dict[str, Any]) -> None:
        """`memory` is whatever else the head keeps from training, as JSON data."""
        self.field = field
        self.labels = labels
        self.memory = memory

    def learn(self, sentences: Sequence[Columns]) -> None:
        """Take the labels, and whatever is to be remembered, from the training data."""
        self.add_labels(sentences)

    def add_labels(self, sentences: Sequence[Columns]) -> None:
        labels = {label for columns in sentences for label in columns[self.field]}
        self.labels = self.labels + sorted(labels - {NO_LABEL, *self.labels})

    def parts(self, label: str) -> list[str]:
        """What a label shares with others, for the network to learn together."""
        return []

    def classes(self) -> list[str]:
        """The labels as a user knows them."""
        return self.labels

    def restrict(self, scores: NDArray[np.float32], columns: Columns) -> None:
        """Rule labels out, in place, given the forms and the labels of earlier heads."""

    def choose(
        self, scores: NDArray[np.float32], columns: Columns, vectors: Vectors | None
    ) -> list[str]:
        """The labels, where each word's is chosen by itself. `vectors` are the model's."""
        return self.name(scores.argmax(axis=1))

    def name(self, ids: NDArray[np.int64]) -> list[str]:
        return list(map(self.labels.__getitem__, ids.tolist()))

    @abstractmethod
    def read(self, sentence: Sentence, field: str) -> Annotation: ...

    @abstractmethod
    def to_labels(self, annotation: Annotation, units: Units) -> list[str]: ...

    @abstractmethod
    def from_labels(self, labels: list[str], reading: ModelInput) -> Annotation: ...

    @abstractmethod
    def write(self, sentence: Sentence, field: str, annotation: Annotation) -> None: ...

    @abstractmethod
    def count(self, counts: ClassCounts, gold: Annotation, system: Annotation) -> None: ...

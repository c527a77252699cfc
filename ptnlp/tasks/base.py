"""The interface of a task. Its defaults are those of one free-standing label for each word."""

from collections.abc import Callable, Mapping, Sequence
from copy import deepcopy
from functools import partial
from typing import TYPE_CHECKING, Any, ClassVar, Generic, NamedTuple, Self, TypeVar

import numpy as np
from numpy.typing import NDArray

from ptnlp.corpus.fields import check_writable
from ptnlp.corpus.labels import ClassNames, plain_label, plain_labels
from ptnlp.corpus.layout import Layout
from ptnlp.corpus.sentence import Sentence
from ptnlp.corpus.table import Table
from ptnlp.corpus.tag_schemes import Transitions
from ptnlp.decoding.viterbi import Viterbi, legal_transitions
from ptnlp.features.categorical import Categorical
from ptnlp.features.form_lexicon import FormLexicon
from ptnlp.features.model_input import ModelInput
from ptnlp.features.vectors import Vectors
from ptnlp.files.model_file import Arrays
from ptnlp.network.config import HeadConfig, NetworkConfig
from ptnlp.scoring.counts import ClassCounts
from ptnlp.tokenizer.units import Units
from ptnlp.tokenizer.views import View

if TYPE_CHECKING:
    from ptnlp.network.head import Head

# A task's labels on the words of one sentence, or of a window: a list of tags, or of spans.
Annotation = TypeVar("Annotation", bound=list[Any])
# One value per unit for FORM and for each task's field, over one sentence or several end to end.
Columns = dict[str, list[str]]
Scores = NDArray[np.float32]
# The label of a unit that the corpus left unannotated, and the id that the loss ignores.
NO_LABEL, IGNORED = "", -100


class Decision(NamedTuple):
    """What a decoder chose for a batch."""

    labels: Categorical[str]
    scores: Scores
    lengths: NDArray[np.int64]
    # Both None where each word is labelled by itself.
    transitions: Scores | None = None
    path: NDArray[np.int64] | None = None


# A batch's FORM, and the labels of the tasks that were decoded before, by field.
Decided = dict[str, Categorical[str]]
# It also takes the lengths of the batch's sentences.
Decoder = Callable[[Scores, NDArray[np.int64], Decided], Decision]


class Task(Generic[Annotation]):
    """One field that a model fills."""

    # In model files.
    name: ClassVar[str]
    # The values of --task that allow it. The first names its table in a preset.
    options: ClassVar[tuple[str, ...]] = ()
    # Its table under `heads` in the settings, if that is not its name.
    head_settings: ClassVar[str] = ""
    # The columns that never hold anything else.
    columns: ClassVar[tuple[str, ...]] = ()
    # The field that it fills when it was learned from plain columns.
    plain_field: ClassVar[str] = ""
    # Input features that it makes itself, in `instances`.
    own_inputs: ClassVar[tuple[str, ...]] = ()
    # Whether an annotation is a list of `Span`, which any token view can carry.
    has_spans: ClassVar[bool] = False
    gives_confidence: ClassVar[bool] = False
    # Whether a span may be swapped for another of its class, to make a further example.
    has_swappable_spans: ClassVar[bool] = False
    # Whether respelling a word changes its label.
    labels_follow_spelling: ClassVar[bool] = False
    # Whether its head gives a score for each label, which teachers can soften and average.
    has_label_scores: ClassVar[bool] = True
    # Whether its classes are few enough for a table of scores.
    has_few_classes: ClassVar[bool] = True
    metric: ClassVar[str] = "accuracy"
    scheme: Transitions | None = None
    form_lexicon: FormLexicon | None = None

    def __init__(self, field: str, labels: list[str], memory: dict[str, Any]) -> None:
        """`memory` is whatever else the task keeps from training, as JSON data."""
        self.field, self.labels, self.memory = field, labels, memory

    # Recognising it in a corpus. `option` is the value of --task.

    @classmethod
    def default_columns(cls, option: str, sentences: Sequence[Sentence]) -> list[str]:
        """The columns to learn where the user names none."""
        return filled_columns(cls.columns, sentences)

    @classmethod
    def claims(cls, column: str, option: str | None, sentences: Sequence[Sentence]) -> bool:
        """Whether a column outside every task's `columns` holds labels of this task."""
        return False

    @classmethod
    def untrained(cls, field: str, first: Sentence, settings: Mapping[str, Any]) -> Self:
        """For a corpus that opens with `first`, under the top-level settings of the run."""
        return cls(field, [], {})

    @classmethod
    def instances(cls, sentence: Sentence) -> list[Sentence]:
        """What the network reads for one sentence of a file."""
        return [sentence]

    def gather(self, sentence: Sentence, instances: list[Sentence], model_name: str) -> None:
        """Move the labels of a sentence's instances onto it."""

    def add_own_inputs(self, sentence: Sentence) -> None:
        """Give neutral values of `own_inputs` to a sentence of an auxiliary corpus."""

    def locate(self, column: str, sentence: Sentence) -> str:
        """The column with the labels, in a file whose format may differ from the first file's."""
        return column

    def annotated(
        self, column: str, sentences: list[Sentence], option: str | None
    ) -> list[Sentence]:
        """A file's sentences, less those that its annotator has not reached."""
        return sentences

    def fit_view(self, inferred: View) -> View:
        """A label is owed to a hyphen too, so the words of a compound are never joined."""
        return inferred._replace(hyphens="given") if inferred.hyphens == "whole" else inferred

    # Reading and writing.

    def read(self, sentence: Sentence, field: str) -> Annotation:
        return [tag or "_" for tag in sentence.values(field)]  # type: ignore[return-value]

    def standardised(
        self, gold: Annotation, classes: ClassNames, renames: Mapping[str, str]
    ) -> Any:
        """With one spelling for each class, and with a corpus's `rename` applied."""
        names = {plain_label(old): new for old, new in renames.items()}
        return [names.get(tag, tag) for tag in plain_labels(gold)]

    def renamed(self, label: str, renames: Mapping[str, str]) -> str:
        """One of the network's labels, with a corpus's `rename` applied."""
        return renames.get(label, label)

    def check_field(self, field: str) -> None:
        """Refuse a field that cannot take these labels."""
        check_writable(field)

    def field_in(self, layout: Layout, field: str) -> str | None:
        """Where the labels go in a format other than CoNLL-U, if it has a place for them."""
        return f"C{len(layout.columns) + 1}" if layout.format == "columns" else None

    def values(self, annotation: Annotation) -> Columns:
        """The fields that another model can read from it, each with a value for each word."""
        return {} if self.has_spans else {self.field: annotation}

    def write(self, table: Table, field: str, annotation: Annotation) -> None:
        """The table's sentences have one layout."""
        layout, tags = table.layout, list(annotation)
        assert layout
        if layout.separator == " ":
            tags = [tag.replace(" ", "_") for tag in tags]
        elif layout.holds(field) and field not in layout.columns:
            # A bar separates the items of MISC; this is UD's escape for one.
            tags = [tag.replace("|", "\\p") for tag in tags]
        table.fill(field, tags)

    def split(self, table: Table, annotation: Annotation) -> list[Annotation]:
        """A window's annotation as that of each sentence."""
        return list(table.split(annotation))

    # Between words and the units of a token view: to labels a sentence at a time, back by windows.

    def to_labels(self, annotation: Annotation, units: Units) -> list[str]:
        return units.from_words(annotation)

    def from_labels(self, labels: list[str], given: ModelInput) -> Annotation:
        return given.units.to_words(labels)  # type: ignore[return-value]

    # Learning.

    def learn(self, gold: list[Columns], taught: list[Columns], parent: Self | None) -> None:
        """Set `labels` and `memory` from the corpora, a teacher's text, and a parent model."""
        self.add_labels(gold + taught)

    def inherit(self, parent: Self | None) -> None:
        """Start from all that the parent knew."""
        if parent:
            self.labels, self.memory = list(parent.labels), deepcopy(parent.memory)

    def add_labels(self, sentences: Sequence[Columns]) -> None:
        labels = {label for columns in sentences for label in columns[self.field]}
        self.labels = self.labels + sorted(labels - {NO_LABEL, *self.labels})

    def inherited_settings(self) -> dict[str, Any]:
        """The top-level settings that a model fine-tuned from this one starts with."""
        return {}

    def gold_arrays(self, labels: list[str]) -> Arrays:
        """What the head's loss reads, with a row per unit."""
        ids = {label: index for index, label in enumerate(self.labels)}
        return {"labels": np.array([ids.get(label, IGNORED) for label in labels], np.int64)}

    def parts(self, label: str) -> list[str]:
        """What a label has in common with others, for the network to learn together."""
        return []

    def head_config(self, network: NetworkConfig) -> HeadConfig:
        return network.heads.get(self.head_settings or self.name, HeadConfig())

    def check_head(self, config: HeadConfig) -> None:
        """Refuse settings that its head cannot have."""

    def build_head(self, config: HeadConfig, for_training: bool, input_width: int) -> "Head":
        from ptnlp.network.head import LabelHead

        parts = [self.parts(label) if for_training else [] for label in self.labels]
        legal = legal_transitions(self.labels, self.scheme)
        return LabelHead(config, input_width=input_width, parts=parts, legal=legal)

    # Decoding and scoring.

    def use_lexicon(self, lexicon: FormLexicon, tasks: Sequence["AnyTask"]) -> None:
        """Let it narrow the choice of labels. `tasks` are all of the model's."""
        self.form_lexicon = lexicon

    def decoder(self, weights: Arrays, vectors: Vectors | None) -> Decoder:
        """`weights` are the head's, and `vectors` the model's pretrained word vectors."""
        transitions, viterbi = weights.get("crf.transitions"), None
        if transitions is not None or self.scheme:
            viterbi = Viterbi(transitions, legal_transitions(self.labels, self.scheme))
        return partial(self._decode, viterbi)

    def restrict(self, scores: Scores, columns: Decided) -> None:
        """Rule labels out, in place, given the forms and the labels of earlier tasks."""

    def _decode(
        self, viterbi: Viterbi | None, scores: Scores, lengths: NDArray[np.int64], columns: Decided
    ) -> Decision:
        self.restrict(scores, columns)
        path = viterbi.decode(scores, lengths) if viterbi else scores.argmax(axis=1)
        labels = Categorical(self.labels, path)
        if viterbi:
            return Decision(labels, scores, lengths, viterbi.transitions, path)
        return Decision(labels, scores, lengths)

    def classes(self) -> list[str]:
        """The labels as a user knows them."""
        return self.labels

    def count(self, counts: ClassCounts, gold: Annotation, system: Annotation) -> None:
        """Add a sentence to the metric, which is the first that ptnlp-score prints."""
        counts.add_tags(gold, system)


AnyTask = Task[Any]


def filled_columns(columns: Sequence[str], sentences: Sequence[Sentence]) -> list[str]:
    return [column for column in columns if any(x.has(column) for x in sentences)]


def column_values(column: str, sentences: Sequence[Sentence]) -> list[str]:
    return [value for sentence in sentences for value in sentence.values(column)]

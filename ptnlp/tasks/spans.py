"""Continuous spans, such as named entities: learned as BIOES, written as IOB2."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Self

from ptnlp.corpus.labels import ClassNames, class_key
from ptnlp.corpus.layout import NER, TAG
from ptnlp.corpus.sentence import Sentence
from ptnlp.corpus.span_tags import SpanTags, are_span_tags
from ptnlp.corpus.spans import Span
from ptnlp.corpus.table import Table
from ptnlp.corpus.tag_schemes import BIOES, IOB2, OUTSIDE, Transitions, decode_spans, standard_tag
from ptnlp.features.model_input import ModelInput
from ptnlp.scoring.counts import ClassCounts
from ptnlp.tasks.base import Columns, Task, column_values, filled_columns
from ptnlp.tokenizer.units import Units
from ptnlp.tokenizer.views import View


class SpanTask(Task[list[Span]]):
    name, options, plain_field, metric = "spans", ("spans",), NER, "F1"
    has_spans = gives_confidence = has_swappable_spans = True
    scheme: Transitions | None = BIOES

    @classmethod
    def default_columns(cls, option: str, sentences: Sequence[Sentence]) -> list[str]:
        return filled_columns([TAG if sentences[0].layout.is_plain else NER], sentences)

    @classmethod
    def claims(cls, column: str, option: str | None, sentences: Sequence[Sentence]) -> bool:
        if option == "tags":
            return False
        return option == "spans" or column == NER or are_span_tags(column_values(column, sentences))

    @cached_property
    def _tags(self) -> SpanTags:
        """Reads the tags of every file that this task learns from or is scored on."""
        return SpanTags("mend it, or see --task")

    def annotated(
        self, column: str, sentences: list[Sentence], option: str | None
    ) -> list[Sentence]:
        self._tags.prefer_commonest(tags := column_values(column, sentences))
        # A file that writes no `O` marks only its entities, and a sentence may well have none.
        writes_outside = OUTSIDE in map(standard_tag, tags)
        return [sentence for sentence in sentences if sentence.has(column) or not writes_outside]

    def fit_view(self, inferred: View) -> View:
        return inferred

    def read(self, sentence: Sentence, field: str) -> list[Span]:
        return self._tags.spans(sentence, field)

    def standardised(
        self, gold: list[Span], classes: ClassNames, renames: Mapping[str, str]
    ) -> list[Span]:
        names = ((span, _renamed_class(span.label, renames)) for span in classes.spans(gold))
        # Renaming to `O` drops a class, but a corpus may have a class of that name.
        return [x._replace(label=name) for x, name in names if name != OUTSIDE or name == x.label]

    def renamed(self, label: str, renames: Mapping[str, str]) -> str:
        name = _renamed_class(label[2:], renames)
        return OUTSIDE if name == OUTSIDE != label[2:] else label[:2] + name

    def write(self, table: Table, field: str, annotation: list[Span]) -> None:
        table.fill(field, IOB2.encode(annotation, table.bounds[-1]))

    def split(self, table: Table, annotation: list[Span]) -> list[list[Span]]:
        return table.split_spans(annotation)

    def to_labels(self, annotation: list[Span], units: Units) -> list[str]:
        return BIOES.encode(_disjoint(units.spans_from_words(annotation)), len(units.forms))

    def from_labels(self, labels: list[str], given: ModelInput) -> list[Span]:
        return _disjoint(given.units.spans_to_words(decode_spans(labels)))

    def learn(self, gold: list[Columns], taught: list[Columns], parent: Self | None) -> None:
        # Every class gets every prefix, so that a span of any length has a legal path.
        suffixes = {tag[1:] for x in gold + taught for tag in x[self.field] if tag != OUTSIDE}
        self.labels = [OUTSIDE, *sorted(p + suffix for p in "BIES" for suffix in suffixes)]

    def parts(self, label: str) -> list[str]:
        return label.split("-", 1)

    def classes(self) -> list[str]:
        return sorted({label[2:] for label in self.labels} - {""})

    def count(self, counts: ClassCounts, gold: list[Span], system: list[Span]) -> None:
        counts.add_spans(gold, system)


def _renamed_class(name: str, renames: Mapping[str, str]) -> str:
    return next((new for old, new in renames.items() if class_key(old) == class_key(name)), name)


def _disjoint(spans: list[Span]) -> list[Span]:
    """Where a change of view puts two spans on one word, the first keeps it."""
    kept, done = [], 0
    for span in spans:
        if span.end > done:
            kept.append(Span.over(span.label, max(span.start, done), span.end))
            done = span.end
    return kept

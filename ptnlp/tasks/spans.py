"""Continuous spans, such as entities: learned as BIOES, written as IOB2."""

from collections.abc import Sequence
from functools import cached_property

from ptnlp.corpus.sentence import Sentence
from ptnlp.corpus.span_tags import SpanTags
from ptnlp.corpus.spans import Span
from ptnlp.corpus.tag_schemes import BIOES, IOB2, OUTSIDE, Transitions, decode_spans
from ptnlp.features.model_input import ModelInput
from ptnlp.scoring.counts import ClassCounts
from ptnlp.tasks.base import Columns, Head
from ptnlp.tokenizer.units import Units


class SpanHead(Head[list[Span]]):
    kind = "spans"
    metric = "F1"
    scheme: Transitions = BIOES

    @cached_property
    def tags(self) -> SpanTags:
        """Reads the tags of every file that this head learns from or is scored on."""
        return SpanTags("mend it, or see --task")

    def learn(self, sentences: Sequence[Columns]) -> None:
        # Every class gets every prefix, so that a span of any length has a legal path.
        suffixes = {label[1:] for x in sentences for label in x[self.field] if label != OUTSIDE}
        self.labels = [OUTSIDE, *sorted(p + suffix for p in "BIES" for suffix in suffixes)]

    def parts(self, label: str) -> list[str]:
        return label.split("-", 1)

    def classes(self) -> list[str]:
        return sorted({label[2:] for label in self.labels} - {""})

    def read(self, sentence: Sentence, field: str) -> list[Span]:
        return self.tags.spans(sentence, field)

    def to_labels(self, annotation: list[Span], units: Units) -> list[str]:
        return BIOES.encode(_disjoint(units.spans_from_words(annotation)), len(units.forms))

    def from_labels(self, labels: list[str], reading: ModelInput) -> list[Span]:
        return _disjoint(reading.units.spans_to_words(decode_spans(labels)))

    def write(self, sentence: Sentence, field: str, annotation: list[Span]) -> None:
        sentence.fill(field, IOB2.encode(annotation, len(sentence.words)))

    def count(self, counts: ClassCounts, gold: list[Span], system: list[Span]) -> None:
        counts.add_spans(gold, system)


def _disjoint(spans: list[Span]) -> list[Span]:
    """Where a change of view puts two spans on one word, the first keeps it."""
    kept, done = [], 0
    for span in spans:
        if span.end > done:
            kept.append(Span.over(span.label, max(span.start, done), span.end))
            done = span.end
    return kept

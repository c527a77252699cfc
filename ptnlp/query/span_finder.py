"""Finding the fields of a sentence that hold spans, and reading the spans with their confidence."""

from collections.abc import Iterable, Iterator
from itertools import groupby, repeat
from operator import attrgetter
from typing import NamedTuple

from ptnlp.corpus.confidence import read_confidences
from ptnlp.corpus.fields import field_named
from ptnlp.corpus.labels import ClassNames
from ptnlp.corpus.layout import MWE, NER, TAG, VMWE_TAGS
from ptnlp.corpus.sentence import Sentence
from ptnlp.corpus.span_tags import SpanTags
from ptnlp.corpus.spans import UNTYPED, Span
from ptnlp.corpus.vmwe_codes import read_expressions
from ptnlp.files.errors import UserError

REMEDY = "add some with ptnlp-tag --model ner or --model vmwe, or see --field"


class FoundSpan(NamedTuple):
    span: Span
    is_expression: bool
    confidence: float | None


class SpanFinder:
    """Reads one field, given by name or column number, or else both entities and expressions."""

    def __init__(self, field: str | None = None, classes: ClassNames | None = None) -> None:
        """Finders whose spans will be compared must share `classes`."""
        self._field = field and field_named(field)
        self._classes = classes or ClassNames()
        self._tags = SpanTags(REMEDY, self._classes)

    def requiring_spans(self, sentences: Iterable[Sentence]) -> Iterator[Sentence]:
        """Pass sentences on, and refuse a file at its end if it had no span annotation at all.

        The check cannot come earlier, since some files write nothing outside entities.
        """
        for source, run in groupby(sentences, attrgetter("source")):
            has_words = is_tagged = False
            for sentence in run:
                has_words = has_words or bool(sentence.words)
                is_tagged = is_tagged or bool(self.kinds(sentence))
                yield sentence
            if has_words and not is_tagged:
                what = f"values in {self._field}" if self._field else "entities or expressions"
                raise UserError(f"no {what}; {REMEDY}", source)

    def kinds(self, sentence: Sentence) -> set[bool]:
        """Return the values of `is_expression` for which the sentence is annotated."""
        is_parsemetsv = sentence.layout.format == "parsemetsv"
        return {f == MWE for f in self._fields(sentence) if is_parsemetsv or sentence.has(f)}

    def find(self, sentence: Sentence) -> list[FoundSpan]:
        """Return the spans in the order of their first words."""
        found: list[FoundSpan] = []
        fields = self._fields(sentence)
        for field in fields:
            if field == MWE:
                spans = self._classes.spans(read_expressions(sentence, allow_blind=True))
            else:
                spans = self._tags.spans(sentence, field)
                spans = [span if span.label else span._replace(label=UNTYPED) for span in spans]
            if spans:
                confidences = read_confidences(sentence, field, spans)
                found += map(FoundSpan, spans, repeat(field == MWE), confidences)
        return sorted(found, key=lambda item: item.span.start) if MWE in fields else found

    def _fields(self, sentence: Sentence) -> list[str]:
        columns, field = sentence.layout.columns, self._field
        if not sentence.words:
            return []
        if VMWE_TAGS in columns and field in (None, MWE, VMWE_TAGS):
            raise sentence.error("the expressions are encoded; pipe it through ptnlp-vmwe-decode")
        if field and field.isdecimal():
            if field not in map(str, range(1, len(columns) + 1)):
                raise sentence.error(f"no column {field} among {len(columns)}; see --field")
            return [columns[int(field) - 1]]
        if field:
            return [field.upper() if field.upper() in columns else field]
        entities = [NER] if NER in columns or "MISC" in columns else [TAG] * (TAG in columns)
        return entities + [MWE] * (MWE in columns)

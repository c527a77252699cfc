"""Verbal multiword expressions: learned as one layer of a scheme's tags."""

from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import Any, Self

from ptnlp.convert.vmwe_tags import SCHEME_KEY, read_tags, write_tags
from ptnlp.corpus.layout import MWE, VMWE_TAGS, Layout
from ptnlp.corpus.reflexives import AGREEMENT, DISAGREES, REFLEXIVE_CLASSES
from ptnlp.corpus.sentence import Sentence
from ptnlp.corpus.spans import Span
from ptnlp.corpus.table import Table
from ptnlp.corpus.tag_schemes import OUTSIDE
from ptnlp.corpus.vmwe_codes import read_expressions, write_expressions
from ptnlp.corpus.vmwe_schemes import BIOES_WITH_GAPS, GAP, VMWE_SCHEMES, VmweScheme
from ptnlp.features.model_input import ModelInput
from ptnlp.files.errors import UserError
from ptnlp.scoring.counts import ClassCounts
from ptnlp.tasks.base import Columns
from ptnlp.tasks.coordination import with_shared_verbs
from ptnlp.tasks.spans import SpanTask
from ptnlp.tokenizer.units import Units
from ptnlp.tokenizer.views import View

# PARSEME's codes, and the tags of ptnlp-vmwe-encode.
COLUMNS = (MWE, VMWE_TAGS)


class ExpressionTask(SpanTask):
    name, options, columns, plain_field = "vmwe", ("vmwe",), COLUMNS, ""
    has_swappable_spans = False
    scheme: VmweScheme

    def __init__(self, field: str, labels: list[str], memory: dict[str, Any]) -> None:
        super().__init__(field, labels, memory)
        self._written_scheme = self.scheme = VMWE_SCHEMES[memory["scheme"]]
        # A trained model has labels, and those of format 3 or earlier mark no gaps.
        if self.scheme.name == BIOES_WITH_GAPS.name and (not labels or GAP in labels):
            self.scheme = BIOES_WITH_GAPS

    @classmethod
    def default_columns(cls, option: str, sentences: Sequence[Sentence]) -> list[str]:
        return _columns_of(sentences[0])[:1]

    @classmethod
    def claims(cls, column: str, option: str | None, sentences: Sequence[Sentence]) -> bool:
        return False

    @classmethod
    def untrained(cls, field: str, first: Sentence, settings: Mapping[str, Any]) -> Self:
        name = first.comment(SCHEME_KEY) or settings[SCHEME_KEY]
        if name not in VMWE_SCHEMES:
            raise first.error(f"unknown {SCHEME_KEY}; the schemes are {', '.join(VMWE_SCHEMES)}")
        return cls(field, [], {"scheme": name})

    def locate(self, column: str, sentence: Sentence) -> str:
        return (_columns_of(sentence) or COLUMNS)[0]

    def annotated(
        self, column: str, sentences: list[Sentence], option: str | None
    ) -> list[Sentence]:
        if not any(sentence.has(column) for sentence in sentences):
            message = f"the file is blind, or no word has a {column}; see --target and --task"
            raise sentences[0].error(message)
        return sentences

    def fit_view(self, inferred: View) -> View:
        """PARSEME's Portuguese mixes conventions, and a clitic is often half of an expression."""
        is_portuguese = inferred.contractions != "given"
        return View("split", "split", case=inferred.case) if is_portuguese else inferred

    def read(self, sentence: Sentence, field: str) -> list[Span]:
        if field != VMWE_TAGS:
            return read_expressions(sentence)
        scheme = VMWE_SCHEMES.get(sentence.comment(SCHEME_KEY) or "", self._written_scheme)
        return read_tags(sentence.values(field), scheme)

    def check_field(self, field: str) -> None:
        if field not in COLUMNS:
            raise UserError(f"these labels cannot go in {field!r}; use {MWE}")

    def field_in(self, layout: Layout, field: str) -> str | None:
        return field if layout.format == "parsemetsv" else None

    def write(self, table: Table, field: str, annotation: list[Span]) -> None:
        # Whichever of the two columns were left as it was would pass for this model's answer.
        columns = _columns_of(table.sentences[0]) or [field]
        for sentence, spans in zip(table.sentences, table.split_spans(annotation), strict=True):
            if VMWE_TAGS in columns:
                write_tags(sentence, spans, self._written_scheme)
            if MWE in columns:
                write_expressions(sentence, spans)

    def to_labels(self, annotation: list[Span], units: Units) -> list[str]:
        return self.scheme.encode_lossy(units.spans_from_words(annotation), len(units.forms))[0]

    def from_labels(self, labels: list[str], given: ModelInput) -> list[Span]:
        units, upos, found = given.units, given.features.get("UPOS"), []
        for (start, end), candidates in zip(pairwise(units.bounds), given.candidates, strict=True):
            spans = self.scheme.decode(labels[start:end])
            if spans and upos and self.scheme.is_layered:
                spans = with_shared_verbs(
                    spans, candidates, units.forms[start:end], upos[start:end]
                )
            found += [span.shifted(start) for span in spans]
        if marks := given.features.get(AGREEMENT):
            found = [span for span in found if not _is_false_reflexive(span, marks)]
        return list(dict.fromkeys(units.spans_to_words(found)))

    def learn(self, gold: list[Columns], taught: list[Columns], parent: Self | None) -> None:
        self.labels = [OUTSIDE]
        gaps = [{self.field: [GAP]}] if self.scheme is BIOES_WITH_GAPS else []
        self.add_labels(gold + taught + gaps)
        if parent and parent.scheme is self.scheme and set(self.labels) <= set(parent.labels):
            self.labels = parent.labels

    def inherited_settings(self) -> dict[str, Any]:
        return {SCHEME_KEY: self.memory["scheme"]}

    def classes(self) -> list[str]:
        return sorted({span.label for x in self.labels for span in self.scheme.decode([x])})

    def count(self, counts: ClassCounts, gold: list[Span], system: list[Span]) -> None:
        counts.add_expressions(gold, system)


def _is_false_reflexive(span: Span, marks: list[str]) -> bool:
    is_reflexive = span.label.lower() in REFLEXIVE_CLASSES
    return is_reflexive and any(marks[position] == DISAGREES for position in span.positions)


def _columns_of(sentence: Sentence) -> list[str]:
    return [column for column in COLUMNS if column in sentence.layout.columns]

"""Verbal multiword expressions: learned as one layer of a scheme's tags."""

from collections.abc import Sequence
from typing import Any

from ptnlp.convert.vmwe_tags import SCHEME_KEY, read_tags, write_tags
from ptnlp.corpus.layout import MWE, VMWE_TAGS
from ptnlp.corpus.sentence import Sentence
from ptnlp.corpus.spans import Span
from ptnlp.corpus.tag_schemes import OUTSIDE
from ptnlp.corpus.vmwe_codes import read_expressions, write_expressions
from ptnlp.corpus.vmwe_schemes import BIOES_WITH_GAPS, GAP, VMWE_SCHEMES, VmweScheme
from ptnlp.features.model_input import ModelInput
from ptnlp.tasks.base import Columns
from ptnlp.tasks.coordination import with_shared_verbs
from ptnlp.tasks.spans import SpanHead
from ptnlp.tokenizer.units import Units


class VmweHead(SpanHead):
    """Reads and writes PARSEME codes or, for a corpus from ptnlp-vmwe-encode, its tags."""

    kind = "vmwe"
    scheme: VmweScheme

    def __init__(self, field: str, labels: list[str], memory: dict[str, Any]) -> None:
        super().__init__(field, labels, memory)
        self._written_scheme = self.scheme = VMWE_SCHEMES[memory["scheme"]]
        # A trained model has labels, and those of format 3 or earlier mark no gaps.
        if self.scheme.name == BIOES_WITH_GAPS.name and (not labels or GAP in labels):
            self.scheme = BIOES_WITH_GAPS

    def learn(self, sentences: Sequence[Columns]) -> None:
        seen = {label for columns in sentences for label in columns[self.field]}
        if self.scheme is BIOES_WITH_GAPS:
            seen.add(GAP)
        self.labels = [OUTSIDE, *sorted(seen - {OUTSIDE})]

    def classes(self) -> list[str]:
        return sorted({span.label for x in self.labels for span in self.scheme.decode([x])})

    def read(self, sentence: Sentence, field: str) -> list[Span]:
        if field == VMWE_TAGS:
            return read_tags(
                sentence.values(field),
                VMWE_SCHEMES.get(sentence.comment(SCHEME_KEY) or "", self._written_scheme),
            )
        return read_expressions(sentence)

    def to_labels(self, annotation: list[Span], units: Units) -> list[str]:
        return self.scheme.encode_lossy(units.spans_from_words(annotation), len(units.forms))[0]

    def from_labels(self, labels: list[str], reading: ModelInput) -> list[Span]:
        spans, upos = self.scheme.decode(labels), reading.features.get("UPOS")
        if spans and upos and self.scheme.is_layered:
            spans = with_shared_verbs(spans, reading.candidates, reading.units.forms, upos)
        return list(dict.fromkeys(reading.units.spans_to_words(spans)))

    def write(self, sentence: Sentence, field: str, annotation: list[Span]) -> None:
        # Whichever of the two columns were left as it was would pass for this model's answer.
        present = [column for column in (MWE, VMWE_TAGS) if column in sentence.layout.columns]
        if VMWE_TAGS in (present or [field]):
            write_tags(sentence, annotation, self._written_scheme)
        if MWE in (present or [field]):
            write_expressions(sentence, annotation)

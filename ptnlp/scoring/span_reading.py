"""Spans from a file's tags: by conlleval's rules, or strictly by the rules of a scheme."""

from itertools import pairwise

from ptnlp.corpus.label_map import LabelMap
from ptnlp.corpus.labels import ClassNames
from ptnlp.corpus.sentence import Sentence
from ptnlp.corpus.span_tags import SpanTags
from ptnlp.corpus.spans import UNTYPED, Span
from ptnlp.corpus.tag_schemes import IOB1, SCHEMES, Scheme, decode_spans
from ptnlp.files.errors import excerpt
from ptnlp.scoring.scored_file import Field

REMEDY = "see --task and --field"
# Fewer spans than this that open with `I-` may well be the mistakes of an IOB2 tagger.
IOB1_EVIDENCE = 10


class SpanReader:
    """Reads the spans of a field. Given a scheme, it drops and counts those that break it."""

    def __init__(
        self, field: Field, scheme: str | None, label_map: LabelMap | None, classes: ClassNames
    ) -> None:
        self._map = label_map
        self.field = field
        self.scheme = scheme
        self.n_dropped = 0
        self._tags = SpanTags(REMEDY, classes)
        self._tags.prefer_commonest(field.file.labels(field.name))

    def read(self, sentence: Sentence) -> list[Span]:
        tags = self._tags.read(sentence, self.field.name, self.field.read(sentence))
        spans = decode_spans(tags)
        if self.scheme:
            scheme = SCHEMES[self.scheme]
            if unknown := {tag for tag in set(tags) if tag[0] not in ("O", "B", "I", *scheme)}:
                position = min(map(tags.index, unknown))
                message = f"is not a tag of {self.scheme}; name the scheme with --scheme"
                raise sentence.error(f"{excerpt(tags[position])} {message}", position)
            self.n_dropped += len(spans)
            spans = [span for span in spans if _is_well_formed(span, tags, scheme)]
            self.n_dropped -= len(spans)
        spans = [span if span.label else span._replace(label=UNTYPED) for span in spans]
        return self._map.spans(spans) if self._map else spans


def recognise_scheme(field: Field, iob1_evidence: int) -> str:
    """Guess the scheme. IOB1 needs `iob1_evidence` spans, all of them well formed in it."""
    reader = SpanTags(REMEDY)
    sentences = [reader.read(sentence, field.name) for sentence in field.file.sample]
    prefixes = {tag[:1] for tags in sentences for tag in tags}
    if prefixes & {"E", "S"}:
        return "bioes"
    if prefixes & {"L", "U"}:
        return "bilou"
    spans = [(span, tags) for tags in sentences for span in decode_spans(tags)]
    fits = all(_is_well_formed(span, tags, IOB1) for span, tags in spans)
    return "iob1" if fits and len(spans) >= iob1_evidence else "iob2"


def _is_well_formed(span: Span, tags: list[str], scheme: Scheme) -> bool:
    # Only in IOB1 does a span's first tag depend on its neighbour.
    before = tags[span.start - 1] if scheme == IOB1 and span.start else None
    path = [before, *tags[span.start : span.end], None]
    return all(scheme.allows(*pair) for pair in pairwise(path))

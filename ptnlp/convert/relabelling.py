"""A label map applied to sentences: to spans in any scheme, plain tags, or VMWE categories."""

from collections.abc import Iterable, Iterator, Sequence

from ptnlp.corpus.confidence import carry_confidences
from ptnlp.corpus.label_map import LabelMap
from ptnlp.corpus.layout import MWE, NER, TAG, VMWE_TAGS
from ptnlp.corpus.sentence import Sentence
from ptnlp.corpus.span_tags import SpanTags, are_span_tags
from ptnlp.corpus.tag_schemes import OUTSIDE, decode_spans
from ptnlp.corpus.vmwe_codes import BLANK, blind_positions, read_expressions, write_expressions
from ptnlp.files.errors import UserError

# The prefix that opens a span, in place of one that would continue the span before it.
OPENING = {"I": "B", "E": "S", "L": "U"}


def relabel(
    sentences: Iterable[Sentence], label_map: LabelMap, chosen: Sequence[str]
) -> Iterator[Sentence]:
    """Map the last chosen field, or else the TAG column, the expressions or the entities."""
    first: Sentence | None = None
    holds_spans: bool | None = None
    found = False
    reader = SpanTags()
    for sentence in sentences:
        if sentence.words:
            first = first or sentence
            field = _field(sentence, chosen)
            if field == MWE:
                found = True
                _map_expressions(sentence, label_map)
            elif sentence.has(field):
                found = True
                if holds_spans is None:
                    holds_spans = field == NER or are_span_tags(sentence.values(field))
                tags = (
                    _map_spans(sentence, field, reader, label_map)
                    if holds_spans
                    else label_map.tags(sentence.values(field))
                )
                sentence.fill(sentence.spelling_of(field), tags)
        yield sentence
    if first and not found:
        raise UserError("no labels to map; name their field with --field", first.source)


def _field(sentence: Sentence, chosen: Sequence[str]) -> str:
    columns = sentence.layout.columns
    if VMWE_TAGS in (chosen[-1:] or columns):
        raise sentence.error(f"the expressions are in {VMWE_TAGS}; use ptnlp-vmwe-decode first")
    # From plain columns, a chosen field may be where the tag is to go.
    if chosen and (chosen[-1] in columns or TAG not in columns):
        return chosen[-1]
    if MWE in columns and sentence.has(NER):
        raise sentence.error(f"both entities and expressions; give --field {NER} or --field {MWE}")
    return next((field for field in (TAG, MWE) if field in columns), NER)


def _map_spans(sentence: Sentence, field: str, reader: SpanTags, label_map: LabelMap) -> list[str]:
    """The new tags. Prefixes stay, and with them the scheme, unless two neighbours would merge."""
    tags = reader.read(sentence, field)
    spans = decode_spans(tags)
    kept = label_map.spans(spans)
    if len(kept) < len(spans):
        carry_confidences(sentence, field, spans, label_map.label)
    mapped = [OUTSIDE] * len(tags)
    for span in kept:
        suffix = f"-{span.label}" if span.label else ""
        span_tags = [tag[0] + suffix for tag in tags[span.start : span.end]]
        if span.start and mapped[span.start - 1] in (f"B{suffix}", f"I{suffix}"):
            span_tags[0] = OPENING.get(span_tags[0][0], span_tags[0][0]) + suffix
        mapped[span.start : span.end] = span_tags
    return mapped


def _map_expressions(sentence: Sentence, label_map: LabelMap) -> None:
    spans = read_expressions(sentence, allow_blind=True)
    if (mapped := label_map.spans(spans)) != spans:
        carry_confidences(sentence, MWE, spans, label_map.label)
        blind = blind_positions(sentence)
        write_expressions(sentence, dict.fromkeys(mapped))
        for position in blind:
            sentence.words[position][sentence.layout.columns.index(MWE)] = BLANK

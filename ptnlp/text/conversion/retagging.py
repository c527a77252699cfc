"""The same spans in another tag scheme."""

from collections.abc import Iterable, Iterator, Sequence

from ptnlp.text.errors import UserError, excerpt
from ptnlp.text.layout import NER, TAG, WORDTAG
from ptnlp.text.schemes import OUTSIDE, SPAN_TAG, Scheme, are_span_tags, decode_spans
from ptnlp.text.sentence import MISC_SPELLINGS, Sentence


def retag(
    sentences: Iterable[Sentence], scheme: Scheme, chosen: Sequence[str]
) -> Iterator[Sentence]:
    """Rewrite the TAG column or else NER; of chosen fields, those that hold span tags."""
    untagged: Sentence | None = None
    found = False
    for sentence in sentences:
        is_tag = sentence.layout == WORDTAG or (TAG in sentence.layout.columns and not chosen)
        fields = [TAG] if is_tag else chosen or [NER]
        for field in filter(sentence.has, fields):
            if len(fields) == 1 or are_span_tags(set(sentence.values(field)) - {"_"}):
                found = True
                tags = span_tags(sentence, field)
                retagged = scheme.encode(decode_spans(tags), len(tags))
                sentence.fill(as_spelt(sentence, field), retagged)
        if sentence.words:
            untagged = untagged or sentence
        yield sentence
    if untagged and not found:
        raise UserError("no span tags to rewrite; name their field with --field", untagged.source)


def span_tags(sentence: Sentence, field: str) -> list[str]:
    """A word without a tag is outside, and any other kind of tag is an error."""
    tags = [OUTSIDE if tag == "_" else tag for tag in sentence.values(field)]
    if not are_span_tags(tags):
        position = next(i for i, tag in enumerate(tags) if not SPAN_TAG.fullmatch(tag))
        message = f"{excerpt(tags[position])} is not a span tag like B-LOCAL; see --field"
        raise sentence.error(message, position)
    return tags


def as_spelt(sentence: Sentence, field: str) -> str:
    """Stanza's `ner=` is rewritten in place, rather than left stale beside a new `NER=`."""
    if field in sentence.layout.columns:
        return field
    misc = "|" + "|".join(sentence.values("MISC"))
    spellings = (prefix[:-1] for prefix in MISC_SPELLINGS.get(field, ()) if f"|{prefix}" in misc)
    return next(spellings, field)

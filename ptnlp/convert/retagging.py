"""Rewriting span tags in another scheme."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from ptnlp.corpus.layout import NER, TAG, WORDTAG
from ptnlp.corpus.sentence import Sentence
from ptnlp.corpus.span_tags import SpanTags, are_span_tags
from ptnlp.corpus.tag_schemes import Scheme
from ptnlp.files.errors import UserError


def retag(
    sentences: Iterable[Sentence], scheme: Scheme, chosen: Sequence[str]
) -> Iterator[Sentence]:
    """Rewrite the TAG column or else NER; of chosen fields, those that hold span tags."""
    first: Sentence | None = None
    found = False
    readers: defaultdict[str, SpanTags] = defaultdict(SpanTags)
    for sentence in sentences:
        is_tag = sentence.layout == WORDTAG or (TAG in sentence.layout.columns and not chosen)
        fields = [TAG] if is_tag else chosen or [NER]
        for field in filter(sentence.has, fields):
            if len(fields) == 1 or are_span_tags(sentence.values(field)):
                found = True
                retagged = scheme.encode(readers[field].spans(sentence, field), len(sentence.words))
                sentence.fill(sentence.spelling_of(field), retagged)
        if sentence.words:
            first = first or sentence
        yield sentence
    if first and not found:
        raise UserError("no span tags to rewrite; name their field with --field", first.source)

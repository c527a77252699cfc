"""Matches on their way from a worker, which sees too little of a file to know their document."""

from collections.abc import Iterable, Iterator

from ptnlp.corpus.documents import META, opened_document
from ptnlp.corpus.layout import Layout
from ptnlp.corpus.sentence import Sentence
from ptnlp.corpus.spans import Span
from ptnlp.query.mentions import Mention
from ptnlp.query.patterns.search import as_mentions
from ptnlp.query.sentence_ids import LocatedSentence, located

_FORMS = Layout("columns", ("FORM",))

# A sentence's comments if they tell of a document, whether it has words, and its matches.
Outline = tuple[list[str], bool, list[Mention]]


class OutlinedSentence(Sentence):
    """Stands for a sentence where documents are followed."""

    __slots__ = ("mentions",)

    def __init__(self, source: str, outline: Outline) -> None:
        comments, has_words, self.mentions = outline
        super().__init__(_FORMS, comments, [["_"]] * has_words, source)


def outlines(
    read: list[Sentence | list[str]], found: dict[Sentence, list[Span]], context: int
) -> list[Outline]:
    """Of the sentences that neither match nor tell of a document, only the first is kept."""
    kept: list[Outline] = []
    for sentence in read:
        if isinstance(sentence, list):
            kept.append((sentence, True, []))
            continue
        tells = opened_document(sentence) is not None or META in "".join(sentence.comments)
        spans = found.get(sentence)
        if spans or tells or not (kept and kept[-1][1]):
            mentions = as_mentions(LocatedSentence(sentence, ""), spans, context) if spans else []
            kept.append((sentence.comments if tells else [], bool(sentence.words), mentions))
    return kept


def in_their_documents(sentences: Iterable[Sentence]) -> Iterator[Mention]:
    for sentence, document, meta in located(sentences):
        assert isinstance(sentence, OutlinedSentence)
        for mention in sentence.mentions:
            yield mention._replace(document=document, meta=meta)

"""Where documents begin, and which sentences a model reads together as context."""

import re
from collections.abc import Iterable, Iterator

from ptnlp.corpus.sentence import Sentence

NEW_DOCUMENT = re.compile(r"# ?newdoc(?:[ _]id ?=(.*)|\s*$)|-DOCSTART-|_{5}([0-9]+)_{5}")
CONTEXT_WORDS = 150


def opened_document(sentence: Sentence) -> str | None:
    """The id of the document that opens here, which may be empty; None if none does."""
    for comment in sentence.comments:
        if match := NEW_DOCUMENT.match(comment):
            return (match[1] or match[2] or "").strip()
    return None


def in_contexts(sentences: Iterable[Sentence]) -> Iterator[list[Sentence]]:
    """Group the sentences of a document into runs of up to CONTEXT_WORDS words.

    Starting at the first sentence of any run gives the same runs from there on.
    """
    run: list[Sentence] = []
    n_words = 0
    for sentence in sentences:
        n_words += len(sentence.words) or 1
        if run and (
            n_words > CONTEXT_WORDS
            or sentence.source != run[-1].source
            or opened_document(sentence) is not None
        ):
            yield run
            run, n_words = [], len(sentence.words) or 1
        run.append(sentence)
    if run:
        yield run

"""Where documents begin, their fields, and which sentences a model reads together as context."""

import re
from collections.abc import Collection, Iterable, Iterator

from ptnlp.corpus.sentence import Sentence

NEW_DOCUMENT = re.compile(r"# ?newdoc(?:[ _]id ?=(.*)|\s*$)|-DOCSTART-|_{5}([0-9]+)_{5}")
_NEW_PARAGRAPH = re.compile(r"# ?new(?:doc|par)(?:$|[ _])")
META = "meta::"
_FIELD = re.compile(rf"# ?{META}([^=]*[^=\s])\s*=(.*)")
CONTEXT_WORDS = 150


class Meta(dict[str, str]):
    """A document's fields. Its spans share it, and stay hashable."""

    def __hash__(self) -> int:  # type: ignore[override]
        return hash(frozenset(self.items()))


def stated_meta(sentence: Sentence) -> Meta:
    """The fields in a sentence's `# meta::KEY = value` comments."""
    matches = filter(None, map(_FIELD.match, sentence.comments))
    return Meta({match[1].strip(): match[2].strip() for match in matches})


def meta_name(key: str, taken: Collection[str]) -> str:
    """A field's name beside the output's own names, which it must not replace."""
    return META + key if key in taken or key.startswith(META) else key


def opened_document(sentence: Sentence) -> str | None:
    """The id of the document that opens here, which may be empty; None if none does."""
    for comment in sentence.comments:
        if match := NEW_DOCUMENT.match(comment):
            return (match[1] or match[2] or "").strip()
    return None


def opens_paragraph(sentence: Sentence) -> bool:
    return any(map(_NEW_PARAGRAPH.match, sentence.comments))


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

"""The sentences that match, passed on with the lines that say which document they are in."""

from collections.abc import Container, Iterable, Iterator
from itertools import groupby
from typing import NamedTuple

from ptnlp.corpus.documents import META, NEW_DOCUMENT
from ptnlp.corpus.sentence import Sentence
from ptnlp.formats.writer import Rendered, render_all


class SelectedRun(NamedTuple):
    """What a worker keeps of one sentence, or of a run in which no other opens a document."""

    # The first sentence's comments on its document.
    comments: list[str]
    has_words: bool
    # Empty if it does not match.
    rendered: list[Rendered]


def select(read: list[Sentence | list[str]], matching: Container[Sentence]) -> list[SelectedRun]:
    pieces: list[tuple[list[str], bool, list[Sentence]]] = []
    for is_match, run in groupby(read, lambda x: isinstance(x, Sentence) and x in matching):
        for number, item in enumerate(run):
            comments = item if isinstance(item, list) else item.comments
            comments = [x for x in comments if NEW_DOCUMENT.match(x) or _is_field(x)]
            if comments or not number or not pieces[-1][1]:
                pieces.append((comments, isinstance(item, list) or bool(item.words), []))
            if is_match and isinstance(item, Sentence):
                pieces[-1][2].append(item)
    return [
        SelectedRun(comments, has_words, render_all(some)) for comments, has_words, some in pieces
    ]


def with_their_documents(pieces: Iterable[SelectedRun]) -> Iterator[Rendered]:
    """A document's opening comments move to the first of its sentences that matches."""
    waiting: list[str] = []
    is_opening = True
    for comments, has_words, rendered in pieces:
        if any(map(NEW_DOCUMENT.match, comments)):
            waiting, is_opening = [], True
        if rendered:
            lines = (x + ("\n\n" if x.startswith("-DOCSTART-") else "\n") for x in waiting)
            yield rendered[0]._replace(data="".join(lines).encode())
            yield from rendered
            waiting = []
        elif is_opening:
            waiting += comments
        is_opening = is_opening and not has_words


def _is_field(comment: str) -> bool:
    return comment.startswith((f"# {META}", f"#{META}"))

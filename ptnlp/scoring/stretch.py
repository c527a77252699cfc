"""The unit of scoring: sentences of gold and of the system that hold the same stretch of text."""

from collections.abc import Callable
from typing import NamedTuple

from ptnlp.corpus.sentence import Sentence
from ptnlp.corpus.spans import Span
from ptnlp.scoring.spellings import Piece

# The shortest run of gold's tokens and of the system's that spell the same letters.
Group = tuple[list[Piece], list[Piece]]


class Stretch(NamedTuple):
    """Words are counted from the start of the stretch, through all its sentences."""

    gold: list[Sentence]
    system: list[Sentence]
    # None for one sentence of the same words on both sides, which is the usual case.
    groups: list[Group] | None = None


def all_values(sentences: list[Sentence], read: Callable[[Sentence], list[str]]) -> list[str]:
    if len(sentences) == 1:
        return read(sentences[0])
    return [value for sentence in sentences for value in read(sentence)]


def all_spans(sentences: list[Sentence], read: Callable[[Sentence], list[Span]]) -> list[Span]:
    if len(sentences) == 1:
        return read(sentences[0])
    spans, offset = [], 0
    for sentence in sentences:
        spans += [Span(s.label, tuple(offset + p for p in s.positions)) for s in read(sentence)]
        offset += len(sentence.words)
    return spans

"""The unit of scoring: the fewest gold and system sentences that hold the same text."""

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
    # None in the usual case: one sentence with the same words in both files.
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


def locate_word(sentences: list[Sentence], position: int) -> tuple[Sentence, int]:
    """Turn a position in a stretch into a sentence and a position in that sentence."""
    for sentence in sentences:
        if position < len(sentence.words):
            break
        position -= len(sentence.words)
    return sentence, position

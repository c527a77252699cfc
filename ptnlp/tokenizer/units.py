"""Units, the tokens that a model reads under its view, and their mapping to a sentence's words."""

from collections.abc import Iterable, Sequence
from typing import TypeVar

from ptnlp.corpus.spans import Span

T = TypeVar("T")
# Replaces the words from a start to an end (none, for an insertion) with these units.
Edit = tuple[int, int, tuple[str, ...]]


class Units:
    __slots__ = ("_edits", "_n_words", "forms")

    def __init__(self, words: list[str], edits: Sequence[Edit] = ()) -> None:
        """`edits` are in order and do not overlap."""
        self._edits, self._n_words = edits, len(words)
        self.forms = words
        if edits:
            self.forms, done = [], 0
            for start, end, units in edits:
                self.forms += words[done:start]
                self.forms += units
                done = end
            self.forms += words[done:]

    def to_words(self, values: list[T]) -> list[T]:
        """Each word takes the value of its first unit."""
        if not self._edits:
            return values
        return [values[units[0]] for units in self._units_by_word()]

    def from_words(self, values: list[T]) -> list[T]:
        """Each unit takes the value of its first word."""
        if not self._edits:
            return values
        return [values[start] for start in self._bounds()[0]]

    def spans_to_words(self, spans: list[Span]) -> list[Span]:
        if not self._edits or not spans:
            return spans
        starts, ends = self._bounds()
        return _gather(
            (label, {word for unit in positions for word in range(starts[unit], ends[unit])})
            for label, positions in spans
        )

    def spans_from_words(self, spans: list[Span]) -> list[Span]:
        if not self._edits or not spans:
            return spans
        units = self._units_by_word()
        return _gather(
            (label, {unit for word in positions for unit in units[word]})
            for label, positions in spans
        )

    def _bounds(self) -> tuple[list[int], list[int]]:
        """The first word of each unit, and one past its last."""
        starts: list[int] = []
        ends: list[int] = []
        done = 0
        for start, end, units in (*self._edits, (self._n_words, self._n_words, ())):
            starts += range(done, start)
            ends += range(done + 1, start + 1)
            starts += [start] * len(units)
            ends += [end] * len(units)
            done = end
        return starts, ends

    def _units_by_word(self) -> list[list[int]]:
        units: list[list[int]] = [[] for _ in range(self._n_words)]
        for unit, bounds in enumerate(zip(*self._bounds(), strict=True)):
            for word in range(*bounds):
                units[word].append(unit)
        return units


def _gather(spans: Iterable[tuple[str, set[int]]]) -> list[Span]:
    return [Span(label, tuple(sorted(positions))) for label, positions in spans if positions]

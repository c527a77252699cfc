"""Units, the tokens that a model reads under its view, and their mapping to the words."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import TypeVar

from ptnlp.corpus.spans import Span

T = TypeVar("T")
# Replaces the words from a start to an end (none, for an insertion) with these units.
Edit = tuple[int, int, tuple[str, ...]]
# The starts and the ends of the edited places, among the words or among the units.
Places = tuple[list[int], list[int]]


class Units:
    """Of one sentence, or of several end to end. Work is done for each edit, not for each word."""

    def __init__(
        self, words: list[str], edits: Sequence[Edit] = (), word_bounds: Sequence[int] = ()
    ) -> None:
        """`edits` are in order and do not overlap. `word_bounds` are as `Table.bounds`."""
        self.forms: list[str] = []
        self._words, self._edits = words, edits
        self._in_words: Places = [edit[0] for edit in edits], [edit[1] for edit in edits]
        self._in_units: Places = [], []
        done = 0
        for start, end, units in edits:
            self.forms += words[done:start]
            self._in_units[0].append(len(self.forms))
            self.forms += units
            self._in_units[1].append(len(self.forms))
            done = end
        self.forms += words[done:]
        self.word_bounds = word_bounds or [0, len(words)]
        # Where each sentence starts among the units, and then where the last one ends.
        self.bounds = [_across(x, self._in_words, self._in_units).start for x in self.word_bounds]

    @property
    def are_words(self) -> bool:
        return not self._edits

    def split(self, values: list[T]) -> list[list[T]]:
        """A value for each unit, cut into sentences."""
        return [values[start:end] for start, end in pairwise(self.bounds)]

    def by_sentence(self) -> Iterator["Units"]:
        starts = self._in_words[0]
        for (start, end), forms in zip(
            pairwise(self.word_bounds), self.split(self.forms), strict=True
        ):
            edits = self._edits[bisect_left(starts, start) : bisect_left(starts, end)]
            units = Units(self._words[start:end], [(a - start, b - start, x) for a, b, x in edits])
            units.forms = forms
            yield units

    def to_words(self, values: list[T]) -> list[T]:
        """Each word takes the value of its first unit."""
        return _carry_values(values, self._in_units, self._in_words)

    def from_words(self, values: list[T]) -> list[T]:
        """Each unit takes the value of its first word."""
        return _carry_values(values, self._in_words, self._in_units)

    def spans_to_words(self, spans: list[Span]) -> list[Span]:
        return _carry_spans(spans, self._in_units, self._in_words)

    def spans_from_words(self, spans: list[Span]) -> list[Span]:
        return _carry_spans(spans, self._in_words, self._in_units)


def _across(position: int, source: Places, target: Places) -> range:
    """The positions on the other side that stand for this one."""
    if (edit := bisect_right(source[0], position) - 1) >= 0:
        if position < source[1][edit]:
            return range(target[0][edit], target[1][edit])
        position += target[1][edit] - source[1][edit]
    return range(position, position + 1)


def _carry_values(values: list[T], source: Places, target: Places) -> list[T]:
    carried: list[T] = []
    done = 0
    for start, end, new_start, new_end in zip(*source, *target, strict=True):
        carried += values[done:start]
        carried += [values[start]] * (new_end - new_start)
        done = end
    return carried + values[done:]


def _carry_spans(spans: list[Span], source: Places, target: Places) -> list[Span]:
    if not source[0]:
        return spans
    carried = (
        (label, {x for position in positions for x in _across(position, source, target)})
        for label, positions in spans
    )
    return [Span(label, tuple(sorted(positions))) for label, positions in carried if positions]

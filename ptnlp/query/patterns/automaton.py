"""A pattern's Glushkov automaton, which finds the leftmost longest matches in linear time.

There is a state for each word of the pattern, and a set of states is the bits of an int.
"""

from collections.abc import Container, Iterator, Mapping, Sequence
from functools import lru_cache, partial, reduce
from itertools import compress, count
from typing import NamedTuple

from ptnlp.query.patterns.syntax import Alternatives, Condition, Node, OneWord, Series

CACHED_SETS = 10_000


class _Fragment(NamedTuple):
    first: int = 0
    last: int = 0
    may_be_empty: bool = True


class PatternAutomaton:
    def __init__(self, tree: Node) -> None:
        # What each state asks of its word.
        self.conditions: list[Condition] = []
        self._followers: list[int] = []
        self._leaders: list[int] = []
        self._first, self._last, _ = self._build(tree)
        self._after = lru_cache(CACHED_SETS)(partial(_union, self._followers))
        self._before = lru_cache(CACHED_SETS)(partial(_union, self._leaders))

    def matches(
        self, words: Sequence[int], tokens: Mapping[int, tuple[int, int]], breaks: Container[int]
    ) -> Iterator[tuple[int, int]]:
        """The start and end of each match, of one word or more and never across a break.

        `words` has the states that accept each word. `tokens` maps the start of a multiword token
        to its end, and the states that accept it whole.

        A pass from the right notes which states can still lead to a match. The pass from the left
        enters only those, so it never reads past the end of a match, and never goes back.
        """
        last, starts = self._last, []
        # By position, the states that may end there and then go on to a match.
        going_on: dict[int, int] = {}
        for place in sorted([*compress(count(), words), *tokens], reverse=True):
            states = words[place] & (going_on.get(place + 1, 0) | last)
            if place in tokens:
                end, accepting = tokens[place]
                states |= accepting & (going_on.get(end, 0) | last)
            if states:
                if place not in breaks:
                    going_on[place] = self._before(states)
                if states & self._first:
                    starts.append(place)
        done = 0
        for start in reversed(starts):
            if start < done:
                continue
            waiting = {start: self._first}
            while waiting:
                states = waiting.pop(place := min(waiting))
                for end, accepting in (place + 1, words[place]), tokens.get(place, (0, 0)):
                    if states & accepting & last:
                        done = max(done, end)
                    if onward := states & accepting & going_on.get(end, 0):
                        waiting[end] = waiting.get(end, 0) | self._after(onward)
            yield start, done

    def _build(self, node: Node) -> _Fragment:
        if isinstance(node, OneWord):
            state = 1 << len(self.conditions)
            self.conditions.append(node.condition)
            self._followers.append(0)
            self._leaders.append(0)
            return _Fragment(state, state, False)
        if isinstance(node, Series):
            return reduce(self._join, map(self._build, node.parts))
        if isinstance(node, Alternatives):
            firsts, lasts, empties = zip(*map(self._build, node.parts), strict=True)
            return _Fragment(sum(firsts), sum(lasts), any(empties))
        # From the right, so that x{1,3} is x(x(x)?)? and each state has few followers.
        whole = _Fragment()
        for number in reversed(range(node.n_copies)):
            copy = self._build(node.part)
            if node.most is None and number == node.n_copies - 1:
                self._link(copy.last, copy.first)
            whole = self._join(copy, whole)
            if number >= node.least:
                whole = whole._replace(may_be_empty=True)
        return whole

    def _join(self, left: _Fragment, right: _Fragment) -> _Fragment:
        self._link(left.last, right.first)
        return _Fragment(
            left.first | right.first * left.may_be_empty,
            right.last | left.last * right.may_be_empty,
            left.may_be_empty and right.may_be_empty,
        )

    def _link(self, sources: int, targets: int) -> None:
        for state in _members(sources):
            self._followers[state] |= targets
        for state in _members(targets):
            self._leaders[state] |= sources


def _members(states: int) -> Iterator[int]:
    while states:
        yield (highest := states.bit_length() - 1)
        states ^= 1 << highest


def _union(sets: list[int], chosen: int) -> int:
    return reduce(int.__or__, map(sets.__getitem__, _members(chosen)), 0)

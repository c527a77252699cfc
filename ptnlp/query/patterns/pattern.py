"""A compiled pattern, matched against a window of sentences at once."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from functools import lru_cache, partial
from itertools import groupby
from operator import attrgetter, or_

from ptnlp.corpus.normalisation import plain_spelling
from ptnlp.corpus.sentence import Sentence
from ptnlp.corpus.table import Table
from ptnlp.files.cache import BoundedCache
from ptnlp.query.patterns.automaton import CACHED_SETS, PatternAutomaton
from ptnlp.query.patterns.keys import SEVERAL, WORD, Key, read_field, read_heads
from ptnlp.query.patterns.syntax import Condition, FieldTest, Negation, parse_pattern

CACHED_VALUES = 200_000

# A sentence's number, and the start and end of a run of its words.
WordRange = tuple[int, int, int]


class _Verdicts(BoundedCache[int]):
    """Maps each value of one key to the bits of the tests that it passes."""

    def __init__(self, tests: dict[FieldTest, int]) -> None:
        super().__init__(CACHED_VALUES)
        self._tests = [(test.value.matches, bit) for test, bit in tests.items()]

    def __missing__(self, field: str) -> int:
        if (older := self.recall(field)) is not None:
            return older
        values = (field if field.isascii() else plain_spelling(field)).split(SEVERAL)
        passed = sum([bit for matches, bit in self._tests if any(map(matches, values))])
        return self.keep(field, passed)


class WordPattern:
    """Safe to call from several threads at once."""

    def __init__(self, text: str) -> None:
        self.tree = parse_pattern(text)
        self._automaton = PatternAutomaton(self.tree)
        conditions = self._automaton.conditions
        tests = dict.fromkeys(test for condition in conditions for test, _ in _tests(condition))
        self._bits = {test: 1 << number for number, test in enumerate(tests)}
        self._verdicts = {
            key: _Verdicts({test: bit for test, bit in self._bits.items() if test.key == key})
            for key in dict.fromkeys(test.key for test in tests)
        }
        # The fields that the input must have.
        self.needs = list(dict.fromkeys(field for key in self._verdicts for field in key.needs))
        self._word_bits = sum(bit for test, bit in self._bits.items() if test.key == WORD)
        self._word_states = lru_cache(CACHED_SETS)(partial(self._states, False))
        self._token_states = lru_cache(CACHED_SETS)(partial(self._states, True))

    def find(self, sentences: Sequence[Sentence]) -> Iterator[WordRange]:
        """The leftmost and longest matches, in order."""
        n_before = 0
        for _, run in groupby(sentences, attrgetter("layout")):
            table = Table(list(run))
            bounds = table.bounds
            for start, end in self._find(table) if bounds[-1] else ():
                number = bisect_right(bounds, start) - 1
                yield n_before + number, start - bounds[number], end - bounds[number]
            n_before += len(table.sentences)

    def _find(self, table: Table) -> Iterator[tuple[int, int]]:
        passed, *others = [self._passed(table, x) for x in self._verdicts] or [
            [0] * table.bounds[-1]
        ]
        for more in others:
            passed = list(map(or_, passed, more))
        tokens = {}
        for sentence, offset in zip(table.sentences, table.bounds, strict=False):
            for start, end, form in sentence.ranges() if self._word_bits else ():
                # A multiword token has its own form, and its first word's other fields.
                if own := self._verdicts[WORD][form]:
                    states = self._token_states(own | passed[offset + start] & ~self._word_bits)
                    tokens[offset + start] = offset + end, states
        words = list(map(self._word_states, passed))
        return self._automaton.matches(words, tokens, set(table.bounds))

    def _passed(self, table: Table, key: Key) -> list[int]:
        verdicts = self._verdicts[key]
        passed = list(map(verdicts.__getitem__, read_field(table, key.field)))
        heads = read_heads(table) if key.n_heads else []
        for _ in range(key.n_heads):
            passed = list(map([*passed, verdicts[""]].__getitem__, heads))
        return passed

    def _states(self, is_token: bool, passed: int) -> int:
        """Only a condition that asks for a multiword token by its form takes it whole."""
        return sum(
            1 << state
            for state, condition in enumerate(self._automaton.conditions)
            if self._holds(condition, passed) and (not is_token or self._names(condition, passed))
        )

    def _names(self, condition: Condition, passed: int) -> bool:
        wanted = (test for test, is_wanted in _tests(condition) if is_wanted)
        return any(test.key == WORD and self._bits[test] & passed for test in wanted)

    def _holds(self, condition: Condition, passed: int) -> bool:
        if isinstance(condition, FieldTest):
            return bool(self._bits[condition] & passed)
        if isinstance(condition, Negation):
            return not self._holds(condition.condition, passed)
        results = (self._holds(part, passed) for part in condition.conditions)
        return all(results) if condition.needs_all else any(results)


def _tests(condition: Condition, is_wanted: bool = True) -> Iterator[tuple[FieldTest, bool]]:
    """Each test, and whether the condition wants it to pass."""
    if isinstance(condition, FieldTest):
        yield condition, is_wanted
    elif isinstance(condition, Negation):
        yield from _tests(condition.condition, not is_wanted)
    else:
        for part in condition.conditions:
            yield from _tests(part, is_wanted)

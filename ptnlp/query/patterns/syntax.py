"""The text of a pattern, parsed into a tree."""

import re
from collections.abc import Callable
from typing import NamedTuple, NoReturn, TypeVar

from ptnlp.files.errors import UserError, excerpt
from ptnlp.query.patterns.keys import WORD, Key, key_named
from ptnlp.query.patterns.values import FieldValue

# The most words in a pattern once its counts are written out. Each costs time on every word.
MOST_WORDS = 1_000
DEEPEST = 50

_QUOTED = re.compile(r""""((?:[^"\\]|\\.)*+)"|'((?:[^'\\]|\\.)*+)\'""", re.DOTALL)
# Several plain words in one pair of quotes.
PHRASE = re.compile(r"""(["'])[\w.,&’-]++(?: [\w.,&’-]++)+\1""")
_KEY = re.compile(r"\w[\w.:-]*+(?:\[\w+\])?")
_COUNT = re.compile(r"\{ *+([0-9]*+) *+(,?) *+([0-9]*+) *+\}")
_SPACE = re.compile(r"\s*")
_SIGNS = {"?": (0, 1), "*": (0, None), "+": (1, None)}

Parsed = TypeVar("Parsed")


class FieldTest(NamedTuple):
    key: Key
    value: FieldValue


class Negation(NamedTuple):
    condition: "Condition"


class Junction(NamedTuple):
    needs_all: bool
    conditions: list["Condition"]


class OneWord(NamedTuple):
    condition: "Condition"


class Series(NamedTuple):
    parts: list["Node"]


class Alternatives(NamedTuple):
    parts: list["Node"]


class Repetition(NamedTuple):
    part: "Node"
    least: int
    most: int | None

    @property
    def n_copies(self) -> int:
        return max(self.least, 1) if self.most is None else self.most


Condition = FieldTest | Negation | Junction
Node = OneWord | Series | Alternatives | Repetition


def parse_pattern(text: str) -> Node:
    return _PatternParser(text).parse()


class _PatternParser:
    """Recursive descent. White space is skipped after each item."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._at = self._depth = self._n_words = 0
        self._move(0)

    def parse(self) -> Node:
        tree = self._alternatives()
        if self._at < len(self._text):
            self._fail("this ) closes nothing")
        return tree

    def _alternatives(self) -> Node:
        parts = [self._series()]
        while self._take("|"):
            parts.append(self._series())
        return Alternatives(parts) if parts[1:] else parts[0]

    def _series(self) -> Node:
        parts = [self._repetition()]
        while self._text[self._at : self._at + 1] not in ("", "|", ")"):
            parts.append(self._repetition())
        return Series(parts) if parts[1:] else parts[0]

    def _repetition(self) -> Node:
        start, n_before = self._at, self._n_words
        node = self._word_or_group()
        if count := self._count():
            node = Repetition(node, *count)
            self._n_words += (self._n_words - n_before) * max(node.n_copies - 1, 0)
        if self._n_words > MOST_WORDS:
            self._fail(f"over {MOST_WORDS:,} words, with the counts written out; use * or +", start)
        return node

    def _count(self) -> tuple[int, int | None] | None:
        for sign, count in _SIGNS.items():
            if self._take(sign):
                return count
        if not self._text.startswith("{", self._at):
            return None
        found = _COUNT.match(self._text, self._at)
        if not found or not (found[1] or found[3]) or (found[3] and not found[2]):
            self._fail("expected a count such as {2}, {0,3} or {2,}")
        # Nine digits are enough to be over the limit.
        least, most = (int(digits.lstrip("0")[:9] or 0) for digits in (found[1], found[3]))
        if found[3] and most < least:
            self._fail("put the smaller count first")
        self._move(found.end())
        return least, most if found[3] else None if found[2] else least

    def _word_or_group(self) -> Node:
        if self._take("("):
            return self._group(self._alternatives)
        self._n_words += 1
        if self._text.startswith(('"', "'"), self._at):
            if (quoted := _QUOTED.match(self._text, self._at)) and PHRASE.fullmatch(quoted[0]):
                remedy = 'quote each, as in "São" "Paulo", or write [word="…"] for a spaced form'
                self._fail(f"quotes hold one word; {remedy}")
            return OneWord(FieldTest(WORD, self._value()))
        if not self._take("["):
            self._fail('expected a word such as "casa", [lemma="dar"] or []')
        if self._take("]"):
            return OneWord(Junction(True, []))
        condition = self._junction()
        if not self._take("]"):
            self._fail("expected ], & or |")
        return OneWord(condition)

    def _group(self, parse: Callable[[], Parsed]) -> Parsed:
        self._depth += 1
        if self._depth > DEEPEST:
            self._fail(f"over {DEEPEST} groups inside one another")
        inner = parse()
        if not self._take(")"):
            self._fail("expected )")
        self._depth -= 1
        return inner

    def _junction(self, needs_all: bool = False) -> Condition:
        """`&` binds more tightly than `|`."""
        conditions: list[Condition] = []
        while not conditions or self._take("&" if needs_all else "|"):
            conditions.append(self._condition() if needs_all else self._junction(True))
        return Junction(needs_all, conditions) if conditions[1:] else conditions[0]

    def _condition(self) -> Condition:
        is_negated = False
        while self._take("!"):
            is_negated = not is_negated
        if self._take("("):
            condition = self._group(self._junction)
        else:
            if not (name := _KEY.match(self._text, self._at)):
                self._fail('expected a test such as lemma="dar"')
            self._move(name.end())
            if self._take("!="):
                is_negated = not is_negated
            elif not self._take("="):
                self._fail("expected = or !=")
            condition = FieldTest(key_named(name[0]), self._value())
        return Negation(condition) if is_negated else condition

    def _value(self) -> FieldValue:
        start = self._at
        if not (found := _QUOTED.match(self._text, start)):
            is_open = self._text.startswith(('"', "'"), start)
            self._fail("this quote is not closed" if is_open else 'expected a value in "quotes"')
        self._move(found.end())
        if re.match(r"%(?!c\b)", self._text[self._at : self._at + 3]):
            self._fail("the only flag is %c, which ignores case")
        try:
            return FieldValue(found[1] or found[2] or "", self._take("%c"))
        except ValueError as error:
            self._fail(str(error), start)

    def _take(self, sign: str) -> bool:
        if is_next := self._text.startswith(sign, self._at):
            self._move(self._at + len(sign))
        return is_next

    def _move(self, place: int) -> None:
        space = _SPACE.match(self._text, place)
        assert space
        self._at = space.end()

    def _fail(self, message: str, place: int | None = None) -> NoReturn:
        place = self._at if place is None else place
        if rest := self._text[place:]:
            message += "; type straight quotes" * (rest[0] in "“”‘’«")
            raise UserError(f"at character {place + 1} of the pattern, {excerpt(rest)}: {message}")
        raise UserError(f"at the end of the pattern: {message}")

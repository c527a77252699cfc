"""The records of a JSON file, one at a time: in a list, or one after another on any lines."""

import json
import re
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from ptnlp.files.errors import UserError

LONGEST_RECORD = 100_000_000
# A shorter record is tried after every chunk.
SHORT_RECORD = 1 << 17
# A fault this near the end of what has been read may be a number, word or escape that was cut.
LONGEST_ATOM = 16
# Files joined with `cat` bring their BOM and Ctrl-Z along.
FILLED = re.compile(r"[^\s\ufeff\x1a]")
# spaCy's `[text, {...}]`, alone or in a list, whose text may run on; or an export of nothing.
LIST_START = re.compile(
    r"""\s*+ (?: (?:\[\s*+){1,2} "(?:[^"\\\n]|\\.)*+ (?: "\s*+,\s*+[{\[] | (?<=.{100})\\?\Z )
               | \[\]\s*+\Z )""",
    re.VERBOSE | re.DOTALL,
)
# Not strict, so that a raw tab may stand in a string.
_DECODER = json.JSONDecoder(strict=False)


class Value(NamedTuple):
    value: Any
    line: int
    # Its number among the members of lists, if it is one.
    number: int | None


def parse_values(text: Iterable[str], source: str) -> Iterator[Value]:
    """A list that opens with a string is one value, as spaCy's `[text, {...}]` is."""
    scanner = _Scanner(text, source)
    number = 0
    while first := scanner.peek():
        line = scanner.line
        if first != "[":
            yield Value(scanner.value(), line, None)
        elif scanner.skip().peek() == '"':
            yield Value([value for _, value in scanner.members()], line, None)
        else:
            for line, value in scanner.members():
                number += 1
                yield Value(value, line, number)


class _Scanner:
    def __init__(self, text: Iterable[str], source: str) -> None:
        self._chunks, self._source = iter(text), source
        self._text, self._at = "", 0
        self.line = 1

    def peek(self) -> str:
        """The next character after any space, or none at the end."""
        while not (found := FILLED.search(self._text, self._at)):
            self._move(len(self._text))
            if not self._read_more():
                return ""
        self._move(found.start())
        return found[0]

    def skip(self) -> "_Scanner":
        self._at += 1
        return self

    def members(self) -> Iterator[tuple[int, Any]]:
        """The rest of a list, each member with its line."""
        while self.peek() not in ("]", ""):
            yield self.line, self.value()
            if self.peek() != ",":
                break
            self.skip()
        if (found := self.peek()) != "]":
            fault = f"expected `,` or `]`, found {found!r}" if found else "the list is cut short"
            raise self._error(f"not JSON ({fault})")
        self.skip()

    def value(self) -> Any:
        while True:
            try:
                value, end = _DECODER.raw_decode(self._text, self._at)
            except json.JSONDecodeError as error:
                is_cut = "Unterminated" in error.msg or len(self._text) - error.pos < LONGEST_ATOM
                if not (is_cut and self._read_more()):
                    raise self._syntax_error(error) from None
            except (ValueError, RecursionError):
                raise self._error("nested too deeply, or a number is too long") from None
            else:
                self._move(end)
                return value

    def _move(self, to: int) -> None:
        self.line += self._text.count("\n", self._at, to)
        self._at = to

    def _read_more(self) -> bool:
        """A long record doubles between tries, which keeps the time linear."""
        length = held = len(self._text) - self._at
        if held > LONGEST_RECORD:
            raise self._error(f"a record of over {LONGEST_RECORD:,} characters; split it")
        wanted = held if held < SHORT_RECORD else min(2 * held, LONGEST_RECORD)
        # JSON Lines from a slow producer must not wait for the records after.
        is_first_line = self._text.find("\n", self._at) < 0
        pieces = []
        for chunk in self._chunks:
            pieces.append(chunk)
            length += len(chunk)
            if length > wanted or (is_first_line and "\n" in chunk):
                break
        if length > held:
            self._text, self._at = "".join([self._text[self._at :], *pieces]), 0
        return length > held

    def _syntax_error(self, error: json.JSONDecodeError) -> UserError:
        if not self._text[error.pos :].strip() or "Unterminated" in error.msg:
            return self._error("not JSON (the record is cut short)")
        line = self.line + self._text.count("\n", self._at, error.pos)
        near = self._text[error.pos : error.pos + LONGEST_ATOM]
        return self._error(
            f"not JSON ({error.msg.removesuffix(' at')} at {near!r}, on line {line})"
        )

    def _error(self, message: str) -> UserError:
        return UserError(message, self._source, self.line)

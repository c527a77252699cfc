"""Streaming a JSON file's records, whether in a list or one after another."""

import json
import re
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from ptnlp.files.errors import UserError

LONGEST_RECORD = 100_000_000
# A record shorter than this is parsed again after every chunk.
SHORT_RECORD = 1 << 17
# A syntax error this close to the end of the buffer may only be an incomplete token.
LONGEST_ATOM = 16
# Any character but white space, or the BOM and Ctrl-Z of files joined with `cat`.
NOT_SPACE = re.compile(r"[^\s\ufeff\x1a]")
# The start of spaCy's `[text, {...}]`, alone or in a list; or an empty list.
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
    # Its number as a member of a list, from 1; None if it is not in a list.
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


def parse_objects(text: Iterable[str], source: str) -> Iterator[Value | None]:
    """Objects one after another, up to any other, which gives null. An empty chunk gives None."""
    scanner = _Scanner(text, source)
    while True:
        try:
            if not (first := scanner.peek()):
                return
            line = scanner.line
            yield Value(scanner.value() if first == "{" else None, line, None)
            if first != "{":
                return
        except _StallError:
            yield None


class _StallError(Exception):
    """The input has paused. The scanner carries on when it is asked again."""


class _Scanner:
    def __init__(self, text: Iterable[str], source: str) -> None:
        self._chunks, self._source = iter(text), source
        self._text, self._at = "", 0
        self.line = 1

    def peek(self) -> str:
        """The next character after any space, or none at the end."""
        while not (found := NOT_SPACE.search(self._text, self._at)):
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
        """Extend the buffer. For a long record it doubles, which keeps the time linear."""
        length = buffered = len(self._text) - self._at
        if buffered > LONGEST_RECORD:
            raise self._error(f"a record of over {LONGEST_RECORD:,} characters; split it")
        wanted = buffered if buffered < SHORT_RECORD else min(2 * buffered, LONGEST_RECORD)
        # Stop at the first line break, so that JSON Lines from a slow producer are not delayed.
        is_first_line = self._text.find("\n", self._at) < 0
        pieces, chunk = [], None
        for chunk in self._chunks:
            pieces.append(chunk)
            length += len(chunk)
            if not chunk or length > wanted or (is_first_line and "\n" in chunk):
                break
        if length > buffered:
            self._text, self._at = "".join([self._text[self._at :], *pieces]), 0
        if chunk == "":
            raise _StallError
        return length > buffered

    def _syntax_error(self, error: json.JSONDecodeError) -> UserError:
        if not self._text[error.pos :].strip() or "Unterminated" in error.msg:
            return self._error("not JSON (the record is cut short)")
        line = self.line + self._text.count("\n", self._at, error.pos)
        near = self._text[error.pos : error.pos + LONGEST_ATOM]
        fault = error.msg.removesuffix(" at")
        return self._error(f"not JSON ({fault} at {near!r}, on line {line})")

    def _error(self, message: str) -> UserError:
        return UserError(message, self._source, self.line)

"""Trailers: the closing marks, note marks and emoji after a stop that belong to its sentence."""

import re

from ptnlp.corpus.spacing import CLOSERS
from ptnlp.tokenizer.tokens import NOTE_MARKS, Token

CLOSING_MARKS = frozenset([*CLOSERS, "''"])
# The emphasis marks of Markdown and of chat apps.
EMPHASIS = frozenset(["*", "**", "***", "_", "__", "~", "~~", "`"])
_STRAIGHT_QUOTES = ('"', "'")
_EMOJI = re.compile(
    "[\u231a-\u23ff\u2600-\u27bf\u2b00-\u2bff\U0001f000-\U0001faff]|[:;=]-?[()DPp]|<3"
)
_NOTE = re.compile(r"\^\w+|(?:nota|nb|n)?\d{1,3}(?:[,;–-]\d{1,3})*|carecedefontes\??")
_PAGES = re.compile(r"\d[\d,-]*|pp?\.|[,–]")
# The most tokens between the brackets of a note mark.
_LONGEST_NOTE = 7


def is_emoji(token: Token) -> bool:
    return not token.plain.isalpha() and bool(_EMOJI.match(token.plain))


def opens_trailer(tokens: list[Token], first: int, position: int) -> bool:
    if tokens[position].plain != "[":
        return _is_trailer(tokens, first, position)
    for end in range(position + 1, position + _LONGEST_NOTE + 2):
        if tokens[end].plain == "]":
            return _is_note(tokens, position, end)
        if "\n" in tokens[end].gap:
            break
    return False


def trailer_start(tokens: list[Token], first: int, position: int) -> int | None:
    """Where the trailer that ends at `position` starts, if one does."""
    if tokens[position].plain == "]":
        for start in range(position - 1, max(first, position - _LONGEST_NOTE - 2), -1):
            if tokens[start].plain == "[" and _is_note(tokens, start, position):
                return start
    if (colon := _pages_start(tokens, first, position)) is not None:
        return colon
    return position if _is_trailer(tokens, first, position) else None


def _is_trailer(tokens: list[Token], first: int, position: int) -> bool:
    token, gap_before = tokens[position], tokens[position - 1].gap
    mark = token.plain
    if mark in CLOSING_MARKS:
        return mark not in _STRAIGHT_QUOTES or _quote_closes(tokens, first, position)
    if mark[0].isalpha() or "\n" in gap_before:
        return False
    if mark in EMPHASIS:
        return not gap_before and (bool(token.gap) or not tokens[position + 1].plain.isalpha())
    if mark[0] in NOTE_MARKS:
        return bool(token.gap) or not gap_before
    return is_emoji(token) or _is_note_number(tokens, first, position)


def _quote_closes(tokens: list[Token], first: int, position: int) -> bool:
    spaced_before, spaced_after = bool(tokens[position - 1].gap), bool(tokens[position].gap)
    if spaced_before != spaced_after:
        return spaced_after
    if not spaced_before and not tokens[position + 1].plain[0].isalnum():
        return True
    mark = tokens[position].plain
    return sum(token.plain == mark for token in tokens[first:position]) % 2 == 1


def _is_note(tokens: list[Token], start: int, end: int) -> bool:
    """Whether this is a note mark: `[3]`, `[^nota]`, or `[quem?]` with no space before it."""
    gap_before = tokens[start - 1].gap
    inside = tokens[start + 1 : end]
    if "\n" in gap_before or any("\n" in token.gap for token in tokens[start:end]):
        return False
    if not tokens[end].gap and tokens[end + 1].plain == "(":
        return False
    text = "".join([token.plain for token in inside])
    return bool(_NOTE.fullmatch(text)) or (not gap_before and text[:1].isalnum())


def _pages_start(tokens: list[Token], first: int, last: int) -> int | None:
    """The colon of the pages that a note mark cites, as in `[3]:12–15`, if they end at `last`."""
    if not tokens[last].plain[0].isdigit():
        return None
    for position in range(last, max(first, last - _LONGEST_NOTE), -1):
        if not _PAGES.fullmatch(tokens[position].plain):
            is_colon = tokens[position].plain == ":" and tokens[position - 1].spaced == "]"
            return position if is_colon else None
    return None


def _is_note_number(tokens: list[Token], first: int, position: int) -> bool:
    """Whether this is a superscript that a PDF gave as plain digits: `negou.12 Ninguém`."""
    token = tokens[position]
    return (
        token.may_end
        and token.plain[0].isdigit()
        and position - 2 > first
        and tokens[position - 1].spaced == "."
        and tokens[position + 1].plain[0].isupper()
    )

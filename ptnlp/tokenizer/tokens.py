"""The lexer, which turns text into tokens that each carry the space after them.

A run is text without white space, and a gap is the white space after it. Each distinct run is
analysed once and cached.
"""

import re
from functools import reduce
from operator import iadd

from ptnlp.corpus.normalisation import composed, is_plain, plain_spelling
from ptnlp.corpus.spacing import (
    CLOSERS,
    FINAL_PUNCTUATION,
    LOST_LETTER,
    space_after_item,
    written_item,
)
from ptnlp.files.cache import BoundedCache
from ptnlp.files.streams import with_line_feeds
from ptnlp.tokenizer import broken_words
from ptnlp.tokenizer.abbreviations import abbreviation_kind
from ptnlp.tokenizer.homographs import context_test
from ptnlp.tokenizer.multiword_tokens import possible_words
from ptnlp.tokenizer.token_patterns import cut_tokens

# What separates tokens: white space, controls, zero-width spaces and direction marks.
_SPACE = r"\s\x00-\x1f\x7f-\x9f\u200b\u200e\u200f\u202a-\u202e\u2066-\u2069\ufeff"
LONGEST_TOKEN = 500_000
_RUN_AND_GAP = re.compile(rf"[^{_SPACE}]{{1,{LONGEST_TOKEN}}}[{_SPACE}]*")
# Even escaped on both sides of a token, a gap this long makes a line that the readers accept.
LONGEST_GAP = 200_000
_BROKEN_RUN = (
    rf"(?:[^{_SPACE}]{{2,200}}+{broken_words.AFTER_HYPHEN}{broken_words.LINE_END}"
    rf"(?=[\w\ufffd-])){{1,8}}[^{_SPACE}]{{1,1000}}"
)
_BROKEN_RUN_AND_GAP = rf"{_BROKEN_RUN}[{_SPACE}]*|{_RUN_AND_GAP.pattern}"
_RUN = re.compile(rf"(?:[{_SPACE}]*+[^{_SPACE}]++)*+")
_GAP = re.compile(rf"[{_SPACE}]*")
NOTE_MARKS = "⁰¹²³⁴⁵⁶⁷⁸⁹†‡"
_MAY_END_SENTENCE = FINAL_PUNCTUATION + CLOSERS + NOTE_MARKS + "*_~`"
_FIRST_EMOJI = "\u231a"
# Endings that may close a sentence though their last character is not final punctuation.
_NOTE_NUMBER_OR_EMOTICON = re.compile(
    r"[^\W\d]{3}\.\d{1,3}(?:[,-]\d{1,3}){0,3}$|\]:(?:pp?\.)?[\d,–-]+$|^(?:[:;=]-?[(DPp]+|<3)$"
)
# Wikipedia sets this around the pages that follow a note mark.
_HAIR_SPACE = "\u200a"
# Bounds the memory that a corpus takes. A smaller cache is measurably slower on mixed text.
CACHED_TYPES = 70_000
LONGEST_CACHED = 40


class Token:
    """One object serves all occurrences of a token, so it has no position and is never changed."""

    __slots__ = (
        "form",
        "gap",
        "may_end",
        "misc",
        "plain",
        "size",
        "spaced",
        "test",
        "width",
        "words",
    )

    # Set by MendedToken: the MISC item with the original spelling and, for a word broken across
    # lines, the number of its characters on the first line and on the last.
    written = ""
    head = tail = 0

    def __init__(self, given: str, given_gap: str) -> None:
        # `form` is written out; `plain` is what the rules read.
        form = plain = given
        if not (given.isascii() or is_plain(given)):
            form = composed(given)
            plain = plain_spelling(form) or form
        self.form, self.plain = form, plain
        # The words of a multiword token. If there is a `test`, it decides in context.
        self.words = words = possible_words(plain)
        self.test = context_test(plain) if words else None
        # Lengths in the original text: `size` without the gap, `width` with it.
        self.size = size = len(given)
        self.width = size + len(given_gap)
        self.gap, self.misc = _USUAL_GAPS.get(given_gap) or _describe_gap(given_gap)
        self.spaced = form + " " if given_gap else form
        last = plain[-1]
        self.may_end = last in _MAY_END_SENTENCE or last >= _FIRST_EMOJI or "\n" in self.gap


class MendedToken(Token):
    """A token whose form was repaired, and so differs from the original text."""

    def __init__(self, read: str, given: str, given_gap: str) -> None:
        super().__init__(read, given_gap)
        self.size, self.width = len(given), len(given) + len(given_gap)
        lines = normal_gap(given).split("\n")
        self.written = written_item("\n".join(lines)) + "|"
        self.misc += self.written
        if len(lines) > 1:
            self.head, self.tail = len(lines[0]), len(lines[-1])
        if "\ufffd" in given and read.strip(LOST_LETTER):
            self.plain = self.plain.replace(LOST_LETTER, "é")


class LongGapError(Exception):
    """More than LONGEST_GAP characters of space in a row."""


def normal_gap(gap: str) -> str:
    return composed(with_line_feeds(gap))


def _describe_gap(given: str) -> tuple[str, str]:
    """Return the normalised gap, and the MISC item that records it."""
    gap = normal_gap(given)
    return gap, "" if gap == " " else space_after_item(gap) + "|"


_USUAL_GAPS = {gap: _describe_gap(gap) for gap in ("", " ", "\n", "\n\n", "\r\n", "  ")}


def detach_stop(token: Token) -> list[Token]:
    """Split what was taken for an abbreviation into a word and a full stop."""
    stem, stop = Token(token.form[:-1], ""), Token(".", token.gap)
    stem.size = stem.width = token.size - 1
    stop.width = token.width - stem.size
    return [stem, stop]


def detach_sign(token: Token) -> list[Token]:
    """Split what was taken for a negative number into a bullet and a number."""
    number = Token(token.form[1:], token.gap)
    number.size, number.width = token.size - 1, token.width - 1
    return [Token(token.form[0], ""), number]


class _TokensOfRun(BoundedCache[tuple[Token, ...]]):
    """Maps a run with its gap to its tokens."""

    def __init__(self, pretokenized: bool) -> None:
        super().__init__(CACHED_TYPES, LONGEST_CACHED)
        self._pretokenized = pretokenized

    def __missing__(self, key: str) -> tuple[Token, ...]:
        if older := self.recall(key):
            return older
        run = key.rstrip(" \n")
        tokens: tuple[Token, ...]
        # Most new runs are a word, alone or before one mark, and need no pattern.
        if run.isalpha():
            tokens = (Token(run, key[len(run) :]),)
        elif (
            run[-1] in ",.:"
            and (word := run[:-1]).isalpha()
            and not self._pretokenized
            and not (run[-1] == "." and abbreviation_kind(self[word][0].plain))
        ):
            tokens = self[word] + self[key[len(word) :]]
        else:
            tokens = self._cut(*_split_gap(key))
        return self.keep(key, tokens)

    def _cut(self, run: str, gap: str) -> tuple[Token, ...]:
        if "\n" in run or "\r" in run or "\ufffd" in run:
            return self._mend(run, gap)
        *pieces, last = [run] if self._pretokenized else cut_tokens(run)
        token = Token(last, gap)
        if not token.may_end and (len(last) < 5 or last[0].isdigit()):
            token.may_end = bool(_NOTE_NUMBER_OR_EMOTICON.search(run[-20:])) or (
                last[0].isdigit() and gap.startswith(_HAIR_SPACE)
            )
        return (*map(self._without_gap, pieces), token)

    def _mend(self, run: str, gap: str) -> tuple[Token, ...]:
        if middle := broken_words.false_break(run):
            return self[run[:middle]] + self[run[middle:] + gap]
        pieces = list(broken_words.mended_pieces(run, self._pretokenized))
        tokens = []
        for number, (read, spaced) in enumerate(pieces, 1):
            given, after = _split_gap(spaced + gap if number == len(pieces) else spaced)
            tokens.append(Token(read, after) if read == given else MendedToken(read, given, after))
        return tuple(tokens)

    def _without_gap(self, piece: str) -> Token:
        return self[piece][0] if len(piece) == 1 or piece.isalpha() else Token(piece, "")


def _split_gap(run_and_gap: str) -> tuple[str, str]:
    match = _RUN.match(run_and_gap)
    assert match
    return match[0], run_and_gap[match.end() :]


class Lexer:
    """Appends to `tokens` as text arrives. Only the last token's gap may yet grow."""

    def __init__(self, tokens: list[Token], pretokenized: bool, lines_wrap: bool) -> None:
        self._tokens = tokens
        self._lines_wrap = lines_wrap
        # The length of the white space at the end of the text so far.
        self._n_space = 0
        self._pretokenized = pretokenized
        # Space that no token will carry, until `take_loose_space` is called.
        self._loose_space = ""
        self._last_run = ""
        self._pending_space: list[str] = []
        # The end of the text, if the next chunk may continue its last run.
        self.unfinished = ""

    @property
    def _cache(self) -> _TokensOfRun:
        """Not an attribute, so that a lexer can go to another process without it."""
        return _TOKENS_OF_RUN[self._pretokenized]

    def feed(self, text: str) -> None:
        if not self.unfinished:
            space = _GAP.match(text)
            assert space
            if space[0]:
                self._pending_space.append(space[0])
                self._count_space(self._n_space + space.end())
                text = text[space.end() :]
            if not text:
                return
            self._extend_last_gap()
        text = self.unfinished + text
        if self._lines_wrap and broken_words.may_hold_broken_word(text):
            runs = re.findall(_BROKEN_RUN_AND_GAP, text)
        else:
            runs = _RUN_AND_GAP.findall(text)
        for run in runs if len(text) > LONGEST_GAP else runs[-1:]:
            self._count_space(len(_split_gap(run)[1]))
        may_go_on = self._lines_wrap and broken_words.MAY_BE_BROKEN.search(runs[-1][-100:])
        self.unfinished = runs.pop() if may_go_on or not self._n_space else ""
        self._add(runs)

    def finish(self) -> None:
        self._add([self.unfinished] if self.unfinished else [])
        self._extend_last_gap()

    def seal_line(self) -> bool:
        """Return whether a line has just ended. If so, later space joins no earlier token."""
        self._extend_last_gap()
        # A CR may be half of a line end.
        if self.unfinished or "\n" not in self._last_run or self._last_run[-1] == "\r":
            return False
        self._last_run = ""
        return True

    def take_loose_space(self) -> str:
        space, self._loose_space = self._loose_space, ""
        return space

    def _count_space(self, length: int) -> None:
        if length > LONGEST_GAP:
            raise LongGapError
        self._n_space = length

    def _extend_last_gap(self) -> None:
        """Add to the last token's gap the space that arrived in later chunks."""
        if not self._pending_space:
            return
        space = "".join(self._pending_space)
        self._pending_space.clear()
        if self._last_run:
            self._last_run += space
            self._tokens[-1] = self._cache[self._last_run][-1]
        else:
            self._loose_space += space

    def _add(self, runs: list[str]) -> None:
        if runs:
            self._last_run = runs[-1]
            reduce(iadd, map(self._cache.__getitem__, runs), self._tokens)


_TOKENS_OF_RUN = {pretokenized: _TokensOfRun(pretokenized) for pretokenized in (False, True)}

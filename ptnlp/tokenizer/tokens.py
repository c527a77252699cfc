"""Text as tokens, each with the space after it. All that needs no context is done once per type."""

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
from ptnlp.tokenizer import mending
from ptnlp.tokenizer.abbreviations import abbreviation_kind
from ptnlp.tokenizer.homographs import context_test
from ptnlp.tokenizer.patterns import cut_tokens
from ptnlp.tokenizer.words import possible_words

# White space, and what no form may hold or would show: controls, zero-width spaces and marks of
# direction.
_SPACE = r"\s\x00-\x1f\x7f-\x9f\u200b\u200e\u200f\u202a-\u202e\u2066-\u2069\ufeff"
LONGEST_TOKEN = 500_000
_RUN_AND_GAP = re.compile(rf"[^{_SPACE}]{{1,{LONGEST_TOKEN}}}[{_SPACE}]*")
# Escaped before and after a token, it still makes a line that our readers take.
LONGEST_GAP = 200_000
_BROKEN_RUN = (
    rf"(?:[^{_SPACE}]{{2,200}}+{mending.AFTER_HYPHEN}{mending.LINE_END}(?=[\w\ufffd-])){{1,8}}"
    rf"[^{_SPACE}]{{1,1000}}"
)
_BROKEN_RUN_AND_GAP = rf"{_BROKEN_RUN}[{_SPACE}]*|{_RUN_AND_GAP.pattern}"
_RUN = re.compile(rf"(?:[{_SPACE}]*+[^{_SPACE}]++)*+")
_GAP = re.compile(rf"[{_SPACE}]*")
NOTE_MARKS = "⁰¹²³⁴⁵⁶⁷⁸⁹†‡"
_MAY_END_SENTENCE = FINAL_PUNCTUATION + CLOSERS + NOTE_MARKS + "*_~`"
_FIRST_EMOJI = "\u231a"
# What ends a run and may end a sentence, though its last character does not show it.
_NOTE_NUMBER_OR_EMOTICON = re.compile(r"[^\W\d]{3}\.\d{1,3}$|^(?:[:;=]-?[(DPp]+|<3)$")
# A book has about as many, so a corpus takes no more memory than a book.
CACHED_TYPES = 50_000
LONGEST_CACHED = 40


class Token:
    """Shared by all its occurrences, so it holds no position and is never changed."""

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

    # Of a mended token: the item of MISC that says how it was written and, if it was broken, how
    # many of its characters are on its first line and on its last.
    written = ""
    head = tail = 0

    def __init__(self, given: str, given_gap: str) -> None:
        # `form` is written out; `plain` is what the rules read.
        form = plain = given
        if not (given.isascii() or is_plain(given)):
            form = composed(given)
            plain = plain_spelling(form) or form
        self.form, self.plain = form, plain
        # What it splits into, provided that `test`, if there is one, agrees in the sentence.
        self.words = words = possible_words(plain)
        self.test = context_test(plain) if words else None
        # Characters as given: of the token, and up to the next one.
        self.size = size = len(given)
        self.width = size + len(given_gap)
        self.gap, self.misc = _USUAL_GAPS.get(given_gap) or _describe_gap(given_gap)
        self.spaced = form + " " if given_gap else form
        last = plain[-1]
        self.may_end = last in _MAY_END_SENTENCE or last >= _FIRST_EMOJI or "\n" in self.gap

    def copy(self) -> "Token":
        twin = Token.__new__(type(self))
        for name in Token.__slots__:
            setattr(twin, name, getattr(self, name))
        return twin


class MendedToken(Token):
    """One whose form is not what the text has."""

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

    def copy(self) -> Token:
        twin = super().copy()
        vars(twin).update(vars(self))
        return twin


class LongGapError(Exception):
    """More than LONGEST_GAP characters of space in a row."""


def normal_gap(gap: str) -> str:
    return composed(with_line_feeds(gap))


def _describe_gap(given: str) -> tuple[str, str]:
    """The gap as it is rebuilt, and what MISC starts with to say so."""
    gap = normal_gap(given)
    return gap, "" if gap == " " else space_after_item(gap) + "|"


_USUAL_GAPS = {gap: _describe_gap(gap) for gap in ("", " ", "\n", "\n\n", "\r\n", "  ")}


def detach_stop(token: Token) -> list[Token]:
    """A word and a full stop, from what was taken for an abbreviation."""
    stem, stop = Token(token.form[:-1], ""), Token(".", token.gap)
    stem.size = stem.width = token.size - 1
    stop.width = token.width - stem.size
    return [stem, stop]


def detach_sign(token: Token) -> list[Token]:
    """A bullet and a number, from what was taken for a negative one."""
    number = Token(token.form[1:], token.gap)
    number.size, number.width = token.size - 1, token.width - 1
    return [Token(token.form[0], ""), number]


class _TokensOfRun(BoundedCache[tuple[Token, ...]]):
    """Keyed by a run of text with the space after it."""

    def __init__(self, pretokenized: bool) -> None:
        super().__init__(CACHED_TYPES, LONGEST_CACHED)
        self._pretokenized = pretokenized

    def __missing__(self, key: str) -> tuple[Token, ...]:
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
        if len(last) < 5 and not token.may_end and _NOTE_NUMBER_OR_EMOTICON.search(run[-9:]):
            token.may_end = True
        return (*map(self._glued, pieces), token)

    def _mend(self, run: str, gap: str) -> tuple[Token, ...]:
        if middle := mending.false_break(run):
            return self[run[:middle]] + self[run[middle:] + gap]
        pieces = list(mending.mended_pieces(run, self._pretokenized))
        tokens = []
        for number, (read, spaced) in enumerate(pieces, 1):
            given, after = _split_gap(spaced + gap if number == len(pieces) else spaced)
            tokens.append(Token(read, after) if read == given else MendedToken(read, given, after))
        return tuple(tokens)

    def _glued(self, piece: str) -> Token:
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
        # How much space the text so far ends in.
        self._n_space = 0
        self._cache = _TOKENS_OF_RUN[pretokenized]
        # Space that no token will carry, until `take_loose_space` is called.
        self._loose_space = ""
        self._last_run = ""
        self._further_space: list[str] = []
        self._unfinished = ""

    @property
    def n_unfinished(self) -> int:
        return len(self._unfinished)

    def feed(self, text: str) -> None:
        if not self._unfinished:
            space = _GAP.match(text)
            assert space
            if space[0]:
                self._further_space.append(space[0])
                self._count_space(self._n_space + space.end())
                text = text[space.end() :]
            if not text:
                return
            self._settle_gap()
        text = self._unfinished + text
        if self._lines_wrap and mending.may_hold_broken_word(text):
            runs = re.findall(_BROKEN_RUN_AND_GAP, text)
        else:
            runs = _RUN_AND_GAP.findall(text)
        for run in runs if len(text) > LONGEST_GAP else runs[-1:]:
            self._count_space(len(_split_gap(run)[1]))
        may_go_on = self._lines_wrap and mending.MAY_BE_BROKEN.search(runs[-1][-100:])
        self._unfinished = runs.pop() if may_go_on or not self._n_space else ""
        self._add(runs)

    def finish(self) -> None:
        self._add([self._unfinished] if self._unfinished else [])
        self._settle_gap()

    def seal_line(self) -> bool:
        """If a line has just ended, make all further space loose, and say so."""
        self._settle_gap()
        # A CR may be half of a line end.
        if self._unfinished or "\n" not in self._last_run or self._last_run[-1] == "\r":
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

    def _settle_gap(self) -> None:
        """Give the last token the space that came after its chunk had ended."""
        if not self._further_space:
            return
        space = "".join(self._further_space)
        self._further_space.clear()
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

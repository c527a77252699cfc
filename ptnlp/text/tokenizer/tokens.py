"""Text as tokens, each with the space after it. All that needs no context is done once per type."""

import re
from functools import reduce
from operator import iadd

from ptnlp.text.normalisation import composed, plain_spelling
from ptnlp.text.source import with_line_feeds
from ptnlp.text.spacing import CLOSERS, FINAL_PUNCTUATION, space_after_item
from ptnlp.text.tokenizer.abbreviations import abbreviation_kind
from ptnlp.text.tokenizer.homographs import context_test
from ptnlp.text.tokenizer.patterns import cut_tokens
from ptnlp.text.tokenizer.words import possible_words

# White space, and what no form may hold or would show: controls, zero-width spaces, marks of
# direction, and U+FFFD, which the UD validator refuses.
_SPACE = r"\s\x00-\x1f\x7f-\x9f\u200b\u200e\u200f\u202a-\u202e\u2066-\u2069\ufeff\ufffd"
LONGEST_TOKEN = 500_000
_RUN_AND_GAP = re.compile(rf"[^{_SPACE}]{{1,{LONGEST_TOKEN}}}[{_SPACE}]*")
_RUN = re.compile(rf"[^{_SPACE}]*")
_GAP = re.compile(rf"[{_SPACE}]*")
_MAY_END_SENTENCE = FINAL_PUNCTUATION + CLOSERS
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

    def __init__(self, given: str, given_gap: str) -> None:
        # `form` is written out; `plain` is what the rules read.
        form = plain = given
        if not given.isascii():
            form = composed(given)
            plain = form if form.isalpha() else plain_spelling(form) or form
        self.form, self.plain = form, plain
        # What it splits into, provided that `test`, if there is one, agrees in the sentence.
        self.words = words = possible_words(plain)
        self.test = context_test(plain) if words else None
        # Characters as given: of the token, and up to the next one.
        self.size = size = len(given)
        self.width = size + len(given_gap)
        self.gap, self.misc = _USUAL_GAPS.get(given_gap) or _describe_gap(given_gap)
        self.spaced = form + " " if given_gap else form
        self.may_end = plain[-1] in _MAY_END_SENTENCE or "\n" in self.gap

    def copy(self) -> "Token":
        twin = Token.__new__(Token)
        for name in self.__slots__:
            setattr(twin, name, getattr(self, name))
        return twin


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


class _TokensOfRun(dict[str, tuple[Token, ...]]):
    """A bounded cache, keyed by a run of text with the space after it."""

    def __init__(self, pretokenized: bool) -> None:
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
            and not (self._pretokenized or (run[-1] == "." and abbreviation_kind(word)))
        ):
            tokens = self[word] + self[key[len(word) :]]
        else:
            run, gap = _split_gap(key)
            *pieces, last = [run] if self._pretokenized else cut_tokens(run)
            tokens = (*map(self._glued, pieces), Token(last, gap))
        if len(key) <= LONGEST_CACHED:
            if len(self) >= CACHED_TYPES:
                # Those that came first stay, as the common ones are among them.
                for late in list(self)[CACHED_TYPES // 2 :]:
                    self.pop(late, None)
            self[key] = tokens
        return tokens

    def _glued(self, piece: str) -> Token:
        return self[piece][0] if len(piece) == 1 or piece.isalpha() else Token(piece, "")


def _split_gap(run_and_gap: str) -> tuple[str, str]:
    match = _RUN.match(run_and_gap)
    assert match
    return match[0], run_and_gap[match.end() :]


class Lexer:
    """Appends to `tokens` as text arrives. Only the last token's gap may yet grow."""

    def __init__(self, tokens: list[Token], pretokenized: bool) -> None:
        self._tokens = tokens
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
                text = text[space.end() :]
            if not text:
                return
            self._settle_gap()
        runs = _RUN_AND_GAP.findall(self._unfinished + text)
        self._unfinished = "" if _GAP.fullmatch(runs[-1][-1]) else runs.pop()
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

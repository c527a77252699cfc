"""Splitting a stream of tokens into sentences. The result is the same for any chunking."""

from collections.abc import Iterator

from ptnlp.tokenizer.abbreviations import Abbreviation, abbreviation_kind
from ptnlp.tokenizer.final_punctuation import stop_ends_sentence
from ptnlp.tokenizer.line_breaks import WIDEST, LineBreakRules, runs_over_page
from ptnlp.tokenizer.tokens import LONGEST_TOKEN, Token, detach_sign, detach_stop

MOST_WORDS = 1000
MOST_WORDS_IN_TOKEN = 5
# How far the rules look back: two lines of one-letter tokens.
HISTORY = 2 * WIDEST + 10
_HUGE = 10_000
# Pads the end of the text, for the rules that look ahead.
_END = Token("\0", "\n\n")
_DETACHABLE = (Abbreviation.INITIAL, Abbreviation.DOUBTFUL)


class SentenceSplitter:
    """Takes sentences off the front of `tokens`, a list that the lexer appends to."""

    def __init__(
        self, tokens: list[Token], *, lines_end: bool, stops_end: bool, pretokenized: bool
    ) -> None:
        self._tokens = tokens
        self._lines = LineBreakRules()
        self._lines_end, self._stops_end, self._pretokenized = lines_end, stops_end, pretokenized
        # Indices of the sentence's first token, of its first token not yet yielded (later only in
        # an overlong sentence), and of the first token not yet tested as an end.
        self._opening = self._start = self._judged = 0

    def complete(self) -> Iterator[list[Token]]:
        """Yield the sentences that are known to have ended."""
        tokens = self._tokens
        yield from self._cut_before(len(tokens) - 1)
        n_dropped = self._start - HISTORY
        if n_dropped > 0:
            del tokens[:n_dropped]
            self._opening -= n_dropped
            self._start -= n_dropped
            self._judged -= n_dropped
        # Free the memory of huge tokens already yielded: the rules need only know they were long.
        for position, token in enumerate(tokens[: self._start]):
            if token.size > _HUGE:
                tokens[position] = Token(token.plain[: 2 * WIDEST] + token.plain[-1], token.gap)

    def rest(self) -> Iterator[list[Token]]:
        """Yield the remaining sentences, when the last token is known to end one."""
        tokens = self._tokens
        end = len(tokens)
        tokens += [_END] * 20
        yield from self._cut_before(end - 1)
        del tokens[end:]
        if self._start < end:
            yield from self._close(end)

    def _cut_before(self, end: int) -> Iterator[list[Token]]:
        judged = self._judged
        if end <= judged:
            return
        for last in [i for i, x in enumerate(self._tokens[judged:end], judged) if x.may_end]:
            try:
                ends = self._ends_sentence(last)
            except IndexError:
                end = last  # A rule needs a token that has not arrived yet.
                break
            if ends:
                yield from self._close(last + 1)
        self._judged = end
        yield from self._split_overlong(end)

    def _ends_sentence(self, last: int) -> bool:
        tokens = self._tokens
        breaks = tokens[last].gap.count("\n")
        if not self._stops_end:
            return breaks > 0
        first = max(self._opening, last - HISTORY)
        if breaks > 1 and not self._lines_end and runs_over_page(tokens, last):
            return False
        if breaks > 1 or (breaks and self._lines_end) or stop_ends_sentence(tokens, first, last):
            if breaks:
                self._lines.observe(tokens, last)
            return True
        return breaks == 1 and self._lines.ends_sentence(tokens, first, last)

    def _close(self, end: int) -> Iterator[list[Token]]:
        yield from self._split_overlong(end)
        sentence = self._tokens[self._start : end]
        self._opening = self._start = self._judged = end
        last = sentence[-1].form
        if (
            len(last) > 1
            and last[-1] == "."
            and not (self._pretokenized or sentence[-1].written)
            and len(sentence) < MOST_WORDS
            and abbreviation_kind(sentence[-1].plain[:-1]) in _DETACHABLE
        ):
            sentence[-1:] = detach_stop(sentence[-1])
        if sentence[0].form[0] == "-" and not self._pretokenized and _opens_with_bullet(sentence):
            sentence[:1] = detach_sign(sentence[0])
        yield sentence

    def _split_overlong(self, end: int) -> Iterator[list[Token]]:
        """Yield the leading parts of a sentence that is over the limits, and keep its last part."""
        tokens = self._tokens
        if (
            end - self._start <= MOST_WORDS // MOST_WORDS_IN_TOKEN
            and sum([token.size for token in tokens[self._start : end]]) <= LONGEST_TOKEN
        ):
            return
        words = size = 0
        for position, token in enumerate(tokens[self._start : end], self._start):
            words += len(token.words) or 1
            size += token.size
            if words > MOST_WORDS or size > LONGEST_TOKEN:
                yield tokens[self._start : position]
                self._start, words, size = position, len(token.words) or 1, token.size


def _opens_with_bullet(sentence: list[Token]) -> bool:
    """`-2 ovos` is an item of a list, where `-2,5 graus` and `-2%` are negative."""
    return (
        1 < len(sentence) < MOST_WORDS // MOST_WORDS_IN_TOKEN
        and sentence[0].form[1:].isdecimal()
        and sentence[1].plain.isalpha()
        and not sentence[0].written
    )

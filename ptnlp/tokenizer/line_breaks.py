"""Whether a line break ends a sentence (a heading, an item) or only wraps one."""

import re

from ptnlp.tokenizer.abbreviations import Abbreviation, abbreviation_kind
from ptnlp.tokenizer.closing_marks import is_emoji
from ptnlp.tokenizer.final_punctuation import DASHES, is_starter, next_word
from ptnlp.tokenizer.headlines import headlines_follow, is_in_lower_case
from ptnlp.tokenizer.tokens import Token
from ptnlp.tokenizer.wordlists import UNFINISHED

# The range of widths, in characters, at which text is wrapped.
NARROWEST, WIDEST = 40, 132
# A line is full from this share of the width, since not all programs fill lines to the end.
FULL_SHARE = 0.85
_LONGEST_LABEL = 3
_BULLETS = DASHES | frozenset("•·▪◦●*§+‣○■►➢\uf0b7\uf0a7")
_CONTINUERS = frozenset(",;.)]»”")
# Markdown's headings, table rows, rules and fences, each of which has its line to itself.
_OWN_LINE = re.compile(r"#{1,6}|\||```|-{3,}|={3,}")
_DATE_OR_TIME = re.compile(r"\d\d?/\d\d?/\d{2,4}|\d\d?:\d\d(?::\d\d)?")


class LineBreakRules:
    """Judges line breaks, remembering whether the recent text was wrapped or was a list."""

    def __init__(self) -> None:
        self._unwrapped = self._in_list = False

    def observe(self, tokens: list[Token], last: int) -> None:
        """Update that memory for a line whose sentence was ended by another rule."""
        self._in_list = self._in_list and tokens[last].plain in "?!" and tokens[last].gap == "\n"
        self._note_length(tokens, last)

    def _note_length(self, tokens: list[Token], last: int) -> None:
        if self._unwrapped:
            return
        start, length = _line_before(tokens, last)
        # A line of few tokens may be one long URL or formula, which cannot be wrapped.
        if length > WIDEST and last - start > 10:
            self._unwrapped = True

    def ends_sentence(self, tokens: list[Token], first: int, last: int) -> bool:
        """Whether the sentence that opens at `first` ends with the line that ends at `last`."""
        start = _line_before(tokens, last)[0]
        ends = self._ends(tokens, first, start, last)
        # A short line is a heading, and does not start a list of headlines.
        self._in_list = ends and start == first and last - start > 4
        return ends

    def _ends(self, tokens: list[Token], first: int, start: int, last: int) -> bool:
        ending, opening = tokens[last].plain, tokens[last + 1].plain
        if tokens[start].head:
            self._unwrapped = False
        if opening in _CONTINUERS:
            return False
        if _has_own_line(tokens[start]) and (start == 0 or "\n" in tokens[start - 1].gap):
            return True
        if _has_own_line(tokens[last + 1]) or _opens_message(tokens, last + 1):
            return True
        if _opens_item(tokens, last + 1):
            return not self._is_full(tokens, last) or (ending in ":;" and opening not in DASHES)
        if ending in UNFINISHED or _is_title(ending):
            self._unwrapped = False
            return False
        if _opens_with_label(tokens, first) and _opens_with_label(tokens, last + 1):
            return ending != ","
        word = next_word(tokens, last + 1)
        if is_in_lower_case(tokens[word]):
            return self._ends_before_lower_case(tokens, last)
        if not self._is_full(tokens, last):
            return ending != "," or is_starter(tokens[word])
        if start != first or tokens[start].head:
            return False
        if ending not in ",;:" and headlines_follow(tokens, last + 1, self._in_list):
            return True
        # A heading may happen to be as long as the lines under it.
        return (
            (ending[-1].isalnum() or ending == "]")
            and word == last + 1
            and is_starter(tokens[word])
            and tokens[word + 1].plain[0].islower()
        )

    def _ends_before_lower_case(self, tokens: list[Token], last: int) -> bool:
        ending = tokens[last].plain
        start, length = _line_before(tokens, last)
        if length > WIDEST and last - start > 10:
            self._unwrapped = True
            return ending != ","
        if ending in ":;":
            return not self._is_full(tokens, last)
        if length >= NARROWEST:
            self._unwrapped = False
        return is_emoji(tokens[last]) and length < NARROWEST

    def _is_full(self, tokens: list[Token], last: int) -> bool:
        """Whether the next word would not have fitted, judging the width by the lines around."""
        start, length = _line_before(tokens, last)
        if self._unwrapped or length > WIDEST:
            self._note_length(tokens, last)
            return False
        needed = length + 1 + _length_until(tokens, last + 1, "")
        above = 0
        if tokens[start].head:
            above = length
        elif start > 0 and tokens[start - 1].gap.count("\n") == 1:
            above = _line_before(tokens, start - 1)[1]
        carries_on = above and (tokens[start].head or tokens[start].plain[0].islower())
        if needed < (NARROWEST // 2 if carries_on else NARROWEST):
            return False
        width = max(above, _length_until(tokens, last + 1, "\n"))
        return width <= WIDEST and needed > FULL_SHARE * width


def runs_over_page(tokens: list[Token], last: int) -> bool:
    """Whether the blank line after `last` is only where a PDF's page ended, in mid-sentence."""
    if "\f" not in tokens[last].gap:
        return False
    ending = tokens[last].plain
    return (ending.isalpha() or ending == ",") and tokens[last + 1].plain.islower()


def _has_own_line(opening: Token) -> bool:
    return bool(_OWN_LINE.fullmatch(opening.plain)) and (bool(opening.gap) or opening.form != "#")


def _opens_message(tokens: list[Token], position: int) -> bool:
    """Whether a chat export's message starts here, with `[14:30]` or a date and a time."""
    if tokens[position].plain == "[":
        return bool(_DATE_OR_TIME.fullmatch(tokens[position + 1].plain))
    if not _DATE_OR_TIME.fullmatch(tokens[position].plain):
        return False
    second = position + 1 + (tokens[position + 1].plain == ",")
    return bool(_DATE_OR_TIME.fullmatch(tokens[second].plain))


def _opens_with_label(tokens: list[Token], start: int) -> bool:
    """Whether a speaker's name or a form's field starts here: `Ana Sá: `, `Morada: `."""
    for position in range(start, start + _LONGEST_LABEL):
        if not tokens[position].plain[0].isupper() or "\n" in tokens[position].gap:
            break
        if tokens[position + 1].spaced == ": ":
            return True
    return False


def _is_title(form: str) -> bool:
    return form[1:].endswith(".") and abbreviation_kind(form[:-1]) is Abbreviation.LEADING


def _opens_item(tokens: list[Token], position: int) -> bool:
    form = tokens[position].plain
    if form in _BULLETS or is_emoji(tokens[position]):
        return True
    if form[0] == "-" and form[1:].isdecimal():
        return True
    is_label = len(form) <= 2 and form.isalnum() and not tokens[position].gap
    return is_label and tokens[position + 1].plain == ")"


def _line_before(tokens: list[Token], last: int) -> tuple[int, int]:
    """Return the line's first token and its length, counting no further than just past WIDEST."""
    start, token = last, tokens[last]
    length = len(token.form)
    while start > 0 and length <= WIDEST and not token.head:
        if "\n" in tokens[start - 1].gap:
            break
        start -= 1
        token = tokens[start]
        length += len(token.spaced)
    return start, length - len(token.form) + token.tail if token.head else length


def _length_until(tokens: list[Token], position: int, space: str) -> int:
    """Return the length up to the first gap that holds `space`, or to just past WIDEST."""
    length, token = 0, tokens[position]
    while length <= WIDEST and not (token.head or (token.gap and space in token.gap)):
        length += len(token.spaced)
        position += 1
        token = tokens[position]
    return length + (token.head or len(token.form))

"""Whether a line break ends a sentence (a heading, an item) or only wraps one."""

from ptnlp.text.tokenizer.abbreviations import Abbreviation, abbreviation_kind
from ptnlp.text.tokenizer.starters import is_starter
from ptnlp.text.tokenizer.stops import DASHES, next_word
from ptnlp.text.tokenizer.tokens import Token
from ptnlp.text.tokenizer.wordlists import UNFINISHED

# Text is wrapped at between these many columns.
NARROWEST, WIDEST = 40, 132
# Some programs even out their lines, and proportional type makes them uneven.
FULL_SHARE = 0.85
_BULLETS = DASHES | frozenset("•·▪◦●*§")
_CONTINUERS = frozenset(",;.)]»”")


class LineJudge:
    """Remembers whether the text has lately shown itself to be wrapped."""

    def __init__(self) -> None:
        self._unwrapped = False

    def observe(self, tokens: list[Token], last: int) -> None:
        """Take note of a line that ends a sentence anyway."""
        start, length = _line_before(tokens, last)
        # A long address or formula cannot be wrapped, so it shows nothing.
        if length > WIDEST and last - start > 10:
            self._unwrapped = True

    def ends_sentence(self, tokens: list[Token], first: int, last: int) -> bool:
        """Whether the sentence that opens at `first` ends with the line that ends at `last`."""
        ending, opening = tokens[last].plain, tokens[last + 1].plain
        if opening in _CONTINUERS:
            return False
        if _opens_item(tokens, last + 1):
            return not self._is_full(tokens, last) or (ending in ":;" and opening not in DASHES)
        if ending in UNFINISHED or _is_title(ending):
            self._unwrapped = False
            return False
        word = next_word(tokens, last + 1)
        if tokens[word].plain[0].islower():
            return self._ends_before_lower_case(tokens, last)
        if not self._is_full(tokens, last):
            return ending != "," or is_starter(tokens[word])
        # A heading may happen to be as long as the lines under it.
        return (
            _line_before(tokens, last)[0] == first
            and ending[-1].isalnum()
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
        is_emoji = ending[0] >= "\u2600" and not ending[0].isalnum()
        return is_emoji and length < NARROWEST

    def _is_full(self, tokens: list[Token], last: int) -> bool:
        """Whether the next word would not have fitted, judging the width by the lines around."""
        start, length = _line_before(tokens, last)
        if self._unwrapped or length > WIDEST:
            self.observe(tokens, last)
            return False
        needed = length + 1 + _length_until(tokens, last + 1, "")
        above = 0
        if start > 0 and tokens[start - 1].gap.count("\n") == 1:
            above = _line_before(tokens, start - 1)[1]
        carries_on = above and tokens[start].plain[0].islower()
        if needed < (NARROWEST // 2 if carries_on else NARROWEST):
            return False
        width = max(above, _length_until(tokens, last + 1, "\n"))
        return width <= WIDEST and needed > FULL_SHARE * width


def _is_title(form: str) -> bool:
    return form[1:].endswith(".") and abbreviation_kind(form[:-1]) is Abbreviation.LEADING


def _opens_item(tokens: list[Token], position: int) -> bool:
    form = tokens[position].plain
    if form in _BULLETS:
        return True
    is_label = len(form) <= 2 and form.isalnum() and not tokens[position].gap
    return is_label and tokens[position + 1].plain == ")"


def _line_before(tokens: list[Token], last: int) -> tuple[int, int]:
    """Where the line starts and its length, counted no further than just past the widest."""
    start, length = last, len(tokens[last].form)
    while start > 0 and "\n" not in tokens[start - 1].gap and length <= WIDEST:
        start -= 1
        length += len(tokens[start].spaced)
    return start, length


def _length_until(tokens: list[Token], position: int, space: str) -> int:
    """The length up to the first gap that holds `space`, likewise bounded."""
    length = 0
    while length <= WIDEST and not (tokens[position].gap and space in tokens[position].gap):
        length += len(tokens[position].spaced)
        position += 1
    return length + len(tokens[position].form)

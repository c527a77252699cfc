"""Whether a line break ends a sentence (a heading, an item) or only wraps one."""

from ptnlp.text.tokenizer.abbreviations import Abbreviation, abbreviation_kind
from ptnlp.text.tokenizer.starters import is_starter
from ptnlp.text.tokenizer.stops import DASHES, next_word
from ptnlp.text.tokenizer.tokens import Token

# Text is wrapped at between these many columns.
NARROWEST, WIDEST = 40, 132
# Some programs even out their lines, and proportional type makes them uneven.
FULL_SHARE = 0.85
_BULLETS = DASHES | frozenset("•·▪◦●*§")
_UNFINISHED = frozenset(
    """o a os as um uma de do da dos das em no na nos nas ao aos à às por pelo pela pelos pelas para
    com sem sob entre num numa e ou mas nem que como seu sua ( [ « “ & / R$ US$""".split()  # noqa: SIM905
)


def line_ends_sentence(tokens: list[Token], first: int, last: int) -> bool:
    """Whether the sentence that opens at `first` ends with the line that ends at `last`."""
    ending, opening = tokens[last].plain, tokens[last + 1].plain
    if opening in ",;.)]»”" and opening != "...":
        return False
    start, length = _line_before(tokens, last)
    if _opens_item(tokens, last + 1):
        return not _is_full(tokens, start, last, length) or (ending in ":;" and opening.isalnum())
    if ending in _UNFINISHED or _is_title(ending):
        return False
    word = next_word(tokens, last + 1)
    if tokens[word].plain[0].islower():
        return ending != "," and (length > WIDEST or "://" in ending or _is_symbol(ending))
    if not _is_full(tokens, start, last, length):
        return ending != "," or is_starter(tokens[word])
    # A heading may happen to be as long as the lines under it.
    return (
        start == first
        and ending[-1].isalnum()
        and word == last + 1
        and is_starter(tokens[word])
        and tokens[word + 1].plain[0].islower()
    )


def _is_title(form: str) -> bool:
    return (
        form[-1] == "." and len(form) > 1 and abbreviation_kind(form[:-1]) is Abbreviation.LEADING
    )


def _is_symbol(form: str) -> bool:
    return form[0] >= "\u2600" and not form[0].isalnum()


def _opens_item(tokens: list[Token], position: int) -> bool:
    form = tokens[position].plain
    if form in _BULLETS:
        return True
    is_label = len(form) <= 2 and form.isalnum() and not tokens[position].gap
    return is_label and tokens[position + 1].plain == ")"


def _is_full(tokens: list[Token], start: int, last: int, length: int) -> bool:
    """Whether the next word would not have fitted, judging the width by the lines around."""
    if length > WIDEST:
        return False
    needed = length + 1 + _length_until(tokens, last + 1, "")
    above = 0
    if start > 0 and tokens[start - 1].gap.count("\n") == 1:
        above = _line_before(tokens, start - 1)[1]
    carries_on = above and tokens[start].plain[0].islower()
    if needed < (NARROWEST // 2 if carries_on else NARROWEST):
        return False
    below = _length_until(tokens, last + 1, "\n")
    width = max(above, below)
    return width <= WIDEST and needed > FULL_SHARE * width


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

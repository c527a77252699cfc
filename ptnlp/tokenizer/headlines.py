"""Telling a list of headlines from wrapped prose, whose lines may be as even in length."""

from ptnlp.tokenizer.final_punctuation import next_word
from ptnlp.tokenizer.tokens import Token
from ptnlp.tokenizer.wordlists import UNFINISHED

_FEWEST_TOKENS, _MOST_TOKENS = 4, 40
# How many lines prove a list, unless the paragraph ends first. All-caps lines are weaker evidence.
_LINES, _LINES_IN_CAPITALS = 3, 5


def headlines_follow(tokens: list[Token], start: int, in_list: bool) -> bool:
    """Whether the lines from `start` each open in upper case and end without a full stop.

    Wrapped prose soon has a full stop, or a line that opens in lower case.
    """
    n_lines = 0
    while True:
        end = _headline_end(tokens, start)
        if end is None:
            return False
        n_lines += 1
        if tokens[end].gap.count("\n") > 1 or tokens[end + 1].plain == "\0":
            # One line that ends in `?` may well be the rest of a wrapped question.
            return in_list or n_lines > 1 or tokens[end].plain not in "?!"
        has_lower_case = any(token.plain.islower() for token in tokens[start : end + 1])
        start = end + 1
        if n_lines >= (1 if in_list else _LINES if has_lower_case else _LINES_IN_CAPITALS):
            return not is_in_lower_case(tokens[next_word(tokens, start)])


def is_in_lower_case(token: Token) -> bool:
    """A name such as `iPhone` keeps its small letter even where it opens a sentence."""
    return token.plain[0].islower() and not token.plain[1:2].isupper()


def _headline_end(tokens: list[Token], start: int) -> int | None:
    if is_in_lower_case(tokens[next_word(tokens, start)]):
        return None
    for end in range(start, start + _MOST_TOKENS):
        token = tokens[end]
        if token.plain == "." or token.head:
            return None
        if "\n" in token.gap or tokens[end + 1].plain == "\0":
            is_open = token.plain.lower() in UNFINISHED or token.plain[-1] in ",;:.…"
            forms = [other.plain for other in tokens[start : end + 1]]
            is_open |= forms.count("(") != forms.count(")")
            return None if is_open or end - start + 1 < _FEWEST_TOKENS else end
    return None

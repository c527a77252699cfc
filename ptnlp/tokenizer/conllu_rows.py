"""Writing a sentence's tokens as CoNLL-U rows."""

from copy import copy

from ptnlp.corpus.spacing import (
    SPACES_BEFORE,
    escape_spaces,
    has_final_punctuation,
    space_after_item,
)
from ptnlp.tokenizer.sentence_splitter import MOST_WORDS
from ptnlp.tokenizer.tokens import Token

_BLANKS = "\t_" * 7 + "\t"
_IDS = [str(number) for number in range(MOST_WORDS + 10)]


def with_outer_spaces(tokens: list[Token], before: str, after: str, is_last: bool) -> list[Token]:
    """Record the space around a sentence in MISC, where `rebuild_text` would guess it wrong."""
    last = tokens[-1]
    is_assumed = after == " " and not is_last and _looks_finished(tokens)
    if after != last.gap or (after == " " and not is_assumed):
        tokens[-1] = copy(last)
        tokens[-1].misc = space_after_item(after) + "|" + last.written
    if before:
        tokens[0] = copy(tokens[0])
        tokens[0].misc += f"{SPACES_BEFORE}{escape_spaces(before)}|"
    return tokens


def _looks_finished(tokens: list[Token]) -> bool:
    return tokens[-1].form == "." or has_final_punctuation(sentence_text(tokens[-3:]))


def sentence_text(tokens: list[Token]) -> str:
    return "".join([token.spaced for token in tokens]).rstrip(" ")


def render_rows(tokens: list[Token], start: int, offsets: bool) -> tuple[str, int]:
    """Return the rows of a sentence that starts at offset `start`, and the next one's offset."""
    lines = []
    plain: list[str] = []
    # The number of words so far, and of words beyond one per token.
    word = extra_words = 0
    for token in tokens:
        word += 1
        label = _IDS[word]
        if words := token.words:
            if token.test:
                plain = plain or [other.plain for other in tokens]
                words = words if token.test(plain, word - 1 - extra_words) else ()
            label = f"{label}-{_IDS[word + len(words) - 1]}" if words else label
        if offsets:
            end = start + token.size
            lines.append(f"{label}\t{token.form}{_BLANKS}{token.misc}TokenRange={start}:{end}\n")
        else:
            lines.append(f"{label}\t{token.form}{_BLANKS}{token.misc[:-1] or '_'}\n")
        start += token.width
        if words:
            word -= 1
            for form in words:
                word += 1
                lines.append(f"{_IDS[word]}\t{form}{_BLANKS}_\n")
            extra_words += len(words) - 1
    return "".join(lines), start

"""Telling raw text from plain columns, which have no header or fixed width."""

import itertools
import re
from collections.abc import Sequence

from ptnlp.corpus.sentence import Row
from ptnlp.corpus.span_tags import are_span_tags, has_prefix
from ptnlp.corpus.tag_schemes import standard_tag

RAW_TEXT_REMEDY = "pipe raw text through ptnlp-tokenize first"
# A FORM may hold spaces (`10 000`, `Rio de Janeiro`), but not this many words.
PHRASE_WORDS = 4
CAPITAL_TAG = re.compile(r"[A-Z][A-Z0-9_$|+:-]*|_|[A-Z]\w*=\S+")
ENDS_SENTENCE = re.compile(r"[^\W\d_]{2}[.!?…]+[\"»”)]?$")


def is_prose(rows: list[Row], numbers: list[int], separator: str) -> bool:
    """`rows` are the first non-blank lines, cut at `separator`; `numbers` their line numbers."""
    widths = [len(row) for row in rows]
    lasts = [row[-1] for row in rows if len(row) > 1]
    # A bare `B` or `O` may be a word, as in `vitamina B`.
    if are_span_tags(lasts) and (len(lasts) > 2 or any(map(_has_class, lasts))):
        return False
    width = max(set(widths), key=widths.count)
    regular = [row for row in rows if len(row) == width]
    forms, *others = zip(*regular, strict=True)
    if separator == "\t":
        phrases = sum(any(map(_is_phrase, row)) for row in rows)
        has_tags = any(_holds_tags(column, forms) for column in others)
        return 2 * phrases >= len(rows) and not has_tags
    if len(regular) < 0.75 * len(rows):
        # Uneven widths mean prose, except in a very short file of words and tags with one bad line.
        return not (width == 2 and max(widths) <= 3 and _holds_tags(others[0], forms))
    if 2 * sum(bool(ENDS_SENTENCE.search(row[-1])) for row in rows) > len(rows):
        return True
    if width == 1:
        return max(widths) >= PHRASE_WORDS
    if width > 2 and all(cell == cell.upper() for row in rows for cell in row):
        # In a text set in capitals every word could pass for a tag.
        return not any(map(_repeats, others))
    tagged = [_holds_tags(column, forms) for column in others]
    # The fewer the lines, the less their equal widths mean.
    if all(tagged) or (any(tagged) and len(rows) > tagged.count(False)):
        return False
    # With lower-case tags or lemmas, the only evidence is a run of two-cell lines.
    in_a_run = sum(number + 1 == after for number, after in itertools.pairwise(numbers))
    return width > 2 or in_a_run < 3


def _has_class(cell: str) -> bool:
    """In lower case, `e-mail` is likelier a word."""
    return has_prefix(cell) or (cell[:1].isupper() and len(standard_tag(cell) or "") > 1)


def _is_phrase(cell: str) -> bool:
    return len(cell.split()) >= PHRASE_WORDS or (" " in cell and bool(ENDS_SENTENCE.search(cell)))


def _holds_tags(column: Sequence[str], forms: Sequence[str]) -> bool:
    """Tags are in capitals or repeat often; punctuation is often its own tag."""
    tag_like = sum(
        bool(CAPITAL_TAG.fullmatch(cell) or standard_tag(cell))
        or (len(cell) < 4 and not any(map(str.isalnum, cell + form)))
        for cell, form in zip(column, forms, strict=True)
    )
    return 2 * tag_like > len(column) or _repeats(column)


def _repeats(column: Sequence[str]) -> bool:
    return len(column) >= 8 and len(set(column)) <= 0.6 * len(column)

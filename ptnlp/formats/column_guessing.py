"""Guessing which plain columns hold the words, the tags and the ids."""

import re
from collections import Counter
from itertools import dropwhile, pairwise

from ptnlp.corpus.layout import CONLLU, SENT_ID, TAG
from ptnlp.corpus.sentence import Row
from ptnlp.corpus.span_tags import are_span_tags
from ptnlp.corpus.tag_schemes import standard_tag
from ptnlp.formats.parsemetsv import are_parsemetsv
from ptnlp.formats.rows import ROW_ID

UNIVERSAL_TAGS = frozenset(
    "ADJ ADP ADV AUX CCONJ DET INTJ NOUN NUM PART PRON PROPN PUNCT SCONJ SYM VERB X".split()  # noqa: SIM905
)
NO_VALUE = frozenset(["_", "-", ""])
DIGIT = re.compile(r"[0-9]")
NUMBER = re.compile(r"[-+]?[0-9]+(?:(?:[.,:-]|[eE][-+]?)[0-9]+)*%?")
WORD_HEADING = re.compile(r"(?:word|token|form|forma|palavra|text|texto)s?", re.IGNORECASE)
TAG_HEADING = re.compile(
    r"(?:(?:ner|pos)[_ -]?)?(?:tag|label|etiqueta|r[oó]tulo|classe)s?|ner|[ux]?pos|lemm?a",
    re.IGNORECASE,
)
SPREADSHEET_ROW = re.compile(r'\S+[,;]"?([A-Za-z][\w+|$-]*)"?')
NUMBERED_SPREADSHEET_ROW = re.compile(r"[0-9]+([,;])[^,;]+\1[^,;]*[_A-Za-z][^,;]*\1")


def is_header(row: Row) -> bool:
    """Whether a line is a spreadsheet's row of headings, such as `word` and `tag`."""
    cells = [cell.strip(' "') for cell in row]
    if len(cells) < 2 or are_span_tags(cells[-1:]) or any(map(DIGIT.search, cells)):
        return False
    return any(map(WORD_HEADING.fullmatch, cells[:-1])) and bool(TAG_HEADING.fullmatch(cells[-1]))


def is_title(rows: list[Row]) -> bool:
    """Whether the first line lacks the tag that all the words have."""
    widths = list(dropwhile(lambda width: width == 1, map(len, rows)))
    return len(rows[0]) == 1 and len(widths) > 1 and 1 not in widths


def are_tags_first(rows: list[Row]) -> bool:
    firsts, lasts = [row[0] for row in rows], [row[-1] for row in rows]
    if are_span_tags(lasts):
        return False
    if are_span_tags(firsts):
        return any(len(standard_tag(first) or "") > 1 for first in firsts)
    if all(last == last.upper() for last in lasts) or not all(map(str.isupper, firsts)):
        return False
    # Words in capitals with tags in lower case would have fewer tags than words.
    are_fewer = len(rows) >= 8 and len(set(firsts)) < len(set(lasts))
    return are_fewer or (len(rows) > 1 and UNIVERSAL_TAGS.issuperset(firsts))


def starts_with_sentence_ids(rows: list[Row], numbers: list[int]) -> bool:
    """Whether the first cell is a sentence's id: the same on its lines, or on its first alone."""
    lines = pairwise(zip(numbers, rows, strict=True))
    same = [row[0] in (above[0], "") for (n, above), (m, row) in lines if n + 1 == m]
    if 2 * sum(same) <= len(same) or not rows[0][0]:
        return False
    later = list(zip(*rows, strict=False))[1:]
    if len(later) == 1:
        return bool(DIGIT.search(rows[0][0])) and len(set(later[0])) > 2 and _are_words(later[0])
    return any(map(_are_words, later[:-1]))


def first_word_column(rows: list[Row], start: int) -> int:
    """The index of the words, which may follow columns of ids and offsets."""
    columns = list(zip(*rows, strict=True))
    form = start
    while form < len(columns) - 2 and _are_ids(columns[form]):
        form += 1
    return form if form > start and _are_words(columns[form]) else min(start, len(columns) - 1)


def name_columns(
    rows: list[Row], numbers: list[int], form: int, has_ids: bool, has_sentence_ids: bool
) -> tuple[str, ...]:
    """TAG is the last column of span tags, or else of other tags, or else the last filled one."""
    names = [f"C{number}" for number in range(1, len(rows[0]) + 1)]
    names[0] = "ID" if has_ids else SENT_ID if has_sentence_ids else names[0]
    names[form] = "FORM"
    others = {index: [row[index] for row in rows] for index in range(form + 1, len(names))}
    spans = [index for index, values in others.items() if are_span_tags(values)]
    filled = [index for index, values in others.items() if set(values) - NO_VALUE]
    forms = [row[form] for row in rows]
    tags = [index for index in filled if _could_be_tags(others[index], forms, numbers)]
    if candidates := spans or tags or filled or list(others):
        names[candidates[-1]] = TAG
    return tuple(names)


def _could_be_tags(cells: list[str], forms: list[str], numbers: list[int]) -> bool:
    """Not if they are numbers, features, lemmas, remarks, or the same throughout each sentence."""
    values = [cell for cell in cells if cell not in NO_VALUE]
    # Among numbers that stand for classes, unlike scores, heads and offsets, 0 is common.
    if all(map(NUMBER.fullmatch, values)) and 3 * values.count("0") <= len(values):
        return False
    if all("=" in value.strip("=") for value in values):
        return False
    # Where one label fills nearly a whole column, it is the one for "none": `_`, `0` or `O`.
    commonest, count = Counter(cells).most_common(1)[0]
    if count > max(4, 0.8 * len(cells)) and commonest not in (*NO_VALUE, "0"):
        return False
    words = [(form, cell) for form, cell in zip(forms, cells, strict=True) if form.isalpha()]
    if 2 * sum(form[:2].lower() == cell[:2].lower() for form, cell in words) > len(words):
        return False
    lines = pairwise(zip(numbers, cells, strict=True))
    same = [cell == above for (n, above), (m, cell) in lines if n + 1 == m]
    return len(same) < 3 or not all(same)


def _are_ids(cells: tuple[str, ...]) -> bool:
    numbered = sum(map(bool, map(DIGIT.search, cells)))
    return numbered > 0.8 * len(cells) or (len(cells) > 2 and len(set(cells)) == 1)


def _are_words(cells: tuple[str, ...]) -> bool:
    """In capitals, tags differ from words by repeating more."""
    if are_span_tags(cells) or all(map(DIGIT.search, cells)):
        return False
    distinct = set(cells)
    if len(distinct) == 1 and len(cells) > 1:
        return False
    return any(cell != cell.upper() for cell in distinct) or len(distinct) > max(2, len(cells) / 4)


def has_word_ids(rows: list[Row]) -> bool:
    if all(len(row) == 2 for row in rows) and are_span_tags(row[1] for row in rows):
        return False  # The words happen to be numbers.
    if len(rows) > 1 and all("-" in row[0] for row in rows):
        return False  # The sentence's number and the word's, as in `3-1`.
    if are_parsemetsv(rows) and any(row[2:3] == ["nsp"] for row in rows):
        return True
    numbered = sum(bool(ROW_ID.fullmatch(row[0])) for row in rows)
    opens = rows[0][0] in ("1", "0.1") or rows[0][0].startswith("1-")
    if len(rows) == 1:
        return (
            opens
            and len(rows[0]) > 2
            and all(" " not in cell for cell in rows[0][2:])
            and ("_" in rows[0] or any(are_span_tags([cell]) for cell in rows[0][2:]))
        )
    is_standard = len(rows[0]) >= len(CONLLU.columns) or are_parsemetsv(rows)
    return numbered >= 0.7 * len(rows) and (opens or is_standard)


def are_spreadsheet_rows(lines: list[str]) -> bool:
    if 2 * sum(bool(NUMBERED_SPREADSHEET_ROW.match(line)) for line in lines) > len(lines):
        return True
    tags = [row[1] for line in lines if (row := SPREADSHEET_ROW.fullmatch(line))]
    return 2 * len(tags) > len(lines) and (len(tags) > 1 or are_span_tags(tags))

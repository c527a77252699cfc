"""Recognising a file's layout from its first lines."""

import itertools
import re
from collections import Counter

from ptnlp.text.errors import UserError
from ptnlp.text.layout import CONLLU, CUPT, PARSEMETSV, TAG, WORDTAG, Layout
from ptnlp.text.schemes import are_span_tags
from ptnlp.text.sentence import Row

RAW_TEXT_REMEDY = "pipe raw text through ptnlp-tokenize first"
ROW_ID = re.compile(r"[0-9]+(?:[-.][0-9]+)?")
# CoNLL-2003's document breaks and PoSTWITA's tweet ids.
MARKER = re.compile(r"-DOCSTART-(?:\s|$)|_{5}[0-9]+_{5}\s*$")
METADATA = re.compile(r"# ?(?:new(?:doc|par)\b|[\w.:-]+(?: \w+)? =(?: |$))")
WORD_TAG = re.compile(r"[^\t]+_[^\s_a-z]+")


def split_cells(line: str, separator: str) -> Row:
    """Only the ASCII space parts cells: a no-break space belongs to its token."""
    if separator == "\t":
        return line.rstrip(" \t").split("\t")
    return [cell for cell in line.replace("\t", " ").split(" ") if cell]


def is_comment(line: str, layout: Layout) -> bool:
    """In plain columns `#` and `#tema` are tokens, so there a comment has to look like one."""
    if not line.startswith("#"):
        return layout.format == "columns" and bool(MARKER.match(line))
    if layout.format != "columns" or layout.columns[0] == "ID" or METADATA.match(line):
        return True
    cells = split_cells(line, layout.separator)
    return line.startswith("# ") and (len(cells) != len(layout.columns) or cells[0] != "#")


def could_be_row(line: str) -> bool:
    """Whether a line tells anything about the layout."""
    return bool(line.strip()) and not line.startswith("#") and not MARKER.match(line)


def detect_layout(lines: list[str], source: str, as_columns: bool = False) -> Layout:
    """`as_columns` takes the user's word that these are plain columns."""
    numbered = [(number, line) for number, line in enumerate(lines, 1) if could_be_row(line)]
    if not numbered:
        tokens = [(n, line) for n, line in enumerate(lines, 1) if _is_hash_token(line)]
        if not tokens:
            return CONLLU
        numbered = tokens
    data = [line for _, line in numbered]
    separator = "\t" if 2 * sum("\t" in line.strip() for line in data) >= len(data) else " "
    rows = [split_cells(line, separator) for line in data]
    widths = Counter(map(len, rows))
    width = widths.most_common(1)[0][0]
    has_ids = width > 1 and _has_ids(rows)
    if not as_columns:
        if has_ids and separator == " " and width == len(CONLLU.columns):
            raise UserError(
                "CoNLL-U needs tabs between columns, not spaces", source, numbered[0][0]
            )
        if has_ids and separator == "\t" and (layout := _standard_layout(rows, widths)):
            return layout
        if separator == " " and _are_word_tag_lines(rows):
            return WORDTAG
        if not has_ids and _is_prose(rows, [n for n, _ in numbered], separator, widths[width]):
            message = f"this looks like raw text, not columns; {RAW_TEXT_REMEDY} (or give --format)"
            raise UserError(message, source, numbered[0][0])
    regular = [row for row in rows if len(row) == width]
    return Layout("columns", _name_columns(regular, has_ids), separator if width > 1 else "\t")


def _is_hash_token(line: str) -> bool:
    return line.startswith("#") and not METADATA.match(line) and len(line.split()) <= 2


def _has_ids(rows: list[Row]) -> bool:
    numbered = sum(bool(ROW_ID.fullmatch(row[0])) for row in rows)
    opens = rows[0][0] in ("1", "0.1") or rows[0][0].startswith("1-")
    if len(rows) == 1:
        return (
            opens
            and len(rows[0]) > 2
            and all(" " not in cell for cell in rows[0][2:])
            and ("_" in rows[0] or any(are_span_tags([cell]) for cell in rows[0][2:]))
        )
    return numbered >= 0.7 * len(rows) and (opens or len(rows[0]) >= len(CONLLU.columns))


def _standard_layout(rows: list[Row], widths: Counter[int]) -> Layout | None:
    if widths[11] > widths[10] and any(row[-1] == "*" for row in rows):
        return CUPT
    if widths[10]:
        return CONLLU
    if 2 * sum(len(row) == 4 and row[2] in ("_", "nsp") for row in rows) > len(rows):
        return None if are_span_tags(row[-1] for row in rows) else PARSEMETSV
    # Short of a column on every line, this is still meant as CoNLL-U: say so, rather than guess.
    return CONLLU if widths[9] and any(row[4:6].count("_") for row in rows) else None


def _are_word_tag_lines(rows: list[Row]) -> bool:
    tagged = [bool(WORD_TAG.fullmatch(item)) for row in rows for item in row]
    return sum(tagged) > 0.75 * len(tagged)


def _is_prose(rows: list[Row], numbers: list[int], separator: str, regular: int) -> bool:
    if all(len(row) == 1 for row in rows) or (separator == "\t" and all(row[0] for row in rows)):
        return any(len(row[-1].split()) > 3 for row in rows)
    lasts = [row[-1] for row in rows if len(row) > 1]
    if are_span_tags(lasts):
        return False
    if regular < 0.75 * len(rows):
        return True
    if sum(number + 1 == after for number, after in itertools.pairwise(numbers)) < 3:
        # Too few lines in a row for their equal widths to mean much: ask for plain tags.
        tag_like = sum(last.isupper() and last[-1].isalnum() for last in lasts)
        return 2 * tag_like <= len(rows) or (len(rows) == 1 and len(rows[0]) > 2)
    return 2 * sum(len(last) > 2 and last[-1] in ".!?" for last in lasts) > len(rows)


def _name_columns(rows: list[Row], has_ids: bool) -> tuple[str, ...]:
    """The tag is the last column of span tags or, failing that, the last that holds anything."""
    names = [f"C{number}" for number in range(1, len(rows[0]) + 1)]
    form = int(has_ids)
    names[: form + 1] = ["ID", "FORM"] if has_ids else ["FORM"]
    others = {index: {row[index] for row in rows} for index in range(form + 1, len(names))}
    spans = [index for index, values in others.items() if are_span_tags(values)]
    filled = [index for index, values in others.items() if values - {"_", "-", ""}]
    if candidates := spans or filled or list(others):
        names[candidates[-1]] = TAG
    return tuple(names)

"""Recognising a file's layout from its first lines."""

import re
from collections import Counter

from ptnlp.corpus.layout import (
    CONLLU,
    CUPT,
    FILLPRED,
    IS_PREDICATE,
    PARSEMETSV,
    PROPOSITIONS,
    WORDTAG,
    Layout,
    with_roles,
)
from ptnlp.corpus.sentence import Row
from ptnlp.corpus.span_tags import are_span_tags
from ptnlp.files.errors import UserError
from ptnlp.files.other_formats import markup_format
from ptnlp.formats.column_roles import (
    are_tags_first,
    first_word_column,
    is_header,
    is_title,
    name_columns,
    names_sentences,
)
from ptnlp.formats.json_values import LIST_START
from ptnlp.formats.prose import RAW_TEXT_REMEDY, is_prose
from ptnlp.formats.raw_text import JSON_START, other_format

AS_COLUMNS = "give --format columns, if these are columns"
ROW_ID = re.compile(r"[0-9]+(?:[-.][0-9]+)?")
# CoNLL-2003's document breaks and PoSTWITA's tweet ids.
MARKER = re.compile(r"-DOCSTART-(?:\s|$)|_{5}[0-9]+_{5}\s*$")
METADATA = re.compile(r"# ?(?:new(?:doc|par)\b|[\w.:-]+(?: \w+)? =(?: |$))")
WORD_TAG = re.compile(r"[^\t]+_([^\s_]+)")
SPREADSHEET_ROW = re.compile(r'\S+[,;]"?([A-Za-z][\w+|$-]*)"?')
NUMBERED_SPREADSHEET_ROW = re.compile(r"[0-9]+([,;])[^,;]+\1[^,;]*[_A-Za-z][^,;]*\1")
QUOTED = re.compile(r'"(?:[^"]|"")*+"')
# How a spreadsheet saves the token `"`.
QUOTED_QUOTE = '"' * 4
TITLE_REMEDY = "remove it, or open it with `# `"
XML_START = re.compile(
    r"\s*<(?:\?xml\s|!DOCTYPE colHAREM|colHAREM\b|DOC(?:\s+|>\s*<)DOCID)", re.IGNORECASE
)


def split_cells(line: str, separator: str) -> Row:
    """Only the ASCII space parts cells: a no-break space belongs to its token."""
    if separator == "\t":
        return line.rstrip(" \t").split("\t")
    return [cell for cell in line.replace("\t", " ").split(" ") if cell]


def unquoted(row: Row) -> Row:
    """A spreadsheet quotes every cell of a row, or else those that hold a quotation mark."""
    if len(row) > 1 and all(map(QUOTED.fullmatch, row)):
        return [cell[1:-1].replace('""', '"') for cell in row]
    return ['"' if cell == QUOTED_QUOTE else cell for cell in row]


def is_comment(line: str, layout: Layout) -> bool:
    """In plain columns `#` and `#tema` are tokens, so there a comment has to look like one."""
    if not line.startswith("#"):
        return layout.format == "columns" and bool(MARKER.match(line))
    if layout.columns[0] == "ID" or METADATA.match(line):
        return True
    cells = split_cells(line, layout.separator)
    fits = len(cells) == len(layout.columns)
    if layout.format != "columns":
        return not fits or "\t" not in line
    return line.startswith("# ") and (not fits or cells[0] != "#")


def could_be_row(line: str) -> bool:
    """Whether a line tells anything about the layout."""
    return bool(line.strip()) and not line.startswith("#") and not MARKER.match(line)


def sentence_layout(block: str, layout: Layout, is_guessed: bool) -> Layout:
    """Propositions vary in width, and until their first predicate they look like CoNLL-U."""
    n_tabs = block.count("\t", block.rfind("\n") + 1)
    is_wide = is_guessed and n_tabs >= len(layout.columns) and layout == CONLLU
    if not is_wide and layout.format != PROPOSITIONS.format:
        return layout
    n_predicates = _count_predicates([line.split("\t") for line in block.split("\n")])
    return layout if is_wide and not n_predicates else with_roles(n_predicates)


def _count_predicates(rows: list[Row]) -> int:
    index = PROPOSITIONS.columns.index(FILLPRED)
    return sum(row[index : index + 1] == [IS_PREDICATE] and row[0].isdigit() for row in rows)


def detect_layout(lines: list[str], source: str, as_columns: bool = False) -> Layout:
    """`as_columns` takes the user's word that these are plain columns."""
    opening = "\n".join(lines[:10])
    if not as_columns and (other := markup_format(opening)):
        raise other.error(source, AS_COLUMNS)
    for name, start in (("JSON", JSON_START), ("JSON", LIST_START), ("XML", XML_START)):
        if start.match(opening) and not as_columns:
            raise UserError(f"this is {name}; ptnlp-convert --to conllu reads it", source, 1)
    numbered = [(number, line) for number, line in enumerate(lines, 1) if could_be_row(line)]
    numbered = numbered or [(n, line) for n, line in enumerate(lines, 1) if _is_hash_data(line)]
    if not numbered:
        return CONLLU
    numbers, data = [number for number, _ in numbered], [line for _, line in numbered]
    separator = "\t" if 2 * sum("\t" in line.strip() for line in data) >= len(data) else " "
    rows = [unquoted(split_cells(line, separator)) for line in data]
    widths = Counter(len(row) for row in rows if len(row) > 1 or separator == " ")
    width = widths.most_common(1)[0][0]
    regular = [row for row in rows if len(row) == width]
    if is_header(rows[0]):
        message = f"this line names the columns; {TITLE_REMEDY}"
        raise UserError(message, source, numbers[0])
    has_sentence_ids = names_sentences(rows, numbers)
    has_ids = width > 1 and not has_sentence_ids and _has_ids(rows)
    form = first_word_column(regular, int(has_ids or has_sentence_ids))
    if not as_columns:
        if has_ids and separator == " " and width == len(CONLLU.columns) and "_" in rows[0]:
            raise UserError("CoNLL-U needs tabs between columns, not spaces", source, numbers[0])
        if has_ids and separator == "\t" and (layout := _standard_layout(rows, widths)):
            return layout
        if width == 1 and _are_spreadsheet_rows(data):
            raise UserError("part columns with tabs or spaces, not `,` or `;`", source, numbers[0])
        if separator == " " and are_word_tag_lines(data):
            return WORDTAG
        if width > 1 and are_tags_first(regular):
            message = "the tags come before the words; name the columns, as in --columns TAG,FORM"
            raise UserError(message, source, numbers[0])
        if is_prose([row[form:] or row for row in rows], numbers, separator):
            if separator == " " and (other := other_format("\n".join(lines), source)):
                raise other.error(source, AS_COLUMNS)
            message = f"this looks like raw text, not columns; {RAW_TEXT_REMEDY} (or give --format)"
            raise UserError(message, source, numbers[0])
        if separator == "\t" and is_title(rows):
            message = f"this line has no tag; give it one or, if it is a title, {TITLE_REMEDY}"
            raise UserError(message, source, numbers[0])
    columns = name_columns(regular, form, has_ids, has_sentence_ids)
    return Layout("columns", columns, separator if width > 1 else "\t")


def are_word_tag_lines(lines: list[str]) -> bool:
    """Tags in lower case count only where no item lacks one, as `@ana_silva` is no evidence."""
    if any("\t" in line.strip() for line in lines):
        return False
    items = [WORD_TAG.fullmatch(item) for line in lines for item in split_cells(line, " ")]
    capitals = sum(item[1] == item[1].upper() for item in items if item)
    return capitals > 0.75 * len(items) or (all(items) and len(items) > 2 * len(lines))


def _are_spreadsheet_rows(lines: list[str]) -> bool:
    if 2 * sum(bool(NUMBERED_SPREADSHEET_ROW.match(line)) for line in lines) > len(lines):
        return True
    tags = [row[1] for line in lines if (row := SPREADSHEET_ROW.fullmatch(line))]
    return 2 * len(tags) > len(lines) and (len(tags) > 1 or are_span_tags(tags))


def _is_hash_data(line: str) -> bool:
    """Of lines that all open with `#`, a token or a tweet is no comment."""
    if not line.startswith("#") or METADATA.match(line):
        return False
    return len(line.split()) <= 2 or not line.startswith("# ")


def _has_ids(rows: list[Row]) -> bool:
    if all(len(row) == 2 for row in rows) and are_span_tags(row[1] for row in rows):
        return False  # The words happen to be numbers.
    if len(rows) > 1 and all("-" in row[0] for row in rows):
        return False  # The sentence's number and the word's, as in `3-1`.
    if _are_parsemetsv(rows) and any(row[2:3] == ["nsp"] for row in rows):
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
    is_standard = len(rows[0]) >= len(CONLLU.columns) or _are_parsemetsv(rows)
    return numbered >= 0.7 * len(rows) and (opens or is_standard)


def _are_parsemetsv(rows: list[Row]) -> bool:
    fitting = sum(len(row) == 4 and row[2] in ("_", "nsp") for row in rows)
    return 2 * fitting > len(rows) and not are_span_tags(row[-1] for row in rows)


def _standard_layout(rows: list[Row], widths: Counter[int]) -> Layout | None:
    if _count_predicates(rows):
        return PROPOSITIONS
    if widths[11] > widths[10] and any(row[-1] == "*" for row in rows):
        return CUPT
    if widths[10]:
        return CONLLU
    if _are_parsemetsv(rows):
        return PARSEMETSV
    # Short of a column on every line, this is still meant as CoNLL-U: say so, rather than guess.
    return CONLLU if widths[9] and any(row[4:6].count("_") for row in rows) else None

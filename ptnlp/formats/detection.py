"""Recognising a file's layout from its first lines."""

import re
from collections import Counter

from ptnlp.corpus.layout import (
    CONLLU,
    CUPT,
    FIXED_LAYOUTS,
    HEADER,
    PARSEMETSV,
    PROPOSITIONS,
    WORDTAG,
    Layout,
)
from ptnlp.corpus.sentence import Row
from ptnlp.files.errors import UserError
from ptnlp.files.other_formats import markup_format
from ptnlp.formats import column_guessing as guess
from ptnlp.formats.columns import unquoted
from ptnlp.formats.conllu import lacks_a_column
from ptnlp.formats.cupt import is_headerless_cupt, parse_header
from ptnlp.formats.json_values import LIST_START
from ptnlp.formats.parsemetsv import are_parsemetsv
from ptnlp.formats.propositions import count_predicates
from ptnlp.formats.prose import RAW_TEXT_REMEDY, is_prose
from ptnlp.formats.raw_text import JSON_START, other_format
from ptnlp.formats.rows import METADATA, TITLE_REMEDY, could_be_row, split_cells
from ptnlp.formats.word_tag import OTHER_SEPARATOR_REMEDY, are_word_tag_lines, have_other_separator

AS_COLUMNS = "give --format columns, if these are columns"
XML_START = re.compile(
    r"\s*<(?:\?xml\s|!DOCTYPE colHAREM|colHAREM\b|DOC(?:\s+|>\s*<)DOCID)", re.IGNORECASE
)


def choose_layout(
    sample: list[str], source: str, format_name: str | None, columns: tuple[str, ...] | None
) -> Layout:
    """The layout that the user named, or that a header states, or else that the lines suggest."""
    header = next((i for i, line in enumerate(sample) if line.startswith(HEADER)), None)
    above = [i for i, line in enumerate(sample[: header or 0]) if could_be_row(line)]
    if above and not any("\t" in sample[i].strip() for i in above):
        raise UserError(f"a title above the header; {TITLE_REMEDY}", source, above[0] + 1)
    if format_name in FIXED_LAYOUTS and not columns:
        return FIXED_LAYOUTS[format_name]
    if header is not None and not above:
        return parse_header(sample[header], source, header + 1)
    layout = _detect_layout(sample, source, as_columns=bool(format_name or columns))
    return layout._replace(format="columns", columns=columns) if columns else layout


def _detect_layout(lines: list[str], source: str, as_columns: bool) -> Layout:
    """With `as_columns`, the user has said that these are plain columns, so skip other guesses."""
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
    if guess.is_header(rows[0]):
        message = f"this line names the columns; {TITLE_REMEDY}"
        raise UserError(message, source, numbers[0])
    has_sentence_ids = guess.starts_with_sentence_ids(rows, numbers)
    has_ids = width > 1 and not has_sentence_ids and guess.has_word_ids(rows)
    form = guess.first_word_column(regular, int(has_ids or has_sentence_ids))
    if not as_columns:
        if has_ids and separator == " " and width == len(CONLLU.columns) and "_" in rows[0]:
            raise UserError("CoNLL-U needs tabs between columns, not spaces", source, numbers[0])
        if has_ids and separator == "\t" and (layout := _standard_layout(rows, widths)):
            return layout
        if width == 1 and guess.are_spreadsheet_rows(data):
            raise UserError("part columns with tabs or spaces, not `,` or `;`", source, numbers[0])
        if separator == " " and are_word_tag_lines(data):
            return WORDTAG
        if separator == " " and have_other_separator(data):
            message = f"tags are read after `_`; convert these with: {OTHER_SEPARATOR_REMEDY}"
            raise UserError(message, source, numbers[0])
        if width > 1 and guess.are_tags_first(regular):
            message = "the tags come before the words; name the columns, as in --columns TAG,FORM"
            raise UserError(message, source, numbers[0])
        if is_prose([row[form:] or row for row in rows], numbers, separator):
            if separator == " " and (other := other_format("\n".join(lines), source)):
                raise other.error(source, AS_COLUMNS)
            message = f"this looks like raw text, not columns; {RAW_TEXT_REMEDY} (or give --format)"
            raise UserError(message, source, numbers[0])
        if separator == "\t" and guess.is_title(rows):
            message = f"this line has no tag; give it one or, if it is a title, {TITLE_REMEDY}"
            raise UserError(message, source, numbers[0])
    regular_numbers = [n for n, row in zip(numbers, rows, strict=True) if len(row) == width]
    columns = guess.name_columns(regular, regular_numbers, form, has_ids, has_sentence_ids)
    return Layout("columns", columns, separator if width > 1 else "\t")


def _is_hash_data(line: str) -> bool:
    """In a sample where every line starts with `#`: whether this is a hashtag, not a comment."""
    if not line.startswith("#") or METADATA.match(line):
        return False
    return len(line.split()) <= 2 or not line.startswith("# ")


def _standard_layout(rows: list[Row], widths: Counter[int]) -> Layout | None:
    """The format of tab-separated rows that start with word IDs, if it has fixed columns."""
    if count_predicates(rows):
        return PROPOSITIONS
    if is_headerless_cupt(rows, widths):
        return CUPT
    if not widths[10] and are_parsemetsv(rows):
        return PARSEMETSV
    return CONLLU if widths[10] or lacks_a_column(rows, widths) else None

"""Annotated files of every format as a stream of sentences."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import filterfalse
from operator import itemgetter
from typing import NamedTuple

from ptnlp.corpus.layout import WORDTAG, Layout
from ptnlp.corpus.misc import tidy_misc
from ptnlp.corpus.sentence import Row, Sentence
from ptnlp.files.errors import UserError, excerpt
from ptnlp.files.streams import STDIN, OnStall, read_text, source_name, text_and_stalls
from ptnlp.formats.detection import (
    MARKER,
    METADATA,
    QUOTED_QUOTE,
    ROW_ID,
    TITLE_REMEDY,
    is_comment,
    split_cells,
    unquoted,
)
from ptnlp.formats.passages import Passage, cut_passages
from ptnlp.formats.prose import RAW_TEXT_REMEDY

FIRST_CELL = itemgetter(0)
WORD_IDS = [str(number) for number in range(1, 1001)]
# Elsewhere in a word_TAG line, a no-break space is part of a word.
SPACE_AFTER_TAG = re.compile(r"(_[A-Z][A-Z+|$-]*)\xa0+")


class ReadOptions(NamedTuple):
    """What the user said about the input; whatever is None is recognised from the content."""

    encoding: str = "utf-8"
    format: str | None = None
    columns: tuple[str, ...] | None = None


def column_names(listed: str) -> tuple[str, ...]:
    columns = tuple(listed.upper().replace(",", " ").split())
    if columns.count("FORM") != 1:
        raise UserError("name one column FORM, as in FORM,POS,TAG")
    return columns


def read_files(
    paths: Sequence[str], options: ReadOptions = ReadOptions(), on_stall: OnStall = None
) -> Iterator[Sentence]:
    """The sentences of each file in turn, or of stdin where none is named."""
    for path in paths or [STDIN]:
        yield from read_sentences(path, options, on_stall)


def read_sentences(
    path: str, options: ReadOptions = ReadOptions(), on_stall: OnStall = None
) -> Iterator[Sentence]:
    """Comments that stand alone come as a sentence without words, so that filters keep them."""
    return parse_text(read_text(path, options.encoding, on_stall), source_name(path), options)


def parse_text(text: Iterable[str], source: str, options: ReadOptions) -> Iterator[Sentence]:
    """The sentences of one file's decoded text, which may come in pieces of any size."""
    for passage in filter(None, cut_passages(text, source, options.format, options.columns)):
        yield from parse_passage(passage)


def read_passages(path: str, options: ReadOptions) -> Iterator[Passage | None]:
    """A file unparsed, with None wherever its producer stalls."""
    text = text_and_stalls(path, options.encoding)
    return cut_passages(text, source_name(path), options.format, options.columns)


def parse_passage(passage: Passage) -> Iterator[Sentence]:
    if passage.layout.format == "wordtag":
        return _read_word_tag_lines(passage)
    return (_parse(text, layout, passage.source, line) for text, line, layout in passage.blocks())


def _parse(text: str, layout: Layout, source: str, number: int) -> Sentence:
    block, count = text.split("\n"), 0
    while count < len(block) and is_comment(block[count], layout):
        count += 1
    lines, number = block[count:], number + count
    separator, width = layout.separator, len(layout.columns)
    rows = [line.split(separator) for line in lines]
    regular = set(map(len, rows)) <= {width} and all(map(all, rows))
    start = sum(map(len, block[:count])) + count if count else 0
    if separator == " ":
        has_tabs = text.find("\t", start) >= 0
        irregular = not regular or has_tabs
    else:
        has_tabs = False
        irregular = not regular or text.find(" ", start) >= 0
        if layout.format == "columns" and '"' in text:
            irregular = irregular or QUOTED_QUOTE in text or '"\t"' in text
    if irregular:
        rows = [_tidy_row(line, layout, source, number + i) for i, line in enumerate(lines)]
    sentence = Sentence(layout, block[:count], rows, source, number)
    if irregular and separator == " " and not has_tabs:
        sentence.spacing = lines
    if layout.columns[0] == "ID":
        _check_ids(sentence)
    elif "ID" in layout.columns and layout.is_conllu:
        _refuse_ranges(sentence)
    return sentence


def _tidy_row(line: str, layout: Layout, source: str, number: int) -> Row:
    """The slow path: white space that an editor left, or else the reason that a line is wrong."""
    row, width = split_cells(line, layout.separator), len(layout.columns)
    if layout.format == "columns" and layout.separator == "\t":
        row = unquoted(row)
    if layout.separator == "\t" and len(row) < width <= line.count("\t") + 1:
        row += [""] * (width - len(row))
    if len(row) == width:
        if not row[layout.columns.index("FORM")].strip(" "):
            raise UserError("the FORM column is empty", source, number)
        if layout.separator == "\t" and " " in line:
            row = [cell.strip(" ") for cell in row]
            if "MISC" in layout.columns:
                misc = layout.columns.index("MISC")
                row[misc] = tidy_misc(row[misc])
        return row
    message = f"expected {width} columns, found {len(row)}"
    if METADATA.match(line) or MARKER.match(line):
        message = "a comment inside a sentence; put a blank line before it"
    elif number == 1 and "\t" not in line.strip() and layout.separator == "\t":
        message += f"; part columns with tabs or, if this is a title, {TITLE_REMEDY}"
    elif layout.format == "propositions" and len(row) > 1:
        message += "; propositions have 10, and one more for each `Y` in the sentence's ninth"
    elif len(row) == 1 and " " in line:
        message += f"; part columns with tabs, or {RAW_TEXT_REMEDY}"
    elif layout.separator == " " and len(row) > width + 2:
        message += f"; {RAW_TEXT_REMEDY}"
    elif layout.format == "columns" and layout.separator == " " and len(row) > width:
        message += "; part columns with tabs where a word holds a space"
    raise UserError(message, source, number)


def _check_ids(sentence: Sentence) -> None:
    count = len(sentence.words)
    if list(map(FIRST_CELL, sentence.words)) != WORD_IDS[:count]:
        for position, word in enumerate(sentence.words):
            if word[0] != str(position + 1):
                hint = "; put a blank line between sentences" if word[0] == "1" else ""
                message = f"expected the ID {position + 1}, found {excerpt(word[0])}{hint}"
                raise sentence.error(message, position)
    if len(sentence.rows) == count:
        return
    covered = 0
    for name in filterfalse(str.isdigit, ids := list(map(FIRST_CELL, sentence.rows))):
        first, is_range, last = name.partition("-")
        valid = len(name) < 16 and ROW_ID.fullmatch(name) and not name.endswith(".0")
        if not valid or (is_range and not covered < int(first) <= int(last) <= count):
            message = f"{excerpt(name)} is not the ID of a word, a range of words or an empty node"
            # A range may be faulty only in coming twice.
            offset = len(ids) - 1 - ids[::-1].index(name)
            raise UserError(message, sentence.source, sentence.line + offset)
        if is_range:
            covered = int(last)


def _refuse_ranges(sentence: Sentence) -> None:
    for position, name in enumerate(sentence.values("ID")):
        if not name.isdigit() and ROW_ID.fullmatch(name):
            message = f"{excerpt(name)} is a range or an empty node; make ID the first column"
            raise sentence.error(message, position)


def _read_word_tag_lines(passage: Passage) -> Iterator[Sentence]:
    source = passage.source
    for number, line in passage.lines():
        line = SPACE_AFTER_TAG.sub(r"\1 ", line) if "\xa0" in line else line
        rows = [item.rsplit("_", 1) for item in split_cells(line, " ")]
        for row in rows:
            if len(row) < 2 or not all(row):
                raise UserError(
                    f"expected word_TAG, found {excerpt('_'.join(row))}", source, number
                )
        if rows:
            yield Sentence(WORDTAG, [], rows, source, number)

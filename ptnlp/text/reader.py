"""Annotated files of every format as a stream of sentences."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import NamedTuple

from ptnlp.text.detection import (
    MARKER,
    METADATA,
    ROW_ID,
    are_word_tag_lines,
    could_be_row,
    detect_layout,
    is_comment,
    sentence_layout,
    split_cells,
)
from ptnlp.text.errors import UserError, excerpt
from ptnlp.text.layout import FIXED_LAYOUTS, HEADER, WORDTAG, Layout
from ptnlp.text.prose import RAW_TEXT_REMEDY
from ptnlp.text.sentence import Row, Sentence
from ptnlp.text.source import STDIN, OnStall, read_text, source_name, whole_lines

LONGEST_LINE = 4_000_000
LONGEST_SENTENCE = 200_000
SAMPLE_LINES = 500
WORD_IDS = [str(number) for number in range(1, 1001)]


class ReadOptions(NamedTuple):
    """What the user said about the input; whatever is None is recognised from the content."""

    encoding: str = "utf-8"
    format: str | None = None
    columns: tuple[str, ...] | None = None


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
    rest = whole_lines(text, source, LONGEST_LINE, RAW_TEXT_REMEDY)
    sample = _take_sample(rest)
    layout = _choose_layout(sample[:SAMPLE_LINES], options, source)
    chunks = chain([sample], rest)
    if layout.format == "wordtag":
        yield from _read_word_tag_lines(chain.from_iterable(chunks), source)
        return
    for number, block in _blocks(chunks, source):
        if block[0].startswith(HEADER):
            layout = _header_layout(block.pop(0), source, number)
            number += 1
        if block:
            layout = sentence_layout(block, layout, is_guessed=not options.format)
            yield _parse(block, layout, source, number)


def _take_sample(chunks: Iterator[list[str]]) -> list[str]:
    """Read no further than the first whole sentence, since the producer may be slow."""
    sample: list[str] = []
    for lines in chunks:
        sample += lines
        first = next((i for i, line in enumerate(sample) if could_be_row(line)), len(sample))
        rest = sample[first:]
        if len(sample) >= SAMPLE_LINES or any(not line.strip() for line in rest):
            break
        if rest and " " in rest[0].strip() and are_word_tag_lines(rest):
            break  # A word_TAG line is a whole sentence.
    return sample


def _choose_layout(sample: list[str], options: ReadOptions, source: str) -> Layout:
    if options.format in FIXED_LAYOUTS and not options.columns:
        return FIXED_LAYOUTS[options.format]
    for number, line in enumerate(sample, 1):
        if line.startswith(HEADER):
            return _header_layout(line, source, number)
        if line.strip():
            break
    layout = detect_layout(sample, source, as_columns=bool(options.format or options.columns))
    return layout._replace(format="columns", columns=options.columns) if options.columns else layout


def _header_layout(header: str, source: str, number: int) -> Layout:
    columns = tuple(header.removeprefix(HEADER).split())
    if "FORM" not in columns:
        raise UserError("global.columns names no FORM column", source, number)
    return Layout("plus", columns)


def _blocks(chunks: Iterable[list[str]], source: str) -> Iterator[tuple[int, list[str]]]:
    """Runs of lines between blank ones, each with the number of its first line."""
    block: list[str] = []
    first = 1
    for lines in chunks:
        if any(map(str.isspace, lines)):
            lines = [line if line.strip(" \t") else "" for line in lines]
        start = 0
        for _ in range(lines.count("")):
            end = lines.index("", start)
            block += lines[start:end]
            number, first, start = first, first + len(block) + 1, end + 1
            if block:
                yield number, block
                block = []
        block += lines[start:]
        if len(block) > LONGEST_SENTENCE:
            message = f"a sentence of over {LONGEST_SENTENCE:,} lines; end each with a blank line"
            raise UserError(message, source, first)
    if block:
        yield first, block


def _parse(block: list[str], layout: Layout, source: str, number: int) -> Sentence:
    count = 0
    while count < len(block) and is_comment(block[count], layout):
        count += 1
    lines, number = block[count:], number + count
    separator, width = layout.separator, len(layout.columns)
    rows = [line.split(separator) for line in lines]
    regular = set(map(len, rows)) <= {width} and all(map(all, rows))
    text = "\n".join(lines) + "\n"
    irregular = not regular or " \n" in text or (separator == " " and "\t" in text)
    if irregular:
        rows = [_tidy_row(line, layout, source, number + i) for i, line in enumerate(lines)]
    sentence = Sentence(layout, block[:count], rows, source, number)
    if irregular and separator == " " and "\t" not in text:
        sentence.spacing = lines
    if layout.columns[0] == "ID":
        _check_ids(sentence)
    return sentence


def _tidy_row(line: str, layout: Layout, source: str, number: int) -> Row:
    """The slow path: white space that an editor left, or else the reason that a line is wrong."""
    row, width = split_cells(line, layout.separator), len(layout.columns)
    if layout.separator == "\t" and len(row) < width <= line.count("\t") + 1:
        row += [""] * (width - len(row))
    if len(row) == width:
        if not row[layout.columns.index("FORM")].strip(" "):
            raise UserError("the FORM column is empty", source, number)
        return row
    message = f"expected {width} columns, found {len(row)}"
    if METADATA.match(line) or MARKER.match(line):
        message = "a comment inside a sentence; put a blank line before it"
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
    if [word[0] for word in sentence.words] != WORD_IDS[:count]:
        for position, word in enumerate(sentence.words):
            if word[0] != str(position + 1):
                hint = "; put a blank line between sentences" if word[0] == "1" else ""
                message = f"expected the ID {position + 1}, found {excerpt(word[0])}{hint}"
                raise sentence.error(message, position)
    if len(sentence.rows) == count:
        return
    covered = 0
    for offset, row in enumerate(sentence.rows):
        if row[0].isdigit():
            continue
        first, is_range, last = row[0].partition("-")
        valid = len(row[0]) < 16 and ROW_ID.fullmatch(row[0])
        if not valid or (is_range and not covered < int(first) <= int(last) <= count):
            message = (
                f"{excerpt(row[0])} is not the ID of a word, a range of words or an empty node"
            )
            raise UserError(message, sentence.source, sentence.line + offset)
        if is_range:
            covered = int(last)


def _read_word_tag_lines(lines: Iterable[str], source: str) -> Iterator[Sentence]:
    for number, line in enumerate(lines, 1):
        rows = [item.rsplit("_", 1) for item in split_cells(line, " ")]
        for row in rows:
            if len(row) < 2 or not all(row):
                raise UserError(
                    f"expected word_TAG, found {excerpt('_'.join(row))}", source, number
                )
        if rows:
            yield Sentence(WORDTAG, [], rows, source, number)

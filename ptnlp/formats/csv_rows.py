"""CSV and TSV as spreadsheets save them: a header, and then a record in each row."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice

from ptnlp.corpus.normalisation import composed
from ptnlp.files.errors import UserError, excerpt
from ptnlp.files.streams import source_name, text_and_stalls

LONGEST_CELL = 20_000_000
# How far down a header is sought, in order to say that a title stands above it.
_TITLE_LINES = 20
_SEPARATORS = "\t;,|"
# With one column there is no separator, so a comma in the text needs no quotes.
_NO_SEPARATOR = "\x1f"
_STATED_SEPARATOR = re.compile(r'"?sep=([^"\r\n])"?[;,\t]*\s*', re.IGNORECASE)

# A line with its number and its end. An empty one marks a stall.
Line = tuple[int, str]


def read_rows(
    path: str, encoding: str, required: Sequence[str], optional: Sequence[str]
) -> Iterator[tuple[int, dict[str, str]] | None]:
    """Each row's line and its cells in the wanted columns, with None wherever the input stalls.

    The first of `required` is the column of text, by which the header is recognised.
    """
    source = source_name(path)
    csv.field_size_limit(LONGEST_CELL)
    lines = _lines(text_and_stalls(path, encoding), source)
    stated = ""
    for number, line in lines:
        if not line:
            yield None
        elif match := _STATED_SEPARATOR.fullmatch(line):
            stated = match[1]
        elif line.strip(f'{_SEPARATORS}" \r\n'):
            lines = chain([(number, line)], lines)
            break
    else:
        return
    separator = stated or _separator(line, required[0])
    rows = _rows(lines, separator, f"{separator} " in line, source)
    _, header = next(filter(None, rows))
    names = list(map(_name, header))
    if _name(required[0]) not in names:
        _refuse_title(lines, required[0], source, number)
    wanted = [*required, *(key for key in optional if _name(key) in names)]
    places = {key: _place(key, header, source, number) for key in wanted}
    # A spreadsheet may or may not pad a row to the unnamed columns at its end.
    n_named = max(place for place, name in enumerate(names, 1) if name)
    for row in rows:
        if row is None:
            yield None
            continue
        number, cells = row
        if not "".join(cells).strip() or (cells[1:] == header[1:] and _name(cells[0]) == names[0]):
            continue
        if not n_named <= len(cells) <= len(header):
            message = f"expected {n_named} columns as in the header, found {len(cells)}"
            remedy = f"a cell that holds {separator!r} or a line break needs quotes around it"
            raise UserError(f"{message}; {remedy}", source, number)
        yield number, {key: cells[place] for key, place in places.items()}


def _lines(chunks: Iterable[str], source: str) -> Iterator[Line]:
    """Line ends stay as they are, since offsets count the characters of a cell."""
    unfinished: list[str] = []
    number = length = 0
    for chunk in chunks:
        # A CR at the very end may be half of a line end.
        if end := max(chunk.rfind("\n"), chunk.rstrip("\r").rfind("\r")) + 1:
            lines = io.StringIO("".join([*unfinished, chunk[:end]]), newline="").readlines()
            yield from enumerate(lines, number + 1)
            number, unfinished, length = number + len(lines), [], 0
        elif not chunk:
            yield number, ""
        unfinished.append(chunk[end:])
        length += len(chunk) - end
        if length > LONGEST_CELL:
            raise UserError(f"a line of over {LONGEST_CELL:,} characters", source, number + 1)
    yield from enumerate(io.StringIO("".join(unfinished), newline=""), number + 1)


def _rows(
    lines: Iterable[Line], separator: str, is_spaced: bool, source: str
) -> Iterator[tuple[int, list[str]] | None]:
    # The lines that the reader has taken for the current row.
    taken: list[Line] = []

    def take(line: Line) -> str:
        if not line[1]:
            raise _PauseError
        taken.append(line)
        return line[1]

    lines, again = iter(lines), list[Line]()
    while True:
        feed = map(take, chain(again, lines))
        reader = csv.reader(feed, delimiter=separator, skipinitialspace=is_spaced, strict=True)
        try:
            for cells in reader:
                yield taken[0][0], cells
                taken.clear()
            return
        except _PauseError:
            # The reader forgets a row that it has begun.
            again = taken.copy()
            yield None
        except csv.Error as error:
            if separator != "\t" or len(taken) > 1:
                size = f"a cell of over {LONGEST_CELL:,} characters, or " * ("limit" in str(error))
                message = f"{size}a quote is not closed where its cell ends"
                remedy = 'inside a quoted cell, a quote is written ""'
                raise UserError(f"{message}; {remedy}", source, taken[0][0]) from None
            # Programs write TSV without any quoting, so this quote is part of the text.
            again = []
            yield taken[0][0], taken[0][1].rstrip("\r\n").split("\t")
        taken.clear()


class _PauseError(Exception):
    """The input has stalled, perhaps in the middle of a row."""


def _name(cell: str) -> str:
    """A column's name, however it was typed."""
    return " ".join(composed(cell).lstrip("\ufeff").strip('"').casefold().split())


def _separator(header: str, key: str) -> str:
    """The separator that makes `key` a column, or else the commonest."""
    unquoted = re.sub(r'"[^"]*"', "", header)
    used = [x for x in sorted(_SEPARATORS, key=unquoted.count, reverse=True) if x in unquoted]
    if _name(header.strip()) == _name(key) or not used:
        return _NO_SEPARATOR
    return next((x for x in used if _has_column(header, x, key)), used[0])


def _has_column(line: str, separator: str, key: str) -> bool:
    return _name(key) in (_name(cell.strip()) for cell in line.split(separator))


def _refuse_title(lines: Iterable[Line], key: str, source: str, first: int) -> None:
    for number, line in islice(lines, _TITLE_LINES):
        if any(_has_column(line, separator, key) for separator in _SEPARATORS):
            message = f"a title or note stands above the header, which is on line {number}"
            raise UserError(f"{message}; delete the lines above that", source, first)


def _place(key: str, header: list[str], source: str, line: int) -> int:
    places = [place for place, cell in enumerate(header) if cell == key] or [
        place for place, cell in enumerate(header) if _name(cell) == _name(key)
    ]
    if len(places) > 1:
        raise UserError(f"{len(places)} columns are named {excerpt(key)}; rename one", source, line)
    if not places:
        names = ", ".join(map(excerpt, list(filter(None, header))[:10]))
        remedy = "the first row has to name the columns; see --text-key, --id-key and --keep"
        raise UserError(f"no column {excerpt(key)} (it has {names}); {remedy}", source, line)
    return places[0]

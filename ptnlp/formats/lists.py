"""A list with an entry on each line, as typed or as a spreadsheet saves it."""

import re
from collections.abc import Iterator
from itertools import chain
from typing import NamedTuple

from ptnlp.files.errors import UserError
from ptnlp.files.other_formats import markup_format
from ptnlp.files.streams import read_text, source_name, whole_lines

LONGEST_LINE = 10_000
_QUOTED = r'"((?:[^"]|"")*+)"'
# A comma that separates columns, unlike those of `Lopes, Ana` and `1,5`.
_COLUMN_COMMA = re.compile(r"(?<= ),|(?:(?<!\d),|,(?!\d))(?! +[^\s,])")
_CELL = {cut: re.compile(rf"(?: *+{_QUOTED} *+|(.*?))(?:({cut})|\Z)") for cut in "\t;,"}
# A comment, the separator as Excel states it, or the fence of a list copied from Markdown.
_NO_ENTRY = re.compile(r"# .*|sep=.|```\w*")


class ListRow(NamedTuple):
    line: int
    # Unquoted and stripped, without the empty cells at the end.
    cells: list[str]
    # The line as written.
    text: str


def read_list(path: str) -> Iterator[ListRow]:
    """The rows that are not empty. A line that starts with `# ` is a comment."""
    source = source_name(path)
    chunks = whole_lines(read_text(path), source, LONGEST_LINE, "give one entry on each line")
    for number, text in enumerate(chain.from_iterable(chunks), 1):
        if number == 1 and (other := markup_format(text)):
            raise other.error(source)
        if _NO_ENTRY.fullmatch(text):
            continue
        cells = split_row(text)
        if text.count('"') % 2 and any(cell.startswith('"') for cell in cells):
            raise UserError("a quote is not closed; keep each entry on one line", source, number)
        if cells:
            yield ListRow(number, cells, text)


def split_row(line: str, separator: str | None = None) -> list[str]:
    """The cells of a `ListRow`. Without a separator, the line alone shows which it has."""
    cells = _cells(line, separator or _separator(line))
    while cells and not cells[-1]:
        cells.pop()
    return cells


def _separator(line: str) -> str:
    unquoted = re.sub(_QUOTED, '""', line) if '"' in line else line
    if "\t" not in unquoted and (";" in unquoted or _COLUMN_COMMA.search(unquoted)):
        return ";" if ";" in unquoted else ","
    return "\t"


def _cells(line: str, cut: str) -> list[str]:
    if '"' not in line:
        return list(map(str.strip, line.split(cut)))
    cells = []
    for match in _CELL[cut].finditer(line):
        quoted, bare, separator = match.groups()
        cells.append((bare if quoted is None else quoted.replace('""', '"')).strip())
        if not separator:
            break
    return cells

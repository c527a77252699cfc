"""Reading the text format of word2vec, fastText and GloVe, a block of lines at a time."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress

import numpy as np
from numpy.typing import NDArray

from ptnlp.corpus.normalisation import composed
from ptnlp.files.errors import UserError
from ptnlp.files.other_formats import markup_format
from ptnlp.files.streams import read_text, whole_lines

LONGEST_LINE = 1_000_000
REMEDY = "give vectors as text, each line a word and its numbers"
# Archives of vectors also hold a README, or the same model in binary.
_TEXT_MEMBER = re.compile(r"(?i)(?!.*(?:readme|licen[cs]e)).*\.(?:vec|txt)$")
_HEADER = re.compile(r" *([0-9]{1,18}) +([0-9]{1,18}) *")

Table = NDArray[np.float32]
Block = tuple[list[str], Table]
Note = Callable[[str], object] | None


def read_blocks(path: str, limit: int | None = None, note: Note = None) -> Iterator[Block]:
    """Words in NFC with their vectors: all of them, or the first `limit`."""
    n_read = n_promised = width = 0
    for lines, is_ended in _numbered_lines(path):
        if lines and not width:
            if other := markup_format(lines[0][1]):
                raise UserError(f"this is {other.name}; {REMEDY}", path)
            # The header of word2vec and fastText, which GloVe lacks.
            if header := _HEADER.fullmatch(lines[0][1]):
                n_promised, width, lines = int(header[1]), int(header[2]), lines[1:]
            else:
                width = len(_cells(lines[0][1])) - 1
        lines = lines[: limit and limit - n_read]
        # A file cut within a line may have lost the last digits of a number.
        if lines and (is_ended or n_read + 1 >= n_promised):
            yield _parse_at_once(lines, width) or _parse_each(lines, width, path)
            n_read += len(lines)
        if n_read == limit:
            return
    if not n_read:
        raise UserError(f"holds 0 vectors; {REMEDY}", path)
    if n_read < n_promised and note:
        note(
            f"{path}: is cut short, so only its first {n_read:,} of {n_promised:,} vectors are read"
        )


def _numbered_lines(path: str) -> Iterator[tuple[list[tuple[int, str]], bool]]:
    """Runs of lines that are not blank, and whether a line break ends the run."""
    is_ended, count = True, 0

    def chunks() -> Iterator[str]:
        nonlocal is_ended
        chunk = ""
        for chunk in read_text(path, is_wanted=_TEXT_MEMBER.match):
            yield chunk.replace("\t", " ")
        is_ended = chunk.endswith(("\n", "\r"))

    for lines in whole_lines(chunks(), path, LONGEST_LINE, REMEDY):
        yield [pair for pair in enumerate(lines, count + 1) if pair[1].strip()], is_ended
        count += len(lines)


def _parse_at_once(lines: list[tuple[int, str]], width: int) -> Block | None:
    """The fast path. None unless every line is one word and its numbers."""
    words, _, numbers = zip(*(line.partition(" ") for _, line in lines), strict=True)
    if all(words) and all(map(str.strip, numbers)):
        with suppress(ValueError):
            table = np.loadtxt(numbers, np.float32, comments=None, ndmin=2)
            if table.shape == (len(words), width) and np.isfinite(table).all():
                return list(map(composed, words)), table
    return None


def _parse_each(lines: list[tuple[int, str]], width: int, path: str) -> Block:
    words, rows = [], []
    for number, line in lines:
        cells = _cells(line)
        row = _numbers(cells[-width:])
        # A few of GloVe's words hold a space.
        if (
            row is None
            or not 0 < width < len(cells)
            or _numbers(cells[1:-width] or ["x"]) is not None
        ):
            raise UserError(f"expected a word and {width or 'its'} numbers; {REMEDY}", path, number)
        words.append(composed(" ".join(cells[:-width])))
        rows.append(row)
    return words, np.stack(rows)


def _cells(line: str) -> list[str]:
    return [cell for cell in line.split(" ") if cell]


def _numbers(cells: list[str]) -> Table | None:
    try:
        with np.errstate(over="ignore"):
            row = np.array(cells, np.float32)
    except ValueError:
        return None
    return row if np.isfinite(row).all() else None

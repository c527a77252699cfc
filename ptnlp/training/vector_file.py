"""Word vectors from the text files of word2vec, fastText and GloVe."""

from itertools import chain
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from ptnlp.arrays.model_file import SUFFIX, bundled_names, load_part, locate
from ptnlp.arrays.vectors import Vectors
from ptnlp.text.errors import UserError
from ptnlp.text.source import read_text, whole_lines

LONGEST_LINE = 1_000_000
REMEDY = "give vectors as text, each line a word and its numbers"


def load_vectors(name: str) -> Vectors:
    """From a text file, or those of a model."""
    if name not in bundled_names() and not name.endswith(SUFFIX):
        return _read_text_vectors(name)
    for part in load_part(locate(name)).with_needs():
        if part.header["kind"] == "vectors":
            return Vectors(part)
    raise UserError("holds no word vectors", name)


def _read_text_vectors(path: str) -> Vectors:
    words, rows = [], []
    n_promised = width = 0
    lines = chain.from_iterable(whole_lines(read_text(path), path, LONGEST_LINE, REMEDY))
    for number, line in enumerate(lines, 1):
        cells = [cell for cell in line.replace("\t", " ").split(" ") if cell]
        if not cells:
            continue
        if not width and len(cells) == 2 and all(map(str.isdecimal, cells)):
            # The header of word2vec and fastText, which GloVe lacks.
            n_promised, width = map(int, cells)
            continue
        width = width or len(cells) - 1
        row = _numbers(cells[-width:])
        # A few of GloVe's words hold a space.
        if (
            row is None
            or not 0 < width < len(cells)
            or _numbers(cells[1:-width] or ["x"]) is not None
        ):
            raise UserError(f"expected a word and {width or 'its'} numbers; {REMEDY}", path, number)
        words.append(" ".join(cells[:-width]))
        rows.append(row)
    if len(words) < max(n_promised, 1):
        raise UserError(
            f"holds {len(words):,} vectors of {n_promised:,}; it may be cut short", path
        )
    card = {"description": "word vectors", "data": Path(path).name}
    return Vectors.build(words, np.arange(len(words)), np.stack(rows), card)


def _numbers(cells: list[str]) -> NDArray[np.float32] | None:
    try:
        row = np.array(cells, np.float32)
    except ValueError:
        return None
    return row if np.isfinite(row).all() else None

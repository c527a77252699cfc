"""Word vectors in the text files of word2vec, fastText and GloVe."""

import re
from collections.abc import Sequence
from importlib import import_module
from itertools import chain
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from ptnlp.arrays.model_file import SUFFIX, bundled_names, load_part, locate
from ptnlp.arrays.vectors import Vectors
from ptnlp.text.atomic import write_atomically
from ptnlp.text.errors import UserError
from ptnlp.text.source import COMPRESSORS, read_text, whole_lines

LONGEST_LINE = 1_000_000
REMEDY = "give vectors as text, each line a word and its numbers"


def load_vectors(*names: str) -> Vectors:
    """From a model, or from text files, which may be of aligned languages."""
    models = [name for name in names if name in bundled_names() or name.endswith(SUFFIX)]
    if not models:
        return _in_one_table(names)
    if len(names) > 1:
        raise UserError("a model's vectors cannot be joined to others; give text files", models[0])
    for part in load_part(locate(models[0])).with_needs():
        if part.header["kind"] == "vectors":
            return Vectors(part)
    raise UserError("holds no word vectors", models[0])


def _in_one_table(paths: Sequence[str]) -> Vectors:
    """A word that several files have takes its vector from the one where it is commonest."""
    lists, tables = zip(*map(read_text_vectors, paths), strict=True)
    for path, table in zip(paths, tables, strict=True):
        if table.shape[1] != tables[0].shape[1]:
            raise UserError(
                f"has {table.shape[1]} numbers a word, but {paths[0]} has {tables[0].shape[1]}",
                path,
            )
    words = list(chain.from_iterable(lists))
    order = np.argsort(np.concatenate([np.arange(len(own)) for own in lists]), kind="stable")
    card = {"description": "word vectors", "data": ", ".join(Path(path).name for path in paths)}
    return Vectors.build([words[i] for i in order], order, np.concatenate(tables), card)


def read_text_vectors(path: str) -> tuple[list[str], NDArray[np.float32]]:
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
    return words, np.stack(rows)


def write_text_vectors(path: Path, words: Sequence[str], table: NDArray[np.float32]) -> None:
    compressor = COMPRESSORS.get(path.suffix)
    row = " %.5f" * table.shape[1]
    lines = (
        f"{word}{row % tuple(vector)}\n" for word, vector in zip(words, table.tolist(), strict=True)
    )
    data = f"{len(words)} {table.shape[1]}\n{''.join(lines)}".encode()
    write_atomically(path, import_module(compressor).compress(data) if compressor else data)


def holds_text_vectors(path: Path) -> bool:
    try:
        return bool(re.match(r"[0-9]+ [0-9]+\r?\n\S+ -?[0-9]+\.", next(read_text(str(path)), "")))
    except UserError:
        return False


def _numbers(cells: list[str]) -> NDArray[np.float32] | None:
    try:
        row = np.array(cells, np.float32)
    except ValueError:
        return None
    return row if np.isfinite(row).all() else None

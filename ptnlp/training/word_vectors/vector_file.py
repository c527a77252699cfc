"""Word vectors in the text files of word2vec, fastText and GloVe."""

import re
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from ptnlp.features.vectors import Vectors, hash_words, quantise
from ptnlp.files.atomic import write_atomically
from ptnlp.files.errors import UserError
from ptnlp.files.model_file import SUFFIX, bundled_names, load_part, locate
from ptnlp.files.streams import COMPRESSORS, read_text
from ptnlp.training.word_vectors.vector_text import Block, Note, read_blocks


def load_vectors(*names: str, limit: int | None = None, note: Note = None) -> Vectors:
    """The vectors of a model, or of text files, such as aligned ones of several languages.

    `limit` is how many are read from the top of each file.
    """
    models = [name for name in names if name in bundled_names() or name.endswith(SUFFIX)]
    if not models:
        return _merge_files(names, limit, note)
    if limit:
        raise UserError("a model's vectors are taken whole; drop --max-vectors", models[0])
    if len(names) > 1:
        raise UserError("a model's vectors cannot be joined to others; give text files", models[0])
    for part in load_part(locate(models[0])).with_needs():
        if part.header["kind"] == "vectors":
            return Vectors(part)
    raise UserError("holds no word vectors", models[0])


def _merge_files(paths: Sequence[str], limit: int | None, note: Note) -> Vectors:
    """A word that several files have takes its vector from the one where it is commonest."""
    # These grow in place, where joining arrays at the end would take twice the memory.
    hashes, numbers, scales = bytearray(), bytearray(), bytearray()
    width, counts = 0, []
    for path in paths:
        counts.append(0)
        for words, block in read_blocks(path, limit, note):
            width = width or block.shape[1]
            if block.shape[1] != width:
                message = f"has {block.shape[1]} numbers a word, but {paths[0]} has {width}"
                raise UserError(message, path)
            quantised, block_scales = quantise(block)
            hashes += hash_words(words).tobytes()
            numbers += quantised.tobytes()
            scales += block_scales.tobytes()
            counts[-1] += len(words)
    order = np.argsort(np.concatenate([np.arange(count) for count in counts]), kind="stable")
    return Vectors.from_quantised(
        np.frombuffer(hashes, "<u8")[order],
        order,
        np.frombuffer(numbers, np.int8).reshape(-1, width),
        np.frombuffer(scales, np.float32),
        {"description": "word vectors", "data": ", ".join(Path(path).name for path in paths)},
    )


def read_text_vectors(path: str, limit: int | None = None, note: Note = None) -> Block:
    words, numbers = [], bytearray()
    for block_words, block in read_blocks(path, limit, note):
        words += block_words
        numbers += block.tobytes()
    return words, np.frombuffer(numbers, np.float32).reshape(len(words), -1)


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

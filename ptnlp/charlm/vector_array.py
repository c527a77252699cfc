"""Contextual vectors for NumPy: a `.npy` file written row by row, and an index of its rows."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import BinaryIO, NamedTuple

import numpy as np
from numpy.lib.format import write_array_header_1_0
from numpy.typing import NDArray

from ptnlp.charlm.embedder import CharLm
from ptnlp.charlm.vector_column import embed_words
from ptnlp.corpus.sentence import Sentence
from ptnlp.corpus.vmwe_codes import source_id
from ptnlp.files.escaping import as_cell


class Rows(NamedTuple):
    sent_id: str
    forms: list[str]
    vectors: NDArray[np.float32]


def embed_rows(lm: CharLm, sentences: Sequence[Sentence], view: str) -> list[Rows]:
    return [
        Rows(sentence.comment("sent_id") or source_id(sentence) or "_", sentence.forms(), vectors)
        for sentence, vectors in zip(sentences, embed_words(lm, sentences, view), strict=True)
    ]


class ArrayWriter:
    def __init__(self, array: BinaryIO, width: int) -> None:
        self._array, self._width = array, width
        self._n_rows = self._n_sentences = 0
        self.finish()

    def start_index(self, index: BinaryIO) -> Callable[[Iterable[Rows]], None]:
        """Gives the function that adds sentences to both the array and the index."""
        index.write(b"row\tsentence\tsent_id\tword\tform\n")
        return partial(self._write, index)

    def _write(self, index: BinaryIO, sentences: Iterable[Rows]) -> None:
        for name, forms, vectors in sentences:
            self._n_sentences += bool(forms)
            place = f"{self._n_sentences}\t{as_cell(name)}"
            lines = [
                f"{self._n_rows + position}\t{place}\t{position + 1}\t{form}\n"
                for position, form in enumerate(map(as_cell, forms))
            ]
            index.write("".join(lines).encode())
            self._array.write(vectors.astype("<f4", copy=False).tobytes())
            self._n_rows += len(vectors)

    def finish(self) -> None:
        """NumPy pads the header so that the number of rows can grow in place."""
        header = {"descr": "<f4", "fortran_order": False, "shape": (self._n_rows, self._width)}
        self._array.seek(0)
        write_array_header_1_0(self._array, header)

"""Contextual vectors for NumPy: a `.npy` file written row by row, and an index of its rows."""

from typing import BinaryIO

import numpy as np
from numpy.lib.format import write_array_header_1_0
from numpy.typing import NDArray

from ptnlp.text.sentence import Sentence


class ArrayWriter:
    def __init__(self, array: BinaryIO, index: BinaryIO, width: int) -> None:
        self._array, self._index, self._width = array, index, width
        self._n_rows = self._n_sentences = 0
        self.finish()
        index.write(b"row\tsentence\tsent_id\tword\tform\n")

    def write(self, sentence: Sentence, vectors: NDArray[np.float32]) -> None:
        self._n_sentences += bool(sentence.words)
        name = " ".join((sentence.comment("sent_id") or "_").split())
        lines = [
            f"{self._n_rows + position}\t{self._n_sentences}\t{name}\t{position + 1}\t{form}\n"
            for position, form in enumerate(sentence.forms())
        ]
        self._index.write("".join(lines).encode())
        self._array.write(vectors.astype("<f4", copy=False).tobytes())
        self._n_rows += len(vectors)

    def finish(self) -> None:
        """NumPy pads the header so that the number of rows can grow in place."""
        header = {"descr": "<f4", "fortran_order": False, "shape": (self._n_rows, self._width)}
        self._array.seek(0)
        write_array_header_1_0(self._array, header)

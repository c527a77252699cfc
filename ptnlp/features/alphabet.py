"""Characters as the rows of an embedding table."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from ptnlp.features.vocabulary import UNKNOWN, Vocabulary


class Alphabet(Vocabulary):
    def __init__(self, entries: Sequence[str]) -> None:
        super().__init__(entries)
        codes = list(map(ord, entries))
        # The last row stands for every code point beyond it.
        self._table = np.full(max(codes, default=0) + 2, UNKNOWN, np.int64)
        self._table[codes] = self.ids(entries)

    def of_codes(self, codes: NDArray[np.uint32]) -> NDArray[np.int64]:
        return self._table.take(codes, mode="clip")

    def of_text(self, text: str) -> NDArray[np.int64]:
        return self.of_codes(np.frombuffer(text.encode("utf-32-le"), "<u4"))

"""The words whose vectors lie nearest to a word's."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from ptnlp.corpus.normalisation import composed


class Neighbours:
    def __init__(self, words: Sequence[str], table: NDArray[np.float32]) -> None:
        self._words, self._table = words, table
        # Neither this nor a query copies the table, which may fill much of the memory.
        self._norms = np.maximum(np.sqrt(np.einsum("ij,ij->i", table, table)), 1e-20)

    def of(self, word: str, count: int) -> list[tuple[str, float]] | None:
        """With their cosines, nearest first. None for a word that has no vector."""
        word = composed(word)
        if (known := next((x for x in (word, word.lower()) if x in self._words), None)) is None:
            return None
        row = self._words.index(known)
        cosines = self._table @ (self._table[row] / self._norms[row]) / self._norms
        order = np.argsort(-cosines, kind="stable")
        return [(self._words[i], float(cosines[i])) for i in order[order != row][:count]]

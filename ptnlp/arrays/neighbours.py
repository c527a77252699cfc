"""The words whose vectors lie nearest to a word's."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from ptnlp.text.normalisation import composed


class Neighbours:
    def __init__(self, words: Sequence[str], table: NDArray[np.float32]) -> None:
        self._words = words
        self._rows = {word: row for row, word in reversed(list(enumerate(words)))}
        self._table = table / np.maximum(np.linalg.norm(table, axis=1, keepdims=True), 1e-20)

    def of(self, word: str, count: int) -> list[tuple[str, float]] | None:
        """With their cosines, nearest first. None for a word that has no vector."""
        word = composed(word)
        if (row := self._rows.get(word, self._rows.get(word.lower()))) is None:
            return None
        cosines = self._table @ self._table[row]
        order = np.argsort(-cosines, kind="stable")
        return [(self._words[i], float(cosines[i])) for i in order[order != row][:count]]

"""Computing once per word type whatever depends on the form alone."""

from collections.abc import Callable, Sequence
from itertools import repeat
from threading import Lock

import numpy as np
from numpy.typing import NDArray

CAPACITY = 36_000
# Bounds the keys too, should the "words" be enormous.
CAPACITY_IN_CHARACTERS = 4_000_000
FORMS_PER_CALL = 256


class TypeCache:
    """Starts afresh when full, which keeps memory flat. Safe to share between threads."""

    def __init__(self, embed: Callable[[Sequence[str]], NDArray[np.float32]]) -> None:
        self._embed = embed
        self._table = np.empty((0, 0), np.float32)
        self._rows: dict[str, int] = {}
        self._n_characters = 0
        self._lock = Lock()

    def vectors(self, forms: Sequence[str]) -> NDArray[np.float32]:
        """[n_forms, width]"""
        if len(forms) > CAPACITY:
            starts = range(0, len(forms), CAPACITY)
            return np.concatenate([self.vectors(forms[i : i + CAPACITY]) for i in starts])
        with self._lock:
            rows = np.fromiter(map(self._rows.get, forms, repeat(-1)), np.intp, len(forms))
            missing = np.flatnonzero(rows < 0).tolist()
            n_rows = len(self._rows) + len(missing)
            if n_rows > CAPACITY or self._n_characters > CAPACITY_IN_CHARACTERS:
                self._rows, self._n_characters, missing = {}, 0, list(range(len(forms)))
            unknown = [forms[index] for index in missing]
            new = list(dict.fromkeys(unknown))
            for start in range(0, len(new), FORMS_PER_CALL):
                self._add(new[start : start + FORMS_PER_CALL])
            rows[missing] = [self._rows[form] for form in unknown]
            return self._table[rows]

    def _add(self, forms: list[str]) -> None:
        start, end = len(self._rows), len(self._rows) + len(forms)
        vectors = self._embed(forms)
        if not self._table.size:
            self._table = np.empty((CAPACITY, vectors.shape[1]), np.float32)
        self._table[start:end] = vectors
        self._rows.update(zip(forms, range(start, end), strict=True))
        self._n_characters += sum(map(len, forms))

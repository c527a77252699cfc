"""Computing once per word type whatever depends on the form alone."""

from collections.abc import Callable, Sequence
from itertools import islice, repeat
from threading import Lock

import numpy as np
from numpy.typing import NDArray

CAPACITY = 48_000
# When it is full, the forms that came first stay, as the common ones are among them.
N_KEPT = 20_000
# Bounds the keys too, should the "words" be enormous.
CAPACITY_IN_CHARACTERS = 4_000_000
FORMS_PER_CALL = 256


class TypeCache:
    """Bounded, so that memory stays flat. Safe to share between threads."""

    def __init__(self, embed: Callable[[Sequence[str]], NDArray[np.float32]]) -> None:
        self._embed = embed
        self._table = np.empty((0, 0), np.float32)
        self._rows: dict[str, int] = {}
        self._n_characters = 0
        self._lock = Lock()

    def find(self, forms: Sequence[str]) -> tuple[NDArray[np.float32], NDArray[np.intp]]:
        """A table of vectors, and each form's row in it. A row never changes once it is given."""
        with self._lock:
            rows = np.fromiter(map(self._rows.get, forms, repeat(-1)), np.intp, len(forms))
            is_bloated = self._n_characters > CAPACITY_IN_CHARACTERS
            if is_bloated or len(self._rows) + np.count_nonzero(rows < 0) > len(self._table):
                self._start_table(0 if is_bloated else N_KEPT, len(forms))
                rows[rows >= len(self._rows)] = -1
            missing = np.flatnonzero(rows < 0).tolist()
            unknown = [forms[index] for index in missing]
            new = list(dict.fromkeys(unknown))
            for start in range(0, len(new), FORMS_PER_CALL):
                self._add(new[start : start + FORMS_PER_CALL])
            rows[missing] = [self._rows[form] for form in unknown]
            return self._table, rows

    def _start_table(self, n_kept: int, n_more: int) -> None:
        self._rows = dict(islice(self._rows.items(), n_kept))
        self._n_characters = sum(map(len, self._rows))
        kept = self._table[: len(self._rows)]
        self._table = np.empty((max(CAPACITY, len(kept) + n_more), kept.shape[1]), np.float32)
        self._table[: len(kept)] = kept

    def _add(self, forms: list[str]) -> None:
        start, end = len(self._rows), len(self._rows) + len(forms)
        vectors = self._embed(forms)
        if not self._table.size:
            # Only now is the width known.
            self._table = np.empty((len(self._table), vectors.shape[1]), np.float32)
        self._table[start:end] = vectors
        self._rows.update(zip(forms, range(start, end), strict=True))
        self._n_characters += sum(map(len, forms))

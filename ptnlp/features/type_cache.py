"""Computing once per word type whatever depends on the form alone."""

from collections.abc import Callable, Sequence
from itertools import count, repeat
from threading import Lock

import numpy as np
from numpy.typing import NDArray

# A book has about as many types, so a corpus takes no more memory than a book.
CAPACITY = 20_000
# Bounds the keys too, should the "words" be enormous.
LONGEST_KEPT = 100
FORMS_PER_CALL = 256

Floats = NDArray[np.float32]


class TypeCache:
    """Keeps the types that were used last. Safe to share between threads."""

    def __init__(self, embed: Callable[[Sequence[str]], Floats]) -> None:
        self._embed = embed
        self._table = np.empty((CAPACITY, 0), np.float32)
        self._rows: dict[str, int] = {}
        self._forms: dict[int, str] = {}
        self._last_use, self._clock = np.zeros(CAPACITY, np.int64), count(1)
        self._lock = Lock()

    def find(self, forms: Sequence[str]) -> tuple[Floats, NDArray[np.intp]]:
        """The vectors of the different forms, and each form's row among them."""
        types = list(dict.fromkeys(forms))
        with self._lock:
            rows = np.fromiter(map(self._rows.get, types, repeat(-1)), np.intp, len(types))
            vectors = self._table.take(rows, axis=0)
            self._last_use[rows[rows >= 0]] = next(self._clock)
        if len(missing := np.flatnonzero(rows < 0)):
            new = [types[index] for index in missing.tolist()]
            starts = range(0, len(new), FORMS_PER_CALL)
            fresh = np.concatenate([self._embed(new[x : x + FORMS_PER_CALL]) for x in starts])
            # Until something is kept, the table has no columns to fill.
            if len(new) == len(types):
                vectors = fresh
            else:
                vectors[missing] = fresh
            with self._lock:
                self._keep(new, fresh)
        places = dict(zip(types, count()))
        return vectors, np.fromiter(map(places.__getitem__, forms), np.intp, len(forms))

    def _keep(self, forms: list[str], vectors: Floats) -> None:
        if not self._table.size:
            # Only now is the width known.
            self._table = np.empty((CAPACITY, vectors.shape[1]), np.float32)
        # Another thread may have added some meanwhile.
        wanted = [i for i, x in enumerate(forms) if len(x) <= LONGEST_KEPT and x not in self._rows]
        del wanted[CAPACITY:]
        rows = self._free_rows(len(wanted))
        # In this order, a Ctrl-C in a notebook leaves no form with another's vector.
        for row in self._forms.keys() & rows.tolist():
            self._rows.pop(self._forms[row], None)
        self._table[rows], self._last_use[rows] = vectors[wanted], next(self._clock)
        kept = [forms[index] for index in wanted]
        self._forms.update(zip(rows.tolist(), kept, strict=True))
        self._rows.update(zip(kept, rows.tolist(), strict=True))

    def _free_rows(self, n_rows: int) -> NDArray[np.intp]:
        if (end := len(self._forms) + n_rows) <= CAPACITY:
            return np.arange(len(self._forms), end)
        return self._last_use.argpartition(n_rows - 1)[:n_rows]

"""Computing once per word type whatever depends on the form alone."""

from collections.abc import Callable, Sequence
from itertools import count

import numpy as np
from numpy.typing import NDArray

from ptnlp.files.cache import BoundedCache

# About 35 MB of vectors, which half a million words fill.
CAPACITY = 60_000
FORMS_PER_CALL = 256

Floats = NDArray[np.float32]


class TypeCache:
    """Safe to share between threads."""

    def __init__(self, embed: Callable[[Sequence[str]], Floats]) -> None:
        self._embed = embed
        self._vectors: BoundedCache[bytes] = BoundedCache(CAPACITY)

    def find(self, forms: Sequence[str]) -> tuple[Floats, NDArray[np.intp]]:
        """The vectors of the different forms, and each form's row among them."""
        rows = dict(zip(dict.fromkeys(forms), count()))
        vectors = [self._vectors.get(form) or self._vectors.recall(form) or b"" for form in rows]
        missing = [form for form, vector in zip(rows, vectors, strict=True) if not vector]
        for start in range(0, len(missing), FORMS_PER_CALL):
            new = missing[start : start + FORMS_PER_CALL]
            for form, vector in zip(new, self._embed(new), strict=True):
                vectors[rows[form]] = self._vectors.keep(form, vector.tobytes())
        table = np.frombuffer(b"".join(vectors), np.float32).reshape(len(rows), -1)
        return table, np.fromiter(map(rows.__getitem__, forms), np.intp, len(forms))

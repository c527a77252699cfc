"""Computing once per word type whatever depends on the form alone."""

from collections.abc import Callable, Sequence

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

    def find(self, forms: Sequence[str]) -> Floats:
        """The vectors of distinct forms."""
        vectors = [self._vectors.get(form) or self._vectors.recall(form) or b"" for form in forms]
        missing = [row for row, vector in enumerate(vectors) if not vector]
        for start in range(0, len(missing), FORMS_PER_CALL):
            rows = missing[start : start + FORMS_PER_CALL]
            for row, vector in zip(rows, self._embed([forms[row] for row in rows]), strict=True):
                vectors[row] = self._vectors.keep(forms[row], vector.tobytes())
        return np.frombuffer(b"".join(vectors), np.float32).reshape(len(forms), -1)

"""Strings as the row numbers of an embedding table."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Self

import numpy as np
from numpy.typing import NDArray

UNKNOWN = 0


class Vocabulary:
    def __init__(self, entries: Sequence[str]) -> None:
        self.entries = list(entries)
        self._ids = dict(zip(entries, range(1, len(entries) + 1), strict=True))

    def __len__(self) -> int:
        """The rows of its table, counting the one for all unknown strings."""
        return len(self.entries) + 1

    def extended(self, counts: Counter[str], min_count: int) -> Self:
        """Known entries keep their ids, so that trained rows still fit."""
        frequent = (entry for entry, count in counts.most_common() if count >= min_count)
        return type(self)(self.entries + [entry for entry in frequent if entry not in self._ids])

    def ids(self, strings: Iterable[str]) -> NDArray[np.int64]:
        known = self._ids.get
        return np.array([known(string, UNKNOWN) for string in strings], np.int64)

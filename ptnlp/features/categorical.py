"""A value for each word, held as numbers, so that Python runs only for each distinct value."""

from collections.abc import Callable, Hashable, Sequence
from itertools import count
from typing import Any, Generic, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

Value = TypeVar("Value", bound=Hashable)
Ids = NDArray[np.intp]


class Categorical(NamedTuple, Generic[Value]):
    names: Sequence[Value]
    # For each word, the place of its value in `names`.
    ids: Ids

    @staticmethod
    def of(values: Sequence[Value]) -> "Categorical[Value]":
        places = dict(zip(dict.fromkeys(values), count()))
        ids = np.fromiter(map(places.__getitem__, values), np.intp, len(values))
        return Categorical(list(places), ids)

    def values(self) -> NDArray[Any]:
        return spread(self.names, self.ids)

    def take(self, words: Ids) -> "Categorical[Value]":
        """Only these words, and only the names that they have."""
        ids, is_used = self.ids[words], np.zeros(len(self.names), np.bool_)
        is_used[ids] = True
        names = list(map(self.names.__getitem__, np.flatnonzero(is_used).tolist()))
        return Categorical(names, (is_used.cumsum() - 1)[ids])

    def where(self, test: Callable[[Value], object]) -> Ids:
        """The words whose values pass."""
        return np.flatnonzero(np.fromiter(map(test, self.names), np.bool_)[self.ids])


def spread(items: Sequence[object], ids: Ids) -> NDArray[Any]:
    return np.fromiter(items, object, len(items))[ids]


def combine(*columns: Categorical[Any]) -> tuple[list[list[Any]], Ids]:
    """Each column's values in the combinations that occur, and each word's place among those."""
    shape = [len(column.names) for column in columns]
    keys = np.ravel_multi_index([column.ids for column in columns], shape)
    distinct, ids = np.unique(keys, return_inverse=True)
    places = zip(columns, np.unravel_index(distinct, shape), strict=True)
    return [spread(column.names, some).tolist() for column, some in places], ids

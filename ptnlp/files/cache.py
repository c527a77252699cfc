"""A cache of what depends on a word alone, in memory that does not grow with the corpus."""

from typing import TypeVar

Value = TypeVar("Value")


class BoundedCache(dict[str, Value]):
    """The dict holds the recent entries. When it fills they become the older, and those go.

    Threads may share it, since each step is one operation on a dict.
    """

    def __init__(self, capacity: int, longest_key: int = 100) -> None:
        self._most_recent, self._longest_key = capacity // 2, longest_key
        self._older: dict[str, Value] = {}

    def recall(self, key: str) -> Value | None:
        """After a miss in the dict: the older entry, which becomes recent again."""
        value = self._older.get(key)
        return None if value is None else self.keep(key, value)

    def keep(self, key: str, value: Value) -> Value:
        if len(key) <= self._longest_key:
            if len(self) >= self._most_recent:
                self._older = self.copy()
                self.clear()
            self[key] = value
        return value

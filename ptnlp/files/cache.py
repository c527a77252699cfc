"""A cache of what depends on a word alone, in memory that does not grow with the corpus."""

from typing import TypeVar

Value = TypeVar("Value")


class BoundedCache(dict[str, Value]):
    """Read it as a dict. Threads may share it: each step is one operation on the dict."""

    def __init__(self, capacity: int, longest_key: int = 100) -> None:
        self._capacity, self._longest_key = capacity, longest_key

    def keep(self, key: str, value: Value) -> Value:
        if len(key) <= self._longest_key:
            if len(self) >= self._capacity:
                # The older half stays, since common words come early in any text.
                for late in list(self)[self._capacity // 2 :]:
                    self.pop(late, None)
            self[key] = value
        return value

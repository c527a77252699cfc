"""Trying again with less, after a device has run out of memory."""

from collections.abc import Callable
from typing import TypeVar

Result = TypeVar("Result")


class SizeLimit:
    """How much to give a device at once. It is halved for good whenever that proves too much."""

    def __init__(self, size: int) -> None:
        self.size = size

    def run(self, work: Callable[[int], Result]) -> Result:
        while True:
            size = self.size
            try:
                return work(size)
            except MemoryError:
                if size == 1:
                    raise
                self.size = size // 2

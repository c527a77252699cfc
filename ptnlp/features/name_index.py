"""Finding the names of a list in a run of words, in time that does not grow with the list."""

from collections.abc import Iterator, Sequence
from itertools import accumulate, compress, count
from typing import Generic, TypeVar

Entry = TypeVar("Entry")


class NameIndex(Generic[Entry]):
    """A name is found where words add up to its pieces, so one word may stand for several."""

    def __init__(self) -> None:
        self._entries: dict[str, Entry] = {}
        self._beginnings: set[str] = set()

    def add(self, pieces: Sequence[str], entry: Entry) -> None:
        """A name that comes again keeps its first entry."""
        self._beginnings.update(accumulate(pieces))
        self._entries.setdefault("".join(pieces), entry)

    def find(self, words: Sequence[str]) -> Iterator[tuple[int, int, Entry]]:
        """The start, end and entry of every occurrence, in order, overlapping or not."""
        beginnings, entries = self._beginnings, self._entries
        for start in compress(count(), map(beginnings.__contains__, words)):
            text = ""
            for end in range(start, len(words)):
                if (text := text + words[end]) not in beginnings:
                    break
                if text in entries:
                    yield start, end + 1, entries[text]

"""The one type behind entities, chunks and multiword expressions."""

from typing import NamedTuple

# The label shown for a span whose tags name no class.
UNTYPED = "(untyped)"


class Span(NamedTuple):
    """A label over word positions, counted from 0 and ascending. There may be gaps."""

    label: str
    positions: tuple[int, ...]

    @classmethod
    def over(cls, label: str, start: int, end: int) -> "Span":
        return cls(label, tuple(range(start, end)))

    def shifted(self, offset: int) -> "Span":
        return Span(self.label, tuple(position + offset for position in self.positions))

    @property
    def start(self) -> int:
        return self.positions[0]

    @property
    def end(self) -> int:
        """One past the last position."""
        return self.positions[-1] + 1

    @property
    def is_continuous(self) -> bool:
        return self.end - self.start == len(self.positions)

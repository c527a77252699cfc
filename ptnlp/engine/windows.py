"""Cutting a stream into windows. A window is the run of items that a worker takes at once."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Generic, NamedTuple, TypeVar

Item = TypeVar("Item")


class Stall:
    """Marks a pause in the input: all that came before it should be answered now."""


class Window(NamedTuple, Generic[Item]):
    items: Sequence[Item]
    # False where a stall or the end of the input cut it short. After a stall it may be empty.
    is_full: bool


def cut_windows(
    groups: Iterable[Sequence[Item] | Stall], size: Callable[[Item], int], limit: int
) -> Iterator[Window[Item]]:
    """A window is full once its items' sizes add up to `limit`. No group is ever split."""
    items: list[Item] = []
    total = 0
    for group in groups:
        if not isinstance(group, Stall):
            items += group
            total += sum(map(size, group))
        if isinstance(group, Stall) or total >= limit:
            yield Window(items, is_full=total >= limit)
            items, total = [], 0
    if items:
        yield Window(items, is_full=False)

"""Choosing the most expressions that one tag per word can hold."""

from bisect import bisect_right
from collections.abc import Sequence
from typing import NamedTuple

from ptnlp.corpus.spans import Span


class Nest(NamedTuple):
    """An expression, and the continuous ones that lie in its gaps."""

    outer: Span
    inner: list[Span]


def fullest_layer(spans: Sequence[Span], nesting: bool) -> list[Nest]:
    """Weighted interval scheduling. Of equally full layers, the one that ends first wins."""
    ordered = sorted(spans, key=lambda span: (span.end, -span.start, span.positions))
    continuous = [span for span in ordered if span.is_continuous] if nesting else []
    nests = [Nest(span, _in_gaps(span, continuous)) for span in ordered]
    ends = [span.end for span in ordered]
    # most[n] is how many expressions the first n nests can hold.
    most = [0]
    for outer, inner in nests:
        most.append(max(most[-1], most[bisect_right(ends, outer.start)] + 1 + len(inner)))
    chosen, count = [], len(nests)
    while count:
        if most[count] == most[count - 1]:
            count -= 1
        else:
            chosen.append(nests[count - 1])
            count = bisect_right(ends, chosen[-1].outer.start)
    return chosen


def _in_gaps(outer: Span, continuous: list[Span]) -> list[Span]:
    """The most spans that fit in `outer`'s gaps. Greedy works: `continuous` is ordered by end."""
    if outer.is_continuous:
        return []
    first, last = (
        bisect_right(continuous, edge, key=lambda span: span.end)
        for edge in (outer.start, outer.end)
    )
    inner, taken = [], set(outer.positions)
    for span in continuous[first:last]:
        if span.start > outer.start and taken.isdisjoint(span.positions):
            inner.append(span)
            taken.update(span.positions)
    return inner

"""Marks that may overlap in any way, as text between openings and closings that nest."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from ptnlp.viewer.marks import Line


class Stretch(NamedTuple):
    """A part of a mark, or a gap between two."""

    start: int
    end: int
    # The index of the mark in its line.
    mark: int
    is_gap: bool


class Edge(NamedTuple):
    stretch: Stretch
    opens: bool
    # False where a stretch is only interrupted, since it crosses the end of another.
    is_real: bool


def nested(line: Line, with_gaps: bool) -> Iterator[str | Edge]:
    starting: dict[int, list[Stretch]] = defaultdict(list)
    points = {0, len(line.text)}
    for index, mark in enumerate(line.marks):
        edges = [edge for part in mark.parts for edge in part]
        points.update(edges)
        for number, (start, end) in enumerate(pairwise(edges)):
            is_gap = number % 2 == 1
            if start < end and (with_gaps or not is_gap):
                starting[start].append(Stretch(start, end, index, is_gap))
    stack: list[Stretch] = []
    for start, end in pairwise(sorted(points)):
        waiting = starting.pop(start, [])
        for stretch in sorted(waiting, key=lambda stretch: (-stretch.end, not stretch.is_gap)):
            stack.append(stretch)
            yield Edge(stretch, opens=True, is_real=stretch.start == start)
        yield line.text[start:end]
        depth = next((i for i, stretch in enumerate(stack) if stretch.end == end), len(stack))
        while len(stack) > depth:
            stretch = stack.pop()
            yield Edge(stretch, opens=False, is_real=stretch.end == end)
            if stretch.end > end:
                starting[end].append(stretch)

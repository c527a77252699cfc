"""Turning marks that may overlap into properly nested opening and closing edges."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from ptnlp.viewer.marks import Line


class Region(NamedTuple):
    """A part of a mark, or a gap between two."""

    start: int
    end: int
    # The index of the mark in its line.
    mark: int
    is_gap: bool


class Edge(NamedTuple):
    region: Region
    opens: bool
    # False where a region is only closed and reopened, because it crosses another's end.
    is_real: bool


def nested(line: Line, with_gaps: bool) -> Iterator[str | Edge]:
    starting: dict[int, list[Region]] = defaultdict(list)
    points = {0, len(line.text)}
    for index, mark in enumerate(line.marks):
        edges = [edge for part in mark.parts for edge in part]
        points.update(edges)
        for number, (start, end) in enumerate(pairwise(edges)):
            is_gap = number % 2 == 1
            if start < end and (with_gaps or not is_gap):
                starting[start].append(Region(start, end, index, is_gap))
    stack: list[Region] = []
    for start, end in pairwise(sorted(points)):
        waiting = starting.pop(start, [])
        for region in sorted(waiting, key=lambda region: (-region.end, not region.is_gap)):
            stack.append(region)
            yield Edge(region, opens=True, is_real=region.start == start)
        yield line.text[start:end]
        depth = next((i for i, region in enumerate(stack) if region.end == end), len(stack))
        while len(stack) > depth:
            region = stack.pop()
            yield Edge(region, opens=False, is_real=region.end == end)
            if region.end > end:
                starting[end].append(region)

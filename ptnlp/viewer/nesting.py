"""Turning marks that may overlap into properly nested opening and closing edges."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise
from operator import lt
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
    regions = [Region(*part, i, False) for i, mark in enumerate(line.marks) for part in mark.parts]
    edges = [edge for region in regions for edge in region[:2]]
    if len(regions) == len(line.marks) and all(map(lt, edges, edges[1:])):
        return _apart(line.text, regions)
    return _overlapping(line, with_gaps)


def _apart(text: str, regions: list[Region]) -> Iterator[str | Edge]:
    """The usual line, whose marks have no gaps and do not touch."""
    done = 0
    for region in regions:
        start, end = region[:2]
        if done < start:
            yield text[done:start]
        yield from (Edge(region, True, True), text[start:end], Edge(region, False, True))
        done = end
    if done < len(text):
        yield text[done:]


def _overlapping(line: Line, with_gaps: bool) -> Iterator[str | Edge]:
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

"""Offsets that gold and system words share, so that spans compare across tokenisations."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

from ptnlp.corpus.sentence import Sentence
from ptnlp.corpus.spans import Span
from ptnlp.scoring.spellings import Piece
from ptnlp.scoring.stretch import Group, Stretch, all_values
from ptnlp.tokenizer.multiword_tokens import possible_words

# Corpora disagree on which word a hyphen belongs to, but a minus sign belongs to its number.
JOINING_HYPHEN = re.compile(r"-(?![0-9])")


class PlacedSpan(NamedTuple):
    """`place` lists the shared offsets that a span covers; `gold_words`, the gold words there."""

    label: str
    place: tuple[int, ...]
    gold_words: tuple[int, ...]


class SharedOffsets:
    """A range of offsets for each word. It is empty for a hyphen that only one file splits off."""

    def __init__(self, stretch: Stretch) -> None:
        self.gold: list[range] = []
        self.system: list[range] = []
        self._end = 0
        self._forms = [all_values(side, Sentence.forms) for side in stretch[:2]]
        for group in stretch.groups or ():
            self._add(group)

    def _add(self, group: Group) -> None:
        forms = [
            all_forms[pieces[0].start : pieces[-1].end] if pieces else []
            for pieces, all_forms in zip(group, self._forms, strict=True)
        ]
        gold, system = _local_ranges(group, forms)
        self.gold += [range(self._end + start, self._end + end) for start, end in gold]
        self.system += [range(self._end + start, self._end + end) for start, end in system]
        self._end += max(end for _, end in gold + system)


def _local_ranges(group: Group, forms: list[list[str]]) -> list[list[tuple[int, int]]]:
    counts = list(map(len, forms))
    if max(counts) == 1 or any(len(f) == 1 and possible_words(f[0].lower()) for f in forms):
        # If one file keeps a contraction whole, all its words in the other share one offset.
        return [[(0, 1)] * count for count in counts]
    bounds = [list(accumulate((form != "-" for form in side), initial=0)) for side in forms]
    if bounds[0][-1] == bounds[1][-1] and any(piece.is_fused for piece in group[0] + group[1]):
        return [list(pairwise(side)) for side in bounds]
    text = "".join(piece.letters for piece in group[0])
    ignored = {m.start() for m in JOINING_HYPHEN.finditer(text)} if text.strip("-") else set()
    scale = list(accumulate((offset not in ignored for offset in range(len(text))), initial=0))
    return [_letter_ranges(pieces, scale) for pieces in group]


def _letter_ranges(pieces: list[Piece], scale: list[int]) -> list[tuple[int, int]]:
    ranges, offset = [], 0
    for piece in pieces:
        end = offset + len(piece.letters)
        ranges += [(scale[offset], scale[end])] * (piece.end - piece.start)
        offset = end
    return ranges


def words_by_point(ranges: Sequence[range]) -> dict[int, list[int]]:
    """Map each offset to the positions of the words that cover it."""
    words = defaultdict(list)
    for position, points in enumerate(ranges):
        for point in points:
            words[point].append(position)
    return words


def place_spans(
    stretch: Stretch, gold: list[Span], system: list[Span]
) -> tuple[list[PlacedSpan], list[PlacedSpan]]:
    if stretch.groups is None or not (gold or system):
        return (
            [PlacedSpan(label, positions, positions) for label, positions in gold],
            [PlacedSpan(label, positions, positions) for label, positions in system],
        )
    offsets = SharedOffsets(stretch)
    gold_spans = [
        PlacedSpan(label, _union(offsets.gold[p] for p in positions), positions)
        for label, positions in gold
    ]
    matched = {span.place: span.gold_words for span in gold_spans if span.place}
    gold_words = words_by_point(offsets.gold)
    system_spans = []
    for label, positions in system:
        # A lone hyphen covers no offset. A unique negative one keeps it from matching another.
        place = _union(offsets.system[p] for p in positions) or (-1 - positions[0],)
        touched = matched.get(place) or _union(gold_words[point] for point in place)
        system_spans.append(PlacedSpan(label, place, touched))
    return gold_spans, system_spans


def _union(parts: Iterable[Iterable[int]]) -> tuple[int, ...]:
    return tuple(sorted(set().union(*parts)))

"""Offsets in characters, as in Python, or in UTF-16 units, as in JavaScript and doccano."""

import re
import unicodedata
from bisect import bisect_left
from collections.abc import Sequence

from ptnlp.files.errors import excerpt
from ptnlp.formats.document import Entity
from ptnlp.formats.remarks import Remarks

CHARACTERS, UTF16 = UNITS = "characters", "utf-16"
# The characters that take two units, most emoji among them.
WIDE = re.compile("[\U00010000-\U0010ffff]")
# Label Studio quotes a line break as a backslash and `n`.
SPACE = re.compile(r"\s|\\n")

# An entity as a file gives it, and the text that it quotes, if any.
Stated = tuple[Entity, str | None]


def in_utf16(entities: list[Entity], text: str) -> list[Entity]:
    wide = [found.start() for found in WIDE.finditer(text)]
    return [
        Entity(start + bisect_left(wide, start), end + bisect_left(wide, end), label)
        for start, end, label in entities
    ]


class OffsetReader:
    """Reads one file's offsets. Unless given, the unit is the one that fits each record's words."""

    def __init__(self, unit: str | None, report: Remarks) -> None:
        self._unit, self._report = unit, report
        self._earlier_units: set[str] = set()

    def entities(self, stated: Sequence[Stated], text: str, usual: str | None) -> list[Entity]:
        """The entities at character offsets. `usual` is the unit of the record's tool, if known."""
        if not stated:
            return []
        if self._unit or not WIDE.search(text, 0, max(entity.end for entity, _ in stated)):
            return _read_in_unit(stated, text, self._unit or CHARACTERS)
        readings, faults = {}, []
        for unit in UNITS:
            try:
                readings[unit] = _read_in_unit(stated, text, unit)
            except ValueError as fault:
                faults.append(fault)
        if not readings:
            raise faults[0]
        unit = next(iter(readings)) if faults else self._better(readings, text, usual)
        if unit == UTF16:
            self._report.remark("offsets were read as UTF-16 units (see --offsets)")
        self._earlier_units.add(unit)
        return readings[unit]

    def _better(self, readings: dict[str, list[Entity]], text: str, usual: str | None) -> str:
        pairs = [pair for pair in zip(*readings.values(), strict=True) if pair[0] != pair[1]]
        narrow, wide = (sum(_misfit(pair[side], text) for pair in pairs) for side in (0, 1))
        # Demand a clear margin, so that one slip by an annotator does not decide.
        if max(narrow, wide) > 2 * min(narrow, wide):
            return CHARACTERS if narrow < wide else UTF16
        if len(self._earlier_units) == 1:
            return next(iter(self._earlier_units))
        if usual:
            return usual
        first, second = (excerpt(text[start:end]) for start, end, _ in pairs[0])
        raise ValueError(
            f"an entity is {first} if offsets count characters, and {second} if they count UTF-16 "
            f"units, as doccano's do; give --offsets {CHARACTERS} or --offsets {UTF16}"
        )


def _read_in_unit(stated: Sequence[Stated], text: str, unit: str) -> list[Entity]:
    found = WIDE.finditer(text) if unit == UTF16 else ()
    # The offset of each wide character's second unit.
    halves = [match.start() + count for count, match in enumerate(found, 1)]
    inside, length = set(halves), len(text) + len(halves)
    entities = []
    for (start, end, label), quoted in stated:
        place = f"offsets {start}:{end}"
        if not 0 <= start < end <= length:
            size = f"{length} {'UTF-16 units' if halves else CHARACTERS}"
            raise ValueError(f"{place} are no stretch of a text of {size}")
        if start in inside or end in inside:
            raise ValueError(f"{place} cut a character in two, so they are not UTF-16 units")
        start, end = start - bisect_left(halves, start), end - bisect_left(halves, end)
        if quoted is not None and SPACE.sub("", quoted) != SPACE.sub("", text[start:end]):
            raise ValueError(f"{place} hold {excerpt(text[start:end])}, not {excerpt(quoted)}")
        entities.append(Entity(start, end, label))
    return entities


def _misfit(entity: Entity, text: str) -> int:
    """A penalty for unlikely edges: 3 inside a word, 1 on a space, which annotators do leave."""
    start, end, _ = entity
    cuts = sum(
        0 < edge < len(text) and _is_in_word(text[edge - 1]) and _is_in_word(text[edge])
        for edge in (start, end)
    )
    return 3 * cuts + text[start].isspace() + text[end - 1].isspace()


def _is_in_word(character: str) -> bool:
    return unicodedata.category(character)[0] in "LMN"

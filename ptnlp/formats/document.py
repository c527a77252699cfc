"""A raw text with entities at character offsets, as JSON and XML hold it."""

import re
from bisect import bisect_left, insort
from collections.abc import Mapping
from typing import NamedTuple

from ptnlp.corpus.label_map import LabelMap
from ptnlp.corpus.tag_schemes import OUTSIDE
from ptnlp.files.errors import UserError, excerpt

# A label that MISC can hold.
LABEL = re.compile(r"[^\s|\x00-\x1f\ud800-\udfff]+")


class DocumentOptions(NamedTuple):
    # JSON: where the text and the id are, if not under a usual key.
    text_key: str | None = None
    id_key: str | None = None
    # JSON: the unit of offsets (else guessed), and the tag names that numbers stand for.
    offsets: str | None = None
    tag_names: tuple[str, ...] = ()
    # HAREM's XML: which <ALT> to take, which class of a vague entity, the class of an entity
    # without CATEG, and whether to keep the unannotated text of <OMITIDO>.
    alt: str = "first"
    vague: str = "first"
    no_categ: str = OUTSIDE
    omitted: str = "keep"
    drop_overlaps: bool = False
    label_map: LabelMap | None = None

    def label(self, old: str) -> str:
        return self.label_map.label(old) if self.label_map else old


class Entity(NamedTuple):
    start: int
    end: int
    label: str


class Document(NamedTuple):
    name: str
    text: str
    # In the order of the text.
    entities: list[Entity]
    source: str
    line: int | None
    # The other keys of a JSON record, which only JSON Lines can hold.
    extras: Mapping[str, object]

    def error(self, entity: Entity, fault: str) -> UserError:
        quoted = excerpt(self.text[entity.start : entity.end])
        message = f"the entity {quoted} of document {excerpt(self.name)} {fault}"
        return UserError(message, self.source, self.line)


def without_overlaps(entities: list[Entity]) -> list[Entity]:
    """Of two entities that overlap, keep the longer, or else the earlier."""
    kept: list[Entity] = []
    for entity in sorted(entities, key=lambda entity: entity.start - entity.end):
        place = bisect_left(kept, entity)
        neighbours = kept[max(place - 1, 0) : place + 1]
        if all(other.end <= entity.start or entity.end <= other.start for other in neighbours):
            insort(kept, entity)
    return kept

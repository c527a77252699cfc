"""Finding a JSON record's entities, in the shapes that annotation tools give them."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from ptnlp.corpus.labels import class_key
from ptnlp.corpus.tag_schemes import standard_tag
from ptnlp.files.errors import excerpt
from ptnlp.formats.document import Entity
from ptnlp.formats.json_offsets import Stated
from ptnlp.formats.jsonl import Record

# The usual keys, in order of preference.
ENTITY_KEYS = ("ents", "entities", "spans", "label", "labels", "annotations")
OFFSET_KEYS = (("start", "end"), ("start_offset", "end_offset"), ("start_char", "end_char"))
LABEL_KEYS = ("label", "labels", "entity_group", "type")


def entity_key(record: Record) -> str | None:
    """The key that holds the entities. It may be any key, as Label Studio lets users name it."""
    for key in ENTITY_KEYS:
        if _items(record.get(key)):
            return key
    for key, value in record.items():
        if key != "tokens" and (items := _items(value)):
            with suppress(ValueError):
                _stated(items[0])
                return key
    return None


def has_empty_entity_key(record: Record) -> bool:
    return any(record.get(key) in ([], {}) for key in ENTITY_KEYS)


def stated_entities(value: Any) -> list[Stated]:
    return [stated for item in _items(value) for stated in _stated(item)]


def joined_words(entities: list[Entity], text: str) -> Iterator[Entity]:
    """Merge entities that were marked a word at a time, as `B-PER` and `I-PER`."""
    previous = None
    for start, end, tag in entities:
        standard = standard_tag(tag) or ""
        # `E-MAIL` and `U-TURN` are classes, so only these two prefixes count.
        prefix, label = (standard[0], standard[2:]) if standard[:2] in ("B-", "I-") else ("", tag)
        is_next = (
            previous and previous.end <= start and class_key(previous.label) == class_key(label)
        )
        if previous and prefix == "I" and is_next and not text[previous.end : start].strip():
            start = previous.start
        elif previous:
            yield previous
        previous = Entity(start, end, label)
    if previous:
        yield previous


def _items(value: Any) -> list[Any]:
    """The entity items in a value, which may be spaCy's named groups, or a document's class."""
    # A list that has been through a CSV file comes back as a string.
    if isinstance(value, str) and value.startswith(("[[", "[{")):
        with suppress(ValueError, RecursionError):
            value = json.loads(value)
    if isinstance(value, dict):
        return [item for group in value.values() if isinstance(group, list) for item in group]
    has_entities = isinstance(value, list) and any(isinstance(v, list | dict) for v in value)
    return value if has_entities else []


def _as_integer(offset: Any) -> Any:
    """pandas writes 12 as 12.0, and a spreadsheet as "12"."""
    found = re.fullmatch(r"([0-9]{1,12})(?:\.0+)?", str(offset))
    return int(found[1]) if found else None


def _stated(item: Any) -> list[Stated]:
    """Parse one item. It may be several entities, as Label Studio gives a list of labels."""
    parts, quoted = item, None
    if isinstance(item, dict):
        keys = next((keys for keys in OFFSET_KEYS if keys[0] in item), OFFSET_KEYS[0])
        label_key = next(filter(item.__contains__, LABEL_KEYS), LABEL_KEYS[0])
        parts, quoted = [*map(item.get, keys), item.get(label_key)], item.get("text")
    if isinstance(parts, list):
        parts = [*map(_as_integer, parts[:2]), *parts[2:]]
    match parts:
        case [int(start), int(end), str() | [_, *_] as named, *_]:
            labels = [named] if isinstance(named, str) else named
            if all(isinstance(label, str) and label.strip() for label in labels):
                quoted = None if quoted is None else str(quoted)
                return [(Entity(start, end, label.strip()), quoted) for label in labels]
    shown = excerpt(json.dumps(item, ensure_ascii=False))
    raise ValueError(f"expected whole-number offsets and a label's name, found {shown}")

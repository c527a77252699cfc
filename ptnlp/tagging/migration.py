"""The header of a tagger from an older release, as today's release would have written it."""

from typing import Any

# What formats 2 and 3 added, with the values that stand for a model without it.
ADDED = {
    "forms": {"affixes": [], "has_capitals": False, "has_name_vectors": False},
    "features": {"gazetteers": {}, "mixes_charlm": False, "reads_context": False},
}


def migrated(header: dict[str, Any]) -> dict[str, Any]:
    tables = {table: defaults | header[table] for table, defaults in ADDED.items()}
    return {"temperature": 1.0} | header | tables

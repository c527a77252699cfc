"""The `key=value` items of MISC, as other tools and people write them."""

import re
from collections.abc import Iterable
from functools import cache

from ptnlp.corpus.layout import NER

# An entity tag that follows a separator other than `|`.
MISJOINED_ENTITY = re.compile(r"[;, \xa0](?i:ner?)=[BIESLUbieslu][-_]")


def tidy_misc(misc: str) -> str:
    """Strip the spaces around `|` and `=`. Spaces inside a value stay."""
    items = (item.strip(" ").partition("=") for item in misc.split("|"))
    return "|".join(key.rstrip(" ") + sign + value.lstrip(" ") for key, sign, value in items)


def prefixes_in(miscs: Iterable[str], key: str) -> list[str]:
    """The spellings of `key=` in these cells, the standard one first and `NE=` last."""
    if not (found := _spellings(key).findall("|" + "|".join(miscs))):
        return []
    return sorted(set(found), key=lambda prefix: (prefix != f"{key}=", -len(prefix), prefix))


def misc_values(miscs: list[str], key: str) -> list[str]:
    """The key's value in each cell, or `_`."""
    prefix = f"|{key}="
    # One search for all the cells, where all have the key or none has.
    values: list[str] = _first_value(key).findall("|" + "\n|".join(miscs))
    if len(values) in (0, len(miscs)):
        return values or ["_"] * len(miscs)
    return [f"|{x}{prefix}_".partition(prefix)[2].partition("|")[0] for x in miscs]


def misc_value(misc: str, prefixes: list[str]) -> str:
    for prefix in prefixes:
        _, found, rest = f"|{misc}".partition(f"|{prefix}")
        if found:
            return rest.partition("|")[0]
    return "_"


def with_item(misc: str, item: str, replaced: tuple[str, ...]) -> str:
    """Put `item` in place of the items that start with any of `replaced`, or else last."""
    others, bar, last = misc.rpartition("|")
    if len(replaced) == 1 and last.startswith(replaced) and replaced[0] not in others:
        return others + bar + item
    items = [] if misc == "_" else misc.split("|")
    place = next((i for i, old in enumerate(items) if old.startswith(replaced)), len(items))
    rest = (old for old in items[place:] if not old.startswith(replaced))
    return "|".join([*items[:place], item, *rest])


def without_items(misc: str, prefixes: tuple[str, ...]) -> str:
    return "|".join(item for item in misc.split("|") if not item.startswith(prefixes)) or "_"


@cache
def _first_value(key: str) -> re.Pattern[str]:
    return re.compile(rf"\|{re.escape(key)}=([^|\n]*).*")


def key_spellings(key: str) -> tuple[str, ...]:
    """Some treebanks write entities as `NE=`."""
    return (f"{key}=", "NE=") if key == NER else (f"{key}=",)


@cache
def _spellings(key: str) -> re.Pattern[str]:
    """Stanza writes entities as `ner=`."""
    pattern = "|".join(map(re.escape, key_spellings(key)))
    return re.compile(rf"\|({pattern})", re.IGNORECASE if key.upper() == NER else 0)


def append_item(misc: str, item: str) -> str:
    return item if misc == "_" else f"{misc}|{item}"

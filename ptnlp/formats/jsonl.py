"""JSON Lines: an object on each line."""

import json
from collections.abc import Iterator
from typing import Any

from ptnlp.corpus.normalisation import without_surrogates
from ptnlp.files.errors import UserError, excerpt
from ptnlp.files.streams import source_name, split_suffix, text_and_stalls
from ptnlp.formats.json_values import parse_objects

SUFFIXES = (".jsonl", ".ndjson")
ONE_PER_LINE = "JSON Lines has one whole {...} on each line"

Record = dict[str, Any]


def is_named_jsonl(path: str) -> bool:
    return split_suffix(path)[1].lower() in SUFFIXES


def read_records(path: str, encoding: str) -> Iterator[tuple[int, Record] | None]:
    """Each object with the number of its line, and None wherever the input stalls."""
    source = source_name(path)
    for found in parse_objects(text_and_stalls(path, encoding), source):
        if found and not isinstance(found.value, dict):
            remedy = "ptnlp-convert --to jsonl makes that of a list; for a table, give --csv"
            raise UserError(f"not an object; {ONE_PER_LINE}, and {remedy}", source, found.line)
        yield found and (found.line, found.value)


def record_text(record: Record, key: str, source: str, line: int, remedy: str = "") -> str:
    if key not in record:
        keys = ", ".join(map(excerpt, list(record)[:10])) or "none"
        message = f"no key {excerpt(key)} (it has {keys})"
        raise UserError(f"{message}; {remedy}" if remedy else message, source, line)
    if not isinstance(record[key], str):
        found = excerpt(json.dumps(record[key], ensure_ascii=False))
        raise UserError(f"{excerpt(key)} has to be a string, not {found}", source, line)
    return without_surrogates(record[key])


def record_id(record: Record, key: str) -> str | None:
    """The record's id as a string, or None if it has none."""
    value = record.get(key)
    if value is None or value == "":
        return None
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)

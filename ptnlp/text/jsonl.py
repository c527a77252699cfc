"""JSON Lines: an object on each line."""

import json
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Any

from ptnlp.text.errors import UserError, excerpt
from ptnlp.text.normalisation import without_surrogates
from ptnlp.text.source import OnStall, read_text, source_name, split_suffix, whole_lines

SUFFIXES = (".jsonl", ".ndjson")
LONGEST_RECORD = 100_000_000
ONE_PER_LINE = "JSON Lines has one whole {...} on each line"
# Not strict, so that a raw tab may stand in a string.
_DECODER = json.JSONDecoder(strict=False)

Record = dict[str, Any]


def is_named_jsonl(path: str) -> bool:
    return split_suffix(path)[1].lower() in SUFFIXES


def read_records(
    path: str, encoding: str = "utf-8", on_stall: OnStall = None
) -> Iterator[tuple[int, Record]]:
    """Each object with the number of its line. Blank lines are passed over."""
    return parse_records(read_text(path, encoding, on_stall), source_name(path))


def parse_records(text: Iterable[str], source: str) -> Iterator[tuple[int, Record]]:
    """The same from one file's decoded text, which may come in pieces of any size."""
    lines = chain.from_iterable(whole_lines(text, source, LONGEST_RECORD, ONE_PER_LINE))
    for number, line in enumerate(lines, 1):
        if not line.strip():
            continue
        try:
            record = _DECODER.decode(line)
        except json.JSONDecodeError as error:
            cause = f"{error.msg.removesuffix(' at')} at column {error.colno}"
            raise UserError(f"not JSON ({cause}); {ONE_PER_LINE}", source, number) from None
        except (ValueError, RecursionError):
            raise UserError("nested too deeply, or a number is too long", source, number) from None
        if not isinstance(record, dict):
            raise UserError(f"not an object; {ONE_PER_LINE}", source, number)
        yield number, record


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
    """A string as it is, and any other value as JSON spells it."""
    value = record.get(key)
    if value is None or value == "":
        return None
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)

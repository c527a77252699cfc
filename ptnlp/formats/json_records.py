"""The records of a JSON file as flat objects, however a tool nests them."""

import json
from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import Any, NamedTuple

from ptnlp.files.errors import UserError, excerpt
from ptnlp.formats import label_studio
from ptnlp.formats.document import DocumentOptions
from ptnlp.formats.json_offsets import CHARACTERS
from ptnlp.formats.json_values import Value, parse_values
from ptnlp.formats.jsonl import Record, record_id
from ptnlp.formats.remarks import Remarks

# The usual keys, in order of preference.
TEXT_KEYS = ("text", "doc_text", "data")
ID_KEYS = ("id", "doc_id")
# A file may be one object, with its records in a list under one of these.
LIST_KEYS = ("annotations", "data", "documents", "examples", "records", "items")
# The keys that Label Studio adds to a task's data.
STUDIO_KEYS = ("id", "annotator", "annotation_id", "created_at", "updated_at", "lead_time")


class JsonRecord(NamedTuple):
    record: Record
    source: str
    line: int
    # Its number in a list, which may all be on one line.
    number: int | None
    # The unit of offsets, where the shape of the record shows which tool wrote it.
    unit: str | None = None

    def error(self, message: str) -> UserError:
        return UserError(message, *self.place())

    def place(self) -> tuple[str, int]:
        source = f"{self.source}: document" if self.number else self.source
        return source, self.number or self.line

    def id_key(self, options: DocumentOptions) -> str:
        return options.id_key or next(filter(self.record.__contains__, ID_KEYS), ID_KEYS[0])

    def name(self, options: DocumentOptions) -> str:
        name = record_id(self.record, self.id_key(options))
        if options.id_key and not name:
            raise self.error(f"no id under the key {excerpt(options.id_key)}; see --id-key")
        return name or (str(self.number) if self.number else f"{self.source}:{self.line}")

    def text_key(self, options: DocumentOptions) -> str:
        return options.text_key or next(filter(self.record.__contains__, TEXT_KEYS), TEXT_KEYS[0])


def read_entries(
    text: Iterable[str], source: str, options: DocumentOptions, report: Remarks
) -> Iterator[JsonRecord]:
    values = (member for value in parse_values(text, source) for member in _members(value, options))
    entries = (_entry(value, source, options, report) for value in values)
    for task, run in groupby(filter(None, entries), _minimal_task):
        if task is None:
            yield from run
        elif done := [entry for entry in run if entry.record["annotation_id"] not in (None, "")]:
            yield done[label_studio.chosen_annotation([entry.record for entry in done], report)]
        else:
            report.leave_out(label_studio.UNANNOTATED)


def _minimal_task(entry: JsonRecord) -> str | None:
    return repr(entry.record["id"]) if label_studio.is_minimal(entry.record) else None


def _members(outer: Value, options: DocumentOptions) -> list[Value]:
    value = outer.value
    if outer.number or not isinstance(value, dict) or label_studio.is_task(value):
        return [outer]
    lists = [value[key] for key in LIST_KEYS if isinstance(value.get(key), list)]
    has_text = any(isinstance(value.get(key), str) for key in (options.text_key, *TEXT_KEYS))
    if len(lists) != 1 or has_text or "tokens" in value:
        return [outer]
    return [Value(member, outer.line, n) for n, member in enumerate(lists[0], 1)]


def _entry(
    value: Value, source: str, options: DocumentOptions, report: Remarks
) -> JsonRecord | None:
    entry = JsonRecord({}, source, value.line, value.number)
    text_key = options.text_key or TEXT_KEYS[0]
    record: Any = value.value
    match record:
        case [str(text), dict(annotation)]:
            return entry._replace(record={**annotation, text_key: text}, unit=CHARACTERS)
        case [str(text), list(entities)]:
            return entry._replace(record={text_key: text, "entities": entities}, unit=CHARACTERS)
        case None:
            report.leave_out("records that are null")
            return None
        case {"answer": "reject" | "ignore"}:
            report.leave_out("records whose answer is reject or ignore")
            return None
        case dict() if label_studio.is_task(record):
            flat = label_studio.flat_task(record, report)
            return None if flat is None else entry._replace(record=_with_text(flat, options))
        case dict() if label_studio.is_minimal(record):
            return entry._replace(record=_with_text(record, options))
        case dict():
            return entry._replace(record=record, unit=CHARACTERS if "ents" in record else None)
    shown = excerpt(json.dumps(record, ensure_ascii=False))
    raise entry.error(f"not an object, nor a text with its entities: {shown}")


def _with_text(task: Record, options: DocumentOptions) -> Record:
    """Rename a task's only string to `text`, as Label Studio lets users name that key."""
    keys = [key for key, value in task.items() if isinstance(value, str) and key not in STUDIO_KEYS]
    if options.text_key or len(keys) != 1:
        return task
    return {TEXT_KEYS[0] if key == keys[0] else key: value for key, value in task.items()}

"""Documents with offsets as doccano, spaCy, Prodigy and HAREM's JSON hold them."""

import json
from collections.abc import Iterable, Iterator
from typing import Any

from ptnlp.text.conversion.document import Document, DocumentOptions, Entity
from ptnlp.text.conversion.report import Report
from ptnlp.text.errors import UserError, excerpt
from ptnlp.text.jsonl import Record, parse_records, record_id, record_text
from ptnlp.text.schemes import OUTSIDE

# Of each kind, the first that a record has.
TEXT_KEYS = ("text", "doc_text", "data")
ID_KEYS = ("id", "doc_id")
ENTITY_KEYS = ("ents", "entities", "spans", "label", "labels", "annotations")
OFFSET_KEYS = (("start", "end"), ("start_offset", "end_offset"), ("start_char", "end_char"))


def read_json_lines(
    text: Iterable[str], source: str, options: DocumentOptions, report: Report
) -> Iterator[Document]:
    for line, record in parse_records(text, source):
        if _is_accepted(record, report):
            yield _document(record, f"{source}:{line}", source, line, options)


def read_json_list(
    text: Iterable[str], source: str, options: DocumentOptions, report: Report
) -> Iterator[Document]:
    try:
        records = json.loads("".join(text))
    except json.JSONDecodeError as error:
        message = f"not valid JSON, so it may be cut short ({error.msg})"
        raise UserError(message, source, error.lineno) from None
    except (ValueError, RecursionError):
        raise UserError("nested too deeply, or a number is too long", source) from None
    # Lines are not known here, so errors give the number in the list.
    place = f"{source}: document"
    for number, record in enumerate(records, 1):
        if not isinstance(record, dict):
            raise UserError("not an object", place, number)
        if _is_accepted(record, report):
            document = _document(record, str(number), place, number, options)
            yield document._replace(source=source, line=None)


def _is_accepted(record: Record, report: Report) -> bool:
    if is_refused := record.get("answer") in ("reject", "ignore"):
        report.leave_out("records whose answer is reject or ignore")
    return not is_refused


def _document(
    record: Record, unnamed: str, source: str, line: int, options: DocumentOptions
) -> Document:
    text_key = options.text_key or next(filter(record.__contains__, TEXT_KEYS), TEXT_KEYS[0])
    id_key = options.id_key or next(filter(record.__contains__, ID_KEYS), ID_KEYS[0])
    text = record_text(record, text_key, source, line, "see --text-key")
    name = record_id(record, id_key)
    if options.id_key and not name:
        raise UserError(f"no id under the key {excerpt(id_key)}; see --id-key", source, line)
    entity_key = next((key for key in ENTITY_KEYS if _entity_items(record.get(key))), "")
    try:
        found = {_entity(item, text, options) for item in _entity_items(record.get(entity_key))}
    except ValueError as error:
        raise UserError(f"in {excerpt(entity_key)}, {error}", source, line) from None
    extras = {
        "id" if key == id_key else key: value
        for key, value in record.items()
        if key not in (text_key, entity_key)
        and (key == id_key or key != "id")
        and (value or key not in ENTITY_KEYS)
    }
    entities = sorted(entity for entity in found if entity.label != OUTSIDE)
    return Document(name or unnamed, text, entities, source, line, extras)


def _entity_items(value: Any) -> list[Any]:
    """The same keys may hold the class of the whole text; spaCy's `spans` holds named groups."""
    if isinstance(value, dict):
        return [item for group in value.values() if isinstance(group, list) for item in group]
    has_entities = isinstance(value, list) and any(isinstance(v, list | dict) for v in value)
    return value if has_entities else []


def _entity(item: Any, text: str, options: DocumentOptions) -> Entity:
    quoted = None
    if isinstance(item, dict):
        keys = next((keys for keys in OFFSET_KEYS if keys[0] in item), OFFSET_KEYS[0])
        parts, quoted = [*map(item.get, keys), item.get("label")], item.get("text")
    else:
        parts = item
    match parts:
        case [int(start), int(end), str(label), *_] if label.strip():
            found = text[start:end]
        case _:
            shown = excerpt(json.dumps(item, ensure_ascii=False))
            raise ValueError(f"expected whole-number offsets and a label's name, found {shown}")
    if not 0 <= start < end <= len(text):
        raise ValueError(
            f"offsets {start}:{end} are no stretch of a text of {len(text)} characters"
        )
    if quoted not in (None, found):
        raise ValueError(f"offsets {start}:{end} hold {excerpt(found)}, not {excerpt(str(quoted))}")
    return Entity(start, end, options.label(label))

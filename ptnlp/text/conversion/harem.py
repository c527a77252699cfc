"""HAREM as JSON: a list of documents, each a text with entities at character offsets."""

import json
import re
from collections.abc import Iterable, Iterator
from typing import Any

from ptnlp.text.conversion.standoff import Document, Entity
from ptnlp.text.errors import UserError, excerpt

LABEL = re.compile(r"[^\s|]+")


def read_documents(text: Iterable[str], source: str) -> Iterator[Document]:
    try:
        records = json.loads("".join(text))
    except json.JSONDecodeError as error:
        message = f"not valid JSON, so it may be cut short ({error.msg})"
        raise UserError(message, source, error.lineno) from None
    for number, record in enumerate(records, 1):
        try:
            yield _document(record, number, source)
        except KeyError as error:
            raise UserError(f"document {number} lacks the key {error}", source) from None
        except (TypeError, ValueError) as error:
            raise UserError(f"document {number}: {error}", source) from None


def _document(record: Any, number: int, source: str) -> Document:
    text = record["doc_text"]
    if not isinstance(text, str):
        raise TypeError("doc_text is not a string")
    text.encode()  # JSON can spell half a surrogate pair, which no output can.
    entities = sorted(_entity(item, text) for item in record["entities"])
    return Document(str(record.get("doc_id", number)), text, entities, source)


def _entity(item: Any, text: str) -> Entity:
    start, end, label = item["start_offset"], item["end_offset"], item["label"]
    if not (isinstance(start, int) and isinstance(end, int) and isinstance(label, str)):
        raise TypeError("offsets must be whole numbers, and labels strings")
    found = text[start:end]
    if not 0 <= start < end <= len(text) or item.get("text", found) != found:
        expected = excerpt(str(item.get("text", "an entity")))
        raise ValueError(f"offsets {start}:{end} hold {excerpt(found)}, not {expected}")
    if not LABEL.fullmatch(label):
        raise ValueError(f"the label {excerpt(label)} is empty, or holds a space or `|`")
    return Entity(start, end, label)

"""Reading JSON records with a text and entity offsets (spaCy, doccano, Prodigy) as documents."""

from collections.abc import Iterable, Iterator

from ptnlp.corpus.tag_schemes import OUTSIDE
from ptnlp.files.errors import excerpt
from ptnlp.formats import json_entities
from ptnlp.formats.document import Document, DocumentOptions, Entity
from ptnlp.formats.hugging_face import holds_tokens
from ptnlp.formats.json_offsets import OffsetReader
from ptnlp.formats.json_records import JsonRecord
from ptnlp.formats.jsonl import record_text
from ptnlp.formats.remarks import Remarks


def read_json_documents(
    entries: Iterable[JsonRecord], options: DocumentOptions, report: Remarks
) -> Iterator[Document]:
    offsets = OffsetReader(options.offsets, report)
    first, is_labelled = None, False
    for entry in entries:
        first = first or entry
        if holds_tokens(entry, options):
            message = "tokens rather than offsets, unlike the records before; convert apart"
            raise entry.error(message)
        key = json_entities.entity_key(entry.record)
        is_labelled |= key is not None or json_entities.has_empty_entity_key(entry.record)
        if key is not None and key not in json_entities.ENTITY_KEYS:
            report.remark(f"the entities are those under the key {excerpt(key)}")
        yield _document(entry, key, offsets, options)
    if first and not is_labelled:
        report.remark_unlabelled(first.source, first.record)


def _document(
    entry: JsonRecord, key: str | None, offsets: OffsetReader, options: DocumentOptions
) -> Document:
    record, text_key, id_key = entry.record, entry.text_key(options), entry.id_key(options)
    text = record_text(record, text_key, *entry.place(), "see --text-key")
    try:
        stated = [] if key is None else json_entities.stated_entities(record[key])
        found = offsets.entities(stated, text, entry.unit)
    except ValueError as error:
        raise entry.error(f"in {excerpt(key or '')}, {error}") from None
    whole = json_entities.joined_words(sorted(set(found)), text)
    mapped = {Entity(start, end, options.label(label)) for start, end, label in whole}
    entities = sorted(entity for entity in mapped if entity.label != OUTSIDE)
    extras = {
        "id" if name == id_key else name: value
        for name, value in record.items()
        if name not in (text_key, key)
        and (name == id_key or name != "id")
        and (value or name not in json_entities.ENTITY_KEYS)
    }
    line = None if entry.number else entry.line
    return Document(entry.name(options), text, entities, entry.source, line, extras)

"""Records that each hold a text to be tokenized: the objects of JSON Lines, the rows of CSV."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from ptnlp.files.errors import UserError, excerpt
from ptnlp.files.streams import source_name, split_suffix
from ptnlp.formats.csv_rows import read_rows
from ptnlp.formats.jsonl import is_named_jsonl, read_records, record_id, record_text


class RecordKeys(NamedTuple):
    """The keys or columns that the user named."""

    text: str | None = None
    id: str | None = None
    kept: tuple[str, ...] = ()


class TextRecord(NamedTuple):
    name: str
    text: str
    # Each kept key with its value, which is empty where the record has none.
    fields: dict[str, str]


def named_format(path: str) -> str | None:
    """`csv` or `jsonl`, if the file's name says so."""
    if split_suffix(path)[1].lower() in (".csv", ".tsv"):
        return "csv"
    return "jsonl" if is_named_jsonl(path) else None


def read_text_records(
    path: str, format_name: str, encoding: str, keys: RecordKeys, note: Callable[[str], object]
) -> Iterator[TextRecord | None]:
    """None marks a stall."""
    source, text_key, id_key = source_name(path), keys.text or "text", keys.id or "id"
    required = [text_key, *filter(None, [keys.id]), *keys.kept]
    is_csv = format_name == "csv"
    rows = read_rows(path, encoding, required, [id_key]) if is_csv else read_records(path, encoding)
    unseen, line = keys.kept, 0
    for row in rows:
        if row is None:
            yield None
            continue
        line, record = row
        text = record_text(record, text_key, source, line, "see --text-key")
        name = record_id(record, id_key)
        if is_csv:
            name = name and name.strip()
        if keys.id and not name and (text.strip() or not is_csv):
            raise UserError(f"no id under the key {excerpt(id_key)}; see --id-key", source, line)
        unseen = unseen and tuple(key for key in unseen if key not in record)
        fields = {key: record_id(record, key) or "" for key in keys.kept}
        yield TextRecord(name or f"{source}:{line}", text, fields)
    if unseen and line:
        note(f"{source}: no record has the key {excerpt(unseen[0])}; see --keep")

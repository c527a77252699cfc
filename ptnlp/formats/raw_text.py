"""Reading raw text, and refusing CoNLL-U, markup, JSON and tables given in its place."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice

from ptnlp.files.errors import UserError
from ptnlp.files.other_formats import PANDOC, OtherFormat, markup_format
from ptnlp.files.streams import source_name, split_suffix, text_and_stalls

# The format is checked again as each chunk arrives, up to either of these limits.
_HEAD_CHARACTERS, _HEAD_CHUNKS = 1 << 16, 50
_HEAD_ROWS = 20
_CONLLU_START = re.compile(
    r"""\s*+ (?: \#\ ?(?:global\.columns|sent_id|text|newdoc[ _]id|newpar\ id)\ =
               | (?:\#[^\n]*\n)*+ 1(?:-\d+)? (?:\t[^\t\n]+){9} )""",
    re.VERBOSE,
)
JSON_START = re.compile(r'\s*+(?:\[\s*+)?\{\s*+"[^"\n]*+"\s*+:')
_XML_START = re.compile(r"\s*+<(?:\?xml\s|!DOCTYPE\s|([\w:]++)(?:\s[^<>]*+)?>(?s:.*)</\1>)")
_HAREM = re.compile(r"<(?:colHAREM|DOC)\b")
_COLUMN_NAME = re.compile(r"[^\W\d]\w*")
_LIST_MARK = re.compile(r"\W*|\W?\w{1,4}(?:\.\d+)*[.):]|\d+(?:\.\d+)+")
_TIGHT_COMMA = re.compile(r"\D,|,\D")
_AS_ROWS = "name the column of text in: ptnlp-tokenize --csv --text-key NAME FILE"
_AS_RECORDS = (
    "name the key of the text in: mlr --ijson --ojsonl -S cat FILE | ptnlp-tokenize --text-key NAME"
)
_TABLES = {
    "\t": OtherFormat("a table", f"ptnlp-tag reads columns of words; for rows of text, {_AS_ROWS}"),
    ";": OtherFormat("CSV", _AS_ROWS),
    ",": OtherFormat("CSV", _AS_ROWS),
}
PLAIN_OPTION = "give --plain, if it is plain text"


def read_raw_text(
    path: str,
    encoding: str | None = None,
    *,
    is_plain: bool = False,
    way_through: str = PLAIN_OPTION,
) -> Iterator[str]:
    """A file's chunks, with an empty one at a stall. `is_plain` skips the check of its format."""
    chunks = text_and_stalls(path, encoding)
    return chunks if is_plain else _refusing_other_formats(chunks, source_name(path), way_through)


def _refusing_other_formats(chunks: Iterable[str], source: str, way_through: str) -> Iterator[str]:
    head, n_chunks = "", 0
    for chunk in chunks:
        if chunk and len(head) < _HEAD_CHARACTERS and n_chunks < _HEAD_CHUNKS:
            head, n_chunks = head + chunk, n_chunks + 1
            if _CONLLU_START.match(head):
                message = (
                    "this is CoNLL-U already; give it to ptnlp-tag, "
                    "or get its text with ptnlp-convert --to text"
                )
                raise UserError(message, source, 1)
            if other := other_format(head, source):
                raise other.error(source, way_through)
        yield chunk


def other_format(head: str, source: str) -> OtherFormat | None:
    """The format that the start of a text or its suffix shows, or None for plain text."""
    suffix = split_suffix(source)[1].lower()
    if other := markup_format(head):
        return other
    if suffix in (".html", ".htm", ".xhtml"):
        return OtherFormat("HTML", PANDOC.format("html"))
    if JSON_START.match(head):
        if head.lstrip()[0] == "{" and "}" in head.lstrip().partition("\n")[0]:
            return OtherFormat("JSON Lines", "ptnlp-tokenize --jsonl reads it")
        return OtherFormat("JSON", _AS_RECORDS)
    if _XML_START.match(head):
        if _HAREM.search(head):
            return OtherFormat("HAREM's XML", "ptnlp-convert --to conllu reads it")
        return OtherFormat("XML", "get its text with: xmllint --xpath 'string(/)' FILE")
    for separator, table in _TABLES.items():
        if separator in head and _is_table(head, separator):
            return table
    if suffix in (".csv", ".tsv"):
        first_line = head.partition("\n")[0]
        return _TABLES[max(",;\t" if suffix == ".csv" else "\t", key=first_line.count)]
    return None


def _is_table(head: str, separator: str) -> bool:
    """A table has rows of one width. In prose, a space or a decimal follows the separator."""
    rows: list[list[str]] = []
    with suppress(csv.Error):
        reader = filter(None, csv.reader(io.StringIO(head, newline=None), delimiter=separator))
        rows += islice(reader, 1)
        rows += islice(reader, _HEAD_ROWS) if rows and len(rows[0]) > 1 else ()
    if len(rows) > 2 and len(rows[-1]) < len(rows[0]):
        rows.pop()  # The rest of it has not arrived.
    if len(rows) < 2 or any(len(row) != len(rows[0]) for row in rows):
        return False
    # Under a header, one row is evidence enough. pandas leaves the first name empty.
    if all(map(_COLUMN_NAME.fullmatch, rows[0][not rows[0][0] :])):
        return len(rows[0]) > 2 or bool(rows[0][0])
    # Indented paragraphs, numbered items and speakers' turns have a tab too.
    is_list = len(rows[0]) == 2 and all(
        _LIST_MARK.fullmatch(row[0]) or row[0].endswith(":") for row in rows
    )
    return (
        len(rows) > 2
        and not is_list
        and all(sum(map(bool, map(str.strip, row))) > 1 for row in rows[1:])
        and not any(cell.startswith(" ") for row in rows for cell in row[1:])
        and (separator != "," or all(_TIGHT_COMMA.search(",".join(row)) for row in rows))
    )

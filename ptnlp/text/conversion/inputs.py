"""What ptnlp-convert reads: the annotated formats, and raw documents with offsets."""

from collections.abc import Iterable, Iterator
from itertools import chain
from typing import NamedTuple

from ptnlp.text.conversion.document import Document, DocumentOptions, without_overlaps
from ptnlp.text.conversion.json_documents import read_json_lines, read_json_list
from ptnlp.text.conversion.report import Report
from ptnlp.text.detection import XML_START
from ptnlp.text.jsonl import is_named_jsonl
from ptnlp.text.reader import ReadOptions, parse_text
from ptnlp.text.sentence import Sentence
from ptnlp.text.source import STDIN, OnStall, read_text, source_name, split_suffix, standard_input
from ptnlp.text.tokenizer.guard import JSON_START

# Enough of an opening bracket and what follows it to tell JSON or XML from a column file.
HEAD_CHARACTERS = 200
# Decoding this and encoding it again gives any bytes back.
RAW = "latin-1"


class Contents(NamedTuple):
    """A file holds one kind, and the other is None."""

    sentences: Iterable[Sentence] | None = None
    documents: Iterable[Document] | None = None


def read_input(
    path: str, reading: ReadOptions, options: DocumentOptions, report: Report, on_stall: OnStall
) -> Contents:
    source, is_free = source_name(path), not (reading.format or reading.columns)
    declares_encoding = is_free and reading.encoding == ReadOptions().encoding and _is_xml(path)
    head, text = _with_head(
        read_text(path, RAW if declares_encoding else reading.encoding, on_stall)
    )
    is_json = JSON_START.match(head) or options.text_key or options.id_key or is_named_jsonl(path)
    if head and (declares_encoding or (is_free and XML_START.match(head))):
        # Only this path pays for loading the XML parser.
        from ptnlp.text.conversion.harem import read_xml

        chunks = (chunk.encode(RAW) for chunk in text) if declares_encoding else text
        documents = read_xml(chunks, source, options, report)
    elif is_free and is_json:
        read = read_json_list if head.lstrip().startswith("[") else read_json_lines
        documents = read(text, source, options, report)
    else:
        return Contents(sentences=parse_text(text, source, reading))
    return Contents(documents=_flattened(documents, report) if options.drop_overlaps else documents)


def _is_xml(path: str) -> bool:
    if path == STDIN:
        return standard_input().peek().startswith(b"<?xml")
    return split_suffix(path)[1].lower() == ".xml"


def _with_head(chunks: Iterator[str]) -> tuple[str, Iterator[str]]:
    head = next(chunks, "")
    while head.lstrip()[:1] in "[{<" and len(head) < HEAD_CHARACTERS:
        if "\n\n" in head.lstrip() or JSON_START.match(head) or not (more := next(chunks, "")):
            break
        head += more
    return head, chain([head], chunks)


def _flattened(documents: Iterable[Document], report: Report) -> Iterator[Document]:
    for document in documents:
        entities = without_overlaps(document.entities)
        if len(entities) < len(document.entities):
            report.leave_out("entities that overlap longer ones")
        yield document._replace(entities=entities)

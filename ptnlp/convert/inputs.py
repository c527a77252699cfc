"""What ptnlp-convert reads: the annotated formats, and raw documents with offsets."""

from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import NamedTuple

from ptnlp.corpus.labels import ClassNames
from ptnlp.corpus.sentence import Sentence
from ptnlp.files.streams import STDIN, OnStall, read_text, source_name, split_suffix, standard_input
from ptnlp.formats.detection import XML_START
from ptnlp.formats.document import Document, DocumentOptions, Entity, without_overlaps
from ptnlp.formats.hugging_face import holds_tokens, read_token_records
from ptnlp.formats.json_documents import read_json_documents
from ptnlp.formats.json_records import read_entries
from ptnlp.formats.json_values import LIST_START
from ptnlp.formats.jsonl import is_named_jsonl
from ptnlp.formats.raw_text import JSON_START
from ptnlp.formats.reader import ReadOptions, parse_text
from ptnlp.formats.remarks import Remarks

# Enough of an opening bracket and what follows it to tell JSON or XML from a column file.
HEAD_CHARACTERS = 200
# Decoding this and encoding it again gives any bytes back.
RAW = "latin-1"


class Contents(NamedTuple):
    """A file holds one kind, and the other is None."""

    sentences: Iterable[Sentence] | None = None
    documents: Iterable[Document] | None = None


def read_input(
    path: str, reading: ReadOptions, options: DocumentOptions, report: Remarks, on_stall: OnStall
) -> Contents:
    source, is_free = source_name(path), not (reading.format or reading.columns)
    declares_encoding = is_free and reading.encoding == ReadOptions().encoding and _is_xml(path)
    head, text = _with_head(
        read_text(path, RAW if declares_encoding else reading.encoding, on_stall)
    )
    if head and (declares_encoding or (is_free and XML_START.match(head))):
        # Only this path pays for loading the XML parser.
        from ptnlp.formats.harem_xml import read_xml

        chunks = (chunk.encode(RAW) for chunk in text) if declares_encoding else text
        documents = read_xml(chunks, source, options, report)
    elif is_free and _is_json(path, head, options):
        entries = read_entries(text, source, options, report)
        first = list(islice(entries, 1))
        if first and holds_tokens(first[0], options):
            return Contents(sentences=read_token_records(chain(first, entries), options, report))
        documents = read_json_documents(chain(first, entries), options, report)
    else:
        return Contents(sentences=parse_text(text, source, reading))
    documents = _with_one_name_per_class(documents)
    return Contents(documents=_flattened(documents, report) if options.drop_overlaps else documents)


def _is_json(path: str, head: str, options: DocumentOptions) -> bool:
    is_named = is_named_jsonl(path) or split_suffix(path)[1].lower() == ".json"
    has_keys = options.text_key or options.id_key
    return bool(is_named or has_keys or JSON_START.match(head) or LIST_START.match(head))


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


def _with_one_name_per_class(documents: Iterable[Document]) -> Iterator[Document]:
    classes = ClassNames()
    for document in documents:
        named = {Entity(start, end, classes.name(label)) for start, end, label in document.entities}
        yield document._replace(entities=sorted(named))


def _flattened(documents: Iterable[Document], report: Remarks) -> Iterator[Document]:
    for document in documents:
        entities = without_overlaps(document.entities)
        if len(entities) < len(document.entities):
            report.leave_out("entities that overlap longer ones")
        yield document._replace(entities=entities)

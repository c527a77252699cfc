"""What ptnlp-convert reads: the annotated formats, and raw documents with offsets."""

from collections.abc import Iterable, Iterator
from itertools import chain, islice

from ptnlp.corpus.labels import ClassNames
from ptnlp.corpus.sentence import Sentence
from ptnlp.files.streams import STDIN, OnStall, read_text, source_name, split_suffix, standard_input
from ptnlp.formats.detection import XML_START
from ptnlp.formats.document import Document, DocumentOptions, without_overlaps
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
# Any bytes survive a round trip through this encoding, so expat can decode them itself.
RAW = "latin-1"


def read_input(
    path: str, reading: ReadOptions, options: DocumentOptions, report: Remarks, on_stall: OnStall
) -> tuple[Iterable[Sentence] | None, Iterable[Document] | None]:
    """A file's sentences or its documents, whichever it holds; the other is None."""
    source, may_guess = source_name(path), not (reading.format or reading.columns)
    declares_encoding = may_guess and reading.encoding == ReadOptions().encoding and _is_xml(path)
    encoding = RAW if declares_encoding else reading.encoding
    head, text = _with_head(read_text(path, encoding, on_stall))
    if head and (declares_encoding or (may_guess and XML_START.match(head))):
        # Imported here to keep start-up short.
        from ptnlp.formats.harem_xml import read_xml

        chunks = (chunk.encode(RAW) for chunk in text) if declares_encoding else text
        documents = read_xml(chunks, source, options, report)
    elif may_guess and _is_json(path, head, options):
        entries = read_entries(text, source, options, report)
        first = list(islice(entries, 1))
        if first and holds_tokens(first[0], options):
            return read_token_records(chain(first, entries), options, report), None
        documents = read_json_documents(chain(first, entries), options, report)
    else:
        return parse_text(text, source, reading), None
    return None, _tidied(documents, options.drop_overlaps, report)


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
    # An empty chunk would mean that the input has stalled.
    return head, chain([head] if head else [], chunks)


def _tidied(documents: Iterable[Document], flatten: bool, report: Remarks) -> Iterator[Document]:
    """Give each class one spelling and, if `flatten`, drop the entities that overlap."""
    classes = ClassNames()
    for document in documents:
        named = sorted({e._replace(label=classes.name(e.label)) for e in document.entities})
        entities = without_overlaps(named) if flatten else named
        if len(entities) < len(named):
            report.leave_out("entities that overlap longer ones")
        yield document._replace(entities=entities)

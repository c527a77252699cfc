"""What ptnlp-convert reads: the annotated formats, and raw documents with offsets."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, groupby
from typing import cast

from ptnlp.text.conversion.harem import read_documents
from ptnlp.text.conversion.standoff import Document, annotated_sentences
from ptnlp.text.detection import HAREM_JSON
from ptnlp.text.reader import ReadOptions, parse_text
from ptnlp.text.sentence import Sentence
from ptnlp.text.source import STDIN, OnStall, read_text, source_name
from ptnlp.text.spacing import rebuild_text

# Enough of an opening `[` and what follows it to tell JSON from a column file.
HEAD_CHARACTERS = 200


def read_inputs(
    paths: Sequence[str], options: ReadOptions, on_stall: OnStall
) -> Iterator[Sentence | Document]:
    for path in paths or [STDIN]:
        chunks = read_text(path, options.encoding, on_stall)
        head = next(chunks, "")
        while head.lstrip().startswith("[") and len(head) < HEAD_CHARACTERS and "\n\n" not in head:
            if not (more := next(chunks, "")):
                break
            head += more
        text = chain([head], chunks)
        if HAREM_JSON.match(head) and not options.format:
            yield from read_documents(text, source_name(path))
        else:
            yield from parse_text(text, source_name(path), options)


def as_sentences(items: Iterable[Sentence | Document]) -> Iterator[Sentence]:
    for item in items:
        yield from annotated_sentences(item) if isinstance(item, Document) else [item]


def as_text(items: Iterable[Sentence | Document]) -> Iterator[str]:
    """A document's text is written as it is, and parted from the next by a blank line."""
    ending = ""
    for kind, run in groupby(items, type):
        if kind is Sentence:
            for piece in rebuild_text(cast(Iterable[Sentence], run)):
                ending = piece[-2:] or ending
                yield piece
            continue
        for document in cast(Iterable[Document], run):
            text = document.text if document.text.endswith("\n") else document.text + "\n"
            is_parted = not ending or "\n\n" in ending + text[0]
            yield text if is_parted else "\n" + text
            ending = text[-2:]

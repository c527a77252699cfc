"""ptnlp-convert's work: converting files of any format, one after another, to one output."""

from collections.abc import Callable, Iterable, Iterator
from typing import BinaryIO, NamedTuple

from ptnlp.convert.inputs import read_input
from ptnlp.convert.placeholder_tree import with_trees
from ptnlp.convert.relabelling import relabel
from ptnlp.convert.retagging import retag
from ptnlp.convert.to_columns import to_columns, to_wordtag
from ptnlp.convert.to_conllu import to_conllu, to_cupt
from ptnlp.convert.to_parsemetsv import join_companion, to_parsemetsv
from ptnlp.convert.to_vrt import VerticalWriter
from ptnlp.convert.tokenizing import annotated_sentences
from ptnlp.corpus.documents import opened_document
from ptnlp.corpus.sentence import Sentence
from ptnlp.corpus.spacing import rebuild_text
from ptnlp.corpus.tag_schemes import SCHEMES
from ptnlp.formats.document import Document, DocumentOptions
from ptnlp.formats.jsonl_writer import TRIPLE_KEYS, RecordWriter
from ptnlp.formats.reader import ReadOptions, read_sentences
from ptnlp.formats.remarks import Remarks
from ptnlp.formats.writer import SentenceWriter

CONVERTERS = {
    "conllu": to_conllu,
    "cupt": to_cupt,
    "parsemetsv": to_parsemetsv,
    "columns": to_columns,
    "wordtag": to_wordtag,
}
JSONL, DOCCANO, TEXT, VRT = "jsonl", "doccano", "text", "vrt"
RECORD_FORMATS = (JSONL, DOCCANO)

# Passes sentences on unchanged, inspecting them as they are read.
Watcher = Callable[[Iterable[Sentence]], Iterable[Sentence]]


class Conversion(NamedTuple):
    """Without a `target`, sentences keep their format and documents become CoNLL-U."""

    target: str | None
    scheme: str | None = None
    fields: tuple[str, ...] = ()
    companion: str | None = None
    placeholder_tree: bool = False
    entities_key: str = TRIPLE_KEYS[0]
    per_sentence: bool = False
    reading: ReadOptions = ReadOptions()
    documents: DocumentOptions = DocumentOptions()


class Converter:
    def __init__(self, request: Conversion, stream: BinaryIO, watch: Watcher) -> None:
        self.report = Remarks(wants_labels=request.target != TEXT)
        self._request, self._stream, self._watch = request, stream, watch
        self._writer = SentenceWriter(stream)
        counts_utf16 = request.target == DOCCANO
        self._records = RecordWriter(stream, request.entities_key, counts_utf16, self.report)
        self._vertical = VerticalWriter(stream, request.fields, self.report)
        # The last two characters of the text so far.
        self._ending = ""
        self._opens_document = False

    def convert(self, path: str) -> None:
        request, report = self._request, self.report
        sentences, documents = read_input(
            path, request.reading, request.documents, report, self._stream.flush
        )
        if documents is None:
            sentences = self._with_companion(self._watch(sentences or ()))
            if label_map := request.documents.label_map:
                sentences = relabel(sentences, label_map, request.fields)
            self._write_sentences(sentences)
        elif request.target == TEXT:
            self._write_texts(documents)
        elif request.target in RECORD_FORMATS and not request.per_sentence:
            for document in documents:
                self._records.write_document(document)
        else:
            tokenized = (s for document in documents for s in annotated_sentences(document, report))
            self._write_sentences(self._with_companion(tokenized))

    def remarks(self) -> list[str]:
        declared = self._vertical.declarations()
        return self.report.lines() + ([f"for cwb-encode: {declared}"] if declared else [])

    def _with_companion(self, sentences: Iterable[Sentence]) -> Iterable[Sentence]:
        if not (companion := self._request.companion):
            return sentences
        companions = read_sentences(companion, ReadOptions(self._request.reading.encoding))
        return join_companion(sentences, companions, self.report)

    def _write_sentences(self, sentences: Iterable[Sentence]) -> None:
        request = self._request
        if request.target == TEXT:
            for piece in rebuild_text(self._noting_documents(sentences)):
                self._write_text(piece)
            return
        if request.target in RECORD_FORMATS:
            self._records.write_sentences(sentences, request.fields, request.per_sentence)
            return
        if request.target == VRT:
            self._vertical.write(sentences)
            return
        if request.target:
            sentences = CONVERTERS[request.target](sentences, request.fields, self.report)
        if request.scheme:
            sentences = retag(sentences, SCHEMES[request.scheme], request.fields)
        if request.placeholder_tree:
            sentences = with_trees(sentences, self.report)
        for sentence in sentences:
            self._writer.write(sentence)

    def _noting_documents(self, sentences: Iterable[Sentence]) -> Iterator[Sentence]:
        for sentence in sentences:
            self._opens_document |= opened_document(sentence) is not None
            yield sentence

    def _write_texts(self, documents: Iterable[Document]) -> None:
        """Write each document's text as it is, with a blank line between documents."""
        for document in documents:
            text = document.text if document.text.endswith("\n") else document.text + "\n"
            is_parted = not self._ending or "\n\n" in self._ending + text[0]
            self._write_text(text if is_parted else "\n" + text)

    def _write_text(self, text: str) -> None:
        # A document that ends without a space would run into the first word of the next.
        if self._opens_document and self._ending[-1:].strip() and text[:1].strip():
            text = "\n\n" + text
        self._opens_document = False
        self._stream.write(text.encode())
        self._ending = text[-2:] or self._ending

"""Writing JSON Lines: a record for each document, with its entities at character offsets."""

import json
import shutil
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, tee
from operator import itemgetter
from tempfile import SpooledTemporaryFile
from typing import BinaryIO

from ptnlp.corpus.documents import Meta, meta_name, opened_document, stated_meta
from ptnlp.corpus.layout import NER, TAG
from ptnlp.corpus.sentence import Sentence
from ptnlp.corpus.spacing import placed_words, rebuild_text, spaced_text
from ptnlp.corpus.span_tags import SpanTags
from ptnlp.corpus.vmwe_codes import source_id
from ptnlp.formats.columns import as_comment
from ptnlp.formats.document import Document, Entity
from ptnlp.formats.json_offsets import in_utf16
from ptnlp.formats.remarks import Remarks

# doccano's keys and that of spaCy's training examples hold triples; the others hold objects.
TRIPLE_KEYS = ("label", "labels", "entities")
OBJECT_KEYS = ("ents", "spans")
_OWN_KEYS = ("id", "text", *TRIPLE_KEYS, *OBJECT_KEYS)
# A longer document waits on disk until it is whole.
BYTES_IN_MEMORY = 1 << 20

_encode = json.JSONEncoder(ensure_ascii=False).encode


class RecordWriter:
    def __init__(self, stream: BinaryIO, key: str, counts_utf16: bool, report: Remarks) -> None:
        self._stream, self._key, self._report = stream, key, report
        self._counts_utf16 = counts_utf16
        self._empty_fields: set[str] = set()

    def write_document(self, document: Document) -> None:
        if self._key in document.extras:
            self._report.leave_out(f"what {self._key} held (see --entities-key)")
        record = {"id": document.name, "text": "", **document.extras}
        record |= {
            "text": document.text,
            self._key: self._items(document.entities, document.text, 0),
        }
        self._stream.write(_as_json(record) + b"\n")

    def write_sentences(
        self, sentences: Iterable[Sentence], chosen: Sequence[str], per_sentence: bool
    ) -> None:
        self._tags = SpanTags()
        self._empty_fields = set(chosen)
        for (_, name, is_whole, meta), run in groupby(
            _with_records(sentences, per_sentence), itemgetter(0)
        ):
            members = (sentence for _, sentence in run)
            fields = {meta_name(key, _OWN_KEYS): value for key, value in meta.items()}
            if is_whole:
                self._write_whole_document(name, fields, members, chosen)
                continue
            for sentence in members:
                text = spaced_text(sentence, as_written=True)[0].lstrip()
                entities = self._entities(sentence, text, chosen)
                self.write_document(Document(name, text, entities, sentence.source, None, fields))
        for field in self._empty_fields:
            self._report.remark(f"no entity is in {field} (see --field)")

    def _write_whole_document(
        self,
        name: str,
        fields: dict[str, str],
        sentences: Iterable[Sentence],
        chosen: Sequence[str],
    ) -> None:
        with (
            SpooledTemporaryFile(BYTES_IN_MEMORY) as opening,
            SpooledTemporaryFile(BYTES_IN_MEMORY) as closing,
        ):
            opening.write(_as_json({"id": name, "text": ""})[:-2])
            closing.write(b'", ' + _as_json({**fields, self._key: []})[1:-2])
            offset, comma = 0, b""
            originals, spaced = tee(sentences)
            # A last line break that MISC does not state is no part of a record.
            for sentence, text in zip(originals, rebuild_text(spaced), strict=False):
                opening.write(_as_json(text)[1:-1])
                if entities := self._entities(sentence, text, chosen):
                    closing.write(comma + _as_json(self._items(entities, text, offset))[1:-1])
                    comma = b", "
                offset += len(text.encode("utf-16-le")) // 2 if self._counts_utf16 else len(text)
            closing.write(b"]}\n")
            for part in (opening, closing):
                part.seek(0)
                shutil.copyfileobj(part, self._stream)

    def _entities(self, sentence: Sentence, text: str, chosen: Sequence[str]) -> list[Entity]:
        columns = sentence.layout.columns
        field = chosen[0] if chosen else TAG if TAG in columns else NER
        self._report.keep_only(sentence, [field])
        if not (chosen or field in columns or "MISC" in columns):
            return []
        if not (spans := self._tags.spans(sentence, field)):
            return []
        self._empty_fields.discard(field)
        own, starts, ends, _ = placed_words(sentence, as_written=True)
        # `text` may open with more or less white space than the sentence's own.
        shift = text.index(own[starts[0] : ends[0]]) - starts[0]
        return [Entity(shift + starts[at[0]], shift + ends[at[-1]], label) for label, at in spans]

    def _items(self, entities: list[Entity], text: str, offset: int) -> Sequence[object]:
        """The entities of a text that stands at `offset` in its record."""
        counted = in_utf16(entities, text) if self._counts_utf16 else entities
        entities = [Entity(offset + start, offset + end, label) for start, end, label in counted]
        return entities if self._key in TRIPLE_KEYS else [entity._asdict() for entity in entities]


def _as_json(value: object) -> bytes:
    """A lone surrogate, which UTF-8 cannot hold, is written as a JSON escape."""
    return _encode(value).encode(errors="backslashreplace")


def _with_records(
    sentences: Iterable[Sentence], per_sentence: bool
) -> Iterator[tuple[tuple[int, str, bool, Meta], Sentence]]:
    """Each sentence with its record: a number, an id, if it is a whole document, and its fields."""
    number, name, in_document, meta = 0, "", False, Meta()
    comments: list[str] = []
    for sentence in sentences:
        comments += sentence.comments
        if not sentence.words:
            continue
        sentence.comments, comments = comments, []
        opened = opened_document(sentence)
        if opened is not None or not number:
            meta = stated_meta(sentence)
        sentence.comments = list(map(as_comment, sentence.comments))
        if opened is not None or not in_document:
            # Text tokenized from a pipe has paragraphs, but no name.
            is_text = opened is not None or any(c.startswith("# newpar") for c in sentence.comments)
            number, in_document = number + 1, is_text and not per_sentence
            stated_id = (
                opened if in_document else sentence.comment("sent_id") or source_id(sentence)
            )
            name = stated_id or f"{sentence.source}:{sentence.line}"
        yield (number, name, in_document, meta), sentence

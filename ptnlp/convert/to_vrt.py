"""The vertical text of CWB and Sketch Engine: a word a line, between lines of XML tags."""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import BinaryIO

from ptnlp.convert.to_conllu import tag_as_field
from ptnlp.corpus.documents import opens_paragraph
from ptnlp.corpus.layout import MWE, NER, VMWE_TAGS
from ptnlp.corpus.sentence import Sentence
from ptnlp.corpus.span_tags import SpanTags
from ptnlp.corpus.tag_schemes import OUTSIDE
from ptnlp.corpus.vmwe_codes import BLANK, read_expressions
from ptnlp.files.escaping import on_one_line
from ptnlp.formats.remarks import Remarks
from ptnlp.query.selection import folded
from ptnlp.query.sentence_ids import LocatedSentence, located

# Always the same, so that one cwb-encode command fits every corpus.
DEFAULT_FIELDS = ("LEMMA", "UPOS", "XPOS", "FEATS", "DEPREL", NER, MWE)
# What XML forbids, or another program would take for the end of a line.
_UNSAFE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff\ufffe\uffff]")


class VerticalWriter:
    def __init__(self, stream: BinaryIO, chosen: Sequence[str], report: Remarks) -> None:
        self._stream, self._chosen, self._report = stream, chosen, report
        self._fields = chosen or DEFAULT_FIELDS
        self._tags = SpanTags()
        # The attribute for each field of the documents so far.
        self._attributes: dict[str, str] = {}
        self._has_written = False

    def write(self, sentences: Iterable[Sentence]) -> None:
        """Write one file's sentences."""
        if not self._chosen:
            sentences = tag_as_field(sentences, (), self._report)
        last: LocatedSentence | None = None
        try:
            for where in located(sentences):
                if last is None or where.meta is not last.meta:
                    opening = "</p>\n</text>\n" * bool(last) + self._text_tag(where) + "<p>\n"
                else:
                    opening = "</p>\n<p>\n" * opens_paragraph(where.sentence)
                self._stream.write((opening + self._sentence(where)).encode())
                last = where
        finally:
            # Also after an error, since the next file may still be converted.
            if last:
                self._stream.write(b"</p>\n</text>\n")
                self._has_written = True

    def declarations(self) -> str | None:
        """The options that tell cwb-encode what has been written."""
        names: dict[str, str] = {}
        for field in self._fields:
            _name(field.removeprefix("PARSEME:"), names, "word")
        columns = " ".join(f"-P {name}" for name in names.values())
        text = "+".join(["text:0", "id", *self._attributes.values()])
        return f"{columns} -S {text} -S p:0 -S s:0+id -S mwt:0+form" if self._has_written else None

    def _text_tag(self, where: LocatedSentence) -> str:
        fields = {_name(key, self._attributes, "id"): value for key, value in where.meta.items()}
        return _tag("text", {"id": where.document, **fields})

    def _sentence(self, where: LocatedSentence) -> str:
        sentence = where.sentence
        self._report.keep_only(sentence, self._fields)
        columns = [self._column(sentence, field) for field in self._fields]
        lines = list(map("\t".join, zip(sentence.forms(), *columns, strict=True)))
        lines = _escaped("\n".join(lines)).split("\n")
        for start, end, form in sentence.ranges():
            lines[start] = _tag("mwt", {"form": form}) + lines[start]
            lines[end - 1] += "\n</mwt>"
        return _tag("s", {"id": where.sentence_id}) + "\n".join(lines) + "\n</s>\n"

    def _column(self, sentence: Sentence, field: str) -> list[str]:
        if field == MWE and VMWE_TAGS in sentence.layout.columns:
            raise sentence.error(f"the expressions are in {VMWE_TAGS}; use ptnlp-vmwe-decode")
        if field == MWE or not (self._chosen or sentence.layout.holds(field)):
            values = [BLANK] * len(sentence.words)
            is_annotated = field in sentence.layout.columns
            for span in read_expressions(sentence, allow_blind=True) if is_annotated else ():
                for position in span.positions:
                    earlier = f"{values[position]};" if values[position] != BLANK else ""
                    values[position] = earlier + span.label
            return values
        values = sentence.values(field)
        if "" in values:
            values = [value or BLANK for value in values]
        if field != NER or values.count(BLANK) == len(values):
            return values
        return self._tags.respell([OUTSIDE if x == BLANK else x for x in values])


def _name(key: str, names: dict[str, str], reserved: str) -> str:
    """The key's attribute, which is added to `names`. CWB takes only ASCII, in lower case."""
    if key not in names:
        stem = re.sub("[^a-z0-9]+", "_", folded(key)).strip("_")
        name = stem = stem if stem[:1].isalpha() else f"x{stem}"
        taken, number = {reserved, *names.values()}, 1
        while name in taken:
            number += 1
            name = f"{stem}_{number}"
        names[key] = name
    return names[key]


def _tag(element: str, attributes: Mapping[str, str]) -> str:
    for name, value in attributes.items():
        text = value if value.isalnum() else _escaped(on_one_line(value)).replace('"', "&quot;")
        element += f' {name}="{text}"'
    return f"<{element}>\n"


def _escaped(text: str) -> str:
    text = text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
    if text.replace("\t", " ").replace("\n", " ").isprintable():
        return text
    return _UNSAFE.sub(lambda unsafe: ascii(unsafe[0])[1:-1], text)

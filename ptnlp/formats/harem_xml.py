"""Reading HAREM's XML, with its alternatives and vague classes resolved to one label."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from xml.etree.ElementTree import Element

from ptnlp.corpus.tag_schemes import OUTSIDE
from ptnlp.files.errors import UserError
from ptnlp.formats.document import Document, DocumentOptions, Entity
from ptnlp.formats.harem_elements import DocumentParser
from ptnlp.formats.remarks import Remarks

# A piece of text, and its class or `O`.
Piece = tuple[str, str]
XML_SPACE = " \t\r\n"
SPACES = re.compile(f"[{XML_SPACE}]+")
PARAGRAPH_BREAK = "\n\n"


def read_xml(
    chunks: Iterable[str] | Iterable[bytes], source: str, options: DocumentOptions, report: Remarks
) -> Iterator[Document]:
    reader = _Reader(options, report)
    for line, element in DocumentParser(source).documents(chunks):
        text, entities = _assemble(reader.contents(element, in_paragraph=False))
        if _is_misread_utf8(text):
            message = "the text is UTF-8, but the file declares otherwise; correct its first line"
            raise UserError(message, source, line)
        yield Document(element.get("DOCID") or f"{source}:{line}", text, entities, source, line, {})


class _Reader:
    def __init__(self, options: DocumentOptions, report: Remarks) -> None:
        self._options, self._report = options, report

    def contents(self, element: Element, in_paragraph: bool) -> list[Piece]:
        """An element's pieces. In a paragraph, line breaks and indentation become a space."""
        pieces = [(element.text or "", OUTSIDE)]
        for child in element:
            pieces += [*self._pieces(child, in_paragraph), (child.tail or "", OUTSIDE)]
        return [(SPACES.sub(" ", text) if in_paragraph else text, label) for text, label in pieces]

    def _pieces(self, element: Element, in_paragraph: bool) -> list[Piece]:
        if element.tag == "OMITIDO":
            if self._options.omitted == "drop":
                self._report.leave_out("the text of OMITIDO")
                return [(" ", OUTSIDE)]
            self._report.remark("the text of OMITIDO stays, but is not annotated (see --omitted)")
        pieces = self.contents(element, in_paragraph or element.tag == "P")
        if element.tag == "P":
            return [(PARAGRAPH_BREAK, OUTSIDE), *_stripped(pieces), (PARAGRAPH_BREAK, OUTSIDE)]
        if element.tag == "EM":
            return [("".join(text for text, _ in pieces), self._label(element.get("CATEG", "")))]
        return self._alternative(pieces) if element.tag == "ALT" else pieces

    def _label(self, categ: str) -> str:
        options = self._options
        classes = categ.replace("|", " ").split()
        if not classes and options.no_categ == OUTSIDE:
            self._report.leave_out("entities without CATEG (see --no-categ)")
            return OUTSIDE
        mapped = dict.fromkeys(map(options.label, classes or [options.no_categ]))
        kept = [label for label in mapped if label != OUTSIDE] or [OUTSIDE]
        if len(kept) == 1:
            return kept[0]
        self._report.remark(f"vague classes were settled by --vague {options.vague}")
        joined = "+".join(sorted(kept))
        return {"first": kept[0], "last": kept[-1], "join": joined, "drop": OUTSIDE}[options.vague]

    def _alternative(self, pieces: list[Piece]) -> list[Piece]:
        alternatives: list[list[Piece]] = [[]]
        for text, label in pieces:
            first, *others = text.split("|") if label == OUTSIDE else [text]
            alternatives[-1].append((first, label))
            alternatives += [[(other, label)] for other in others]
        self._report.remark(f"alternatives were settled by --alt {self._options.alt}")
        chosen = max(alternatives, key=self._score)
        # The space at the ends of the element belongs to every alternative.
        whole = "".join(text for text, _ in pieces)
        before, after = (" " if end.isspace() else "" for end in (whole[:1], whole[-1:]))
        return [(before, OUTSIDE), *_stripped(chosen), (after, OUTSIDE)]

    def _score(self, alternative: list[Piece]) -> int:
        sizes = [len("".join(text.split())) for text, label in alternative if label != OUTSIDE]
        scores = {"first": 0, "most-entities": len(sizes), "most-text": sum(sizes)}
        return scores[self._options.alt]


def _stripped(pieces: list[Piece]) -> list[Piece]:
    filled = [index for index, (text, _) in enumerate(pieces) if text.strip(XML_SPACE)]
    if not filled:
        return []
    kept = pieces[filled[0] : filled[-1] + 1]
    kept[0] = kept[0][0].lstrip(XML_SPACE), kept[0][1]
    kept[-1] = kept[-1][0].rstrip(XML_SPACE), kept[-1][1]
    return kept


def _assemble(pieces: list[Piece]) -> tuple[str, list[Entity]]:
    """Join pieces into a text and its entities. Where spaces meet, the widest one stays."""
    parts: list[str] = []
    entities = []
    gap, length = "", 0
    for text, label in pieces:
        before, core, after = text.partition(text.strip(XML_SPACE) or "\0")
        gap = max(gap, before, key=lambda space: (space.count("\n"), len(space)))
        if core:
            gap = PARAGRAPH_BREAK if gap.count("\n") > 1 else gap
            parts.append(gap + core if parts else core)
            length += len(parts[-1])
            gap = after
            if label != OUTSIDE:
                entities.append(Entity(length - len(core), length, label))
    return "".join(parts), entities


def _is_misread_utf8(text: str) -> bool:
    """An editor that saves as UTF-8 leaves the declaration of ISO-8859-1 in place."""
    with suppress(UnicodeError):
        return text.encode("latin-1").decode() != text
    return False

"""Streaming the DOC elements of HAREM's XML."""

from collections.abc import Iterable, Iterator
from typing import NoReturn
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from ptnlp.files.errors import UserError, excerpt

DOC = "DOC"
# The children allowed in each element.
CONTENTS = {
    DOC: ("P", "EM", "ALT", "OMITIDO"),
    "P": ("EM", "ALT", "OMITIDO"),
    "OMITIDO": ("P", "EM", "ALT"),
    "ALT": ("EM", "OMITIDO"),
    "EM": ("OMITIDO",),
}
DEEPEST = 100
LARGEST_DOC = 10_000_000
FIRST_HAREM = ("DOCID", "GENERO", "ORIGEM", "TEXTO")


class DocumentParser:
    """Upper-cases names. Entities other than the five of XML are refused, never expanded."""

    def __init__(self, source: str) -> None:
        self._source = source
        self._open: list[str] = []
        self._builder = TreeBuilder()
        self._done: list[tuple[int, Element]] = []
        self._line = 0
        self._parser = parser = expat.ParserCreate()
        parser.buffer_text = True
        parser.StartElementHandler, parser.EndElementHandler = self._start, self._end
        parser.CharacterDataHandler = self._text
        parser.EntityDeclHandler = parser.SkippedEntityHandler = self._refuse_entity

    def documents(self, chunks: Iterable[str] | Iterable[bytes]) -> Iterator[tuple[int, Element]]:
        """Each DOC with its line number. Bytes are decoded as the file declares."""
        buffered = 0
        for chunk in chunks:
            done = self._feed(chunk)
            # Text between documents counts too, as the parser buffers a whole comment.
            buffered = 0 if done else buffered + len(chunk)
            if buffered > LARGEST_DOC:
                message = f"over {LARGEST_DOC:,} characters without the end of a <{DOC}>; split it"
                self._fail(message)
            yield from done
        yield from self._feed(b"")
        if not self._line:
            raise UserError(f"no <{DOC}> element, so this is not HAREM's XML", self._source)

    def _feed(self, chunk: str | bytes) -> list[tuple[int, Element]]:
        try:
            self._parser.Parse(chunk, not chunk)
        except expat.ExpatError as error:
            reason = expat.ErrorString(error.code)
            message = f"not valid XML in the encoding that it declares ({reason})"
            raise UserError(message, self._source, error.lineno) from None
        except (LookupError, ValueError) as error:
            message = f"{error}; name the encoding with --encoding"
            raise UserError(message, self._source, 1) from None
        done, self._done = self._done, []
        return done

    def _start(self, name: str, attributes: dict[str, str]) -> None:
        name = name.upper()
        if not self._open:
            if name != DOC:
                return
            self._builder, self._line = TreeBuilder(), self._parser.CurrentLineNumber
        elif name in FIRST_HAREM:
            self._fail(
                f"<{name}> is the First HAREM's own markup, which is not read; use Linguateca's "
                "XML edition of it, such as CDPrimeiroHAREMprimeiroevento.xml"
            )
        elif name not in CONTENTS[self._open[-1]] or len(self._open) > DEEPEST:
            self._fail(f"HAREM's XML has no element {excerpt(name)} inside <{self._open[-1]}>")
        self._open.append(name)
        self._builder.start(name, {key.upper(): value for key, value in attributes.items()})

    def _text(self, text: str) -> None:
        if self._open:
            self._builder.data(text)

    def _end(self, _name: str) -> None:
        if self._open:
            element = self._builder.end(self._open.pop())
            if not self._open:
                self._done.append((self._line, element))

    def _refuse_entity(self, name: str, *_: object) -> None:
        self._fail(f"the XML entity {excerpt(name)} is not expanded; write out its text")

    def _fail(self, message: str) -> NoReturn:
        raise UserError(message, self._source, self._parser.CurrentLineNumber)

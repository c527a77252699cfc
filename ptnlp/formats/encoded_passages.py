"""Cutting a UTF-8 file into passages without decoding it, which is left to the workers."""

import codecs
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from ptnlp.corpus.layout import HEADER, IS_PREDICATE
from ptnlp.files.streams import decode_chunks, read_bytes, source_name
from ptnlp.formats.passages import Passage, cut_passages
from ptnlp.formats.reader import ReadOptions

# What the decoder mends or refuses, or changes the layout. Each has a byte that is seldom seen.
_MARKS = [
    *((byte, byte) for byte in (b"\r", b"\0", b"\x1a")),
    (codecs.BOM_UTF8, b"\xef"),
    (f"\t{IS_PREDICATE}\t".encode(), IS_PREDICATE.encode()),
]


class EncodedPassage(NamedTuple):
    data: bytes
    # The passage but for its text.
    outline: Passage

    def decoded(self) -> Passage:
        try:
            text = self.data.decode()
        except UnicodeError:
            # This raises the error, with its line.
            [text] = decode_chunks([self.data], self.outline.source, "utf-8", self.outline.line)
        return self.outline._replace(text=text)


def read_encoded(path: str, options: ReadOptions) -> Iterator[Passage | EncodedPassage | None]:
    """As `read_passages`, but where whole sentences need no attention they stay bytes.

    The usual reader is given as many blank lines in their place, so it still numbers every line.
    """
    withheld: list[bytes] = []
    may_withhold = False

    def chunks() -> Iterator[bytes | None]:
        was_ordinary = False
        for data in _ending_at_blank_lines(read_bytes(path), lambda: may_withhold):
            is_ordinary = may_withhold and data is not None and _is_ordinary(data)
            # After an ordinary chunk the reader holds nothing back.
            if data and is_ordinary and was_ordinary:
                withheld.append(data)
                data = b"\n" * data.count(b"\n")
            was_ordinary = is_ordinary
            yield data

    is_utf8 = codecs.lookup(options.encoding).name == "utf-8"
    text = decode_chunks(chunks(), path, options.encoding)
    for passage in cut_passages(text, source_name(path), options.format, options.columns):
        if passage:
            may_withhold = is_utf8 and passage.layout.format != "wordtag"
        if passage and withheld:
            yield EncodedPassage(withheld.pop(), passage._replace(text=""))
        else:
            yield passage


def _ending_at_blank_lines(
    chunks: Iterable[bytes | None], is_wanted: Callable[[], bool]
) -> Iterator[bytes | None]:
    """Move what follows a chunk's last blank line to the next chunk, unless the input stalls."""
    rest = b""
    for data in chunks:
        if data and is_wanted():
            end = len(data) if (blank := data.rfind(b"\n\n")) < 0 else blank + 2
            data, rest = rest + memoryview(data)[:end], data[end:]
        elif rest:
            yield rest
            rest = b""
        yield data


def _is_ordinary(data: bytes) -> bool:
    return (
        data.endswith(b"\n\n")
        and HEADER.encode() not in data
        and not any(_holds(data, mark, rare_byte) for mark, rare_byte in _MARKS)
    )


def _holds(data: bytes, mark: bytes, rare_byte: bytes) -> bool:
    """`mark in data`, by way of the search for one byte, which is ten times as quick."""
    at = -1
    while (at := data.find(rare_byte, at + 1)) >= 0:
        if data.startswith(mark, at - mark.index(rare_byte)):
            return True
    return False

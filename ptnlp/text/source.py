"""Files and stdin as a stream of decoded text."""

import codecs
import io
import lzma
import select
import sys
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, nullcontext
from importlib import import_module
from os.path import splitext
from typing import cast

from ptnlp.text.errors import UserError

STDIN = "-"
COMPRESSORS = {".gz": "gzip", ".xz": "lzma", ".bz2": "bz2"}
CHUNK_BYTES = 1 << 16
# Longer than a busy producer's pauses, shorter than a person notices.
STALL_SECONDS = 0.02

OnStall = Callable[[], object] | None


def source_name(path: str) -> str:
    return "<stdin>" if path == STDIN else path


def check_encoding(name: str) -> str:
    try:
        "a".encode(name)
    except (LookupError, UnicodeError):
        raise UserError(f"unknown encoding {name!r}") from None
    return name


def split_suffix(path: str) -> tuple[str, str]:
    """`a.txt.gz` is `a` and `.txt`. Only letters make a suffix, so `2021.03` has none."""
    stem, suffix = splitext(path)
    if suffix in COMPRESSORS:
        stem, suffix = splitext(stem)
    return (stem, suffix) if suffix[1:].isalpha() else (stem + suffix, "")


def read_text(path: str, encoding: str | None = None, on_stall: OnStall = None) -> Iterator[str]:
    """Yield non-empty chunks as they arrive, less the BOM and with line ends as given.

    `encoding` is None for a file that the user's --encoding does not reach.
    `on_stall` is called before waiting for a slow producer, so that a filter can write what it has.
    """
    for text in text_and_stalls(path, encoding):
        if text:
            yield text
        elif on_stall:
            on_stall()


def text_and_stalls(path: str, encoding: str | None) -> Iterator[str]:
    """The same chunks, and an empty one before each wait for a slow producer."""
    name = source_name(path)
    remedy = "name its encoding with --encoding (such as cp1252 or utf-16)"
    if encoding is None:
        encoding, remedy = "utf-8", "save it as UTF-8"
    decoder = codecs.getincrementaldecoder(encoding)()
    line, at_start = 1, True
    for data in _read_bytes(path):
        if data is None:
            yield ""
            continue
        try:
            text = decoder.decode(data, final=not data)
        except UnicodeError as error:
            if isinstance(error, UnicodeDecodeError):
                line += error.object.count(b"\n", 0, error.start)
            raise UserError(f"not {encoding} text; {remedy}", name, line) from None
        if "\0" in text:
            line += text.count("\n", 0, text.index("\0"))
            raise UserError(f"a NUL character, so not {encoding} text; {remedy}", name, line)
        if at_start and text:
            text, at_start = text.removeprefix("\ufeff"), False
        line += text.count("\n")
        if text:
            yield text


def whole_lines(
    chunks: Iterable[str], source: str, longest_line: int, remedy: str
) -> Iterator[list[str]]:
    """Yield the complete lines of each chunk, without their ends (LF, CRLF or CR)."""
    for text in filter(None, ending_at_lines(chunks, source, longest_line, remedy)):
        yield text.split("\n")[:-1]


def ending_at_lines(
    chunks: Iterable[str], source: str, longest_line: int, remedy: str
) -> Iterator[str]:
    """The text in pieces of whole lines, each ending in LF. An empty chunk is passed on."""
    newlines = io.IncrementalNewlineDecoder(None, translate=True)
    unfinished: list[str] = []
    length = count = 0
    for chunk in chunks:
        piece = newlines.decode(chunk)
        if end := piece.rfind("\n") + 1:
            yield _without_boms("".join([*unfinished, piece[:end]]))
            unfinished, length, count = [], 0, count + piece.count("\n")
        elif not chunk:
            yield ""
        unfinished.append(piece[end:])
        length += len(piece) - end
        if length > longest_line:
            message = f"a line of over {longest_line:,} characters; {remedy}"
            raise UserError(message, source, count + 1)
    if last := _without_boms("".join(unfinished)):
        yield last + "\n"


def _without_boms(lines: str) -> str:
    """Files joined with `cat` bring theirs along."""
    if "\ufeff" not in lines:
        return lines
    return lines.replace("\n\ufeff", "\n").removeprefix("\ufeff")


def standard_input() -> io.BufferedReader:
    if sys.stdin is None:
        raise UserError("stdin is closed; name a file")
    return cast(io.BufferedReader, sys.stdin.buffer)


def _read_bytes(path: str) -> Iterator[bytes | None]:
    """Yield what each read returns, ending with the empty one; and None before a long wait."""
    compressor = COMPRESSORS.get(splitext(path)[1])
    with _open(path, compressor) as stream:
        may_stall = not compressor and not stream.seekable()
        while True:
            if may_stall and not select.select([stream], [], [], STALL_SECONDS)[0]:
                yield None
            try:
                data = stream.read1(CHUNK_BYTES)
            except (OSError, EOFError, lzma.LZMAError, zlib.error) as error:
                message = f"cannot be read, so it may be damaged or cut short ({error})"
                raise UserError(message, source_name(path)) from None
            yield data
            if not data:
                return


def _open(path: str, compressor: str | None) -> AbstractContextManager[io.BufferedIOBase]:
    if path == STDIN:
        return nullcontext(standard_input())
    try:
        opener = import_module(compressor).open if compressor else open
        return cast(io.BufferedIOBase, opener(path, "rb"))
    except OSError as error:
        raise UserError(error.strerror or str(error), path) from None

"""Files and stdin as a stream of decoded text."""

import codecs
import io
import lzma
import re
import select
import sys
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, nullcontext
from importlib import import_module
from os.path import splitext
from typing import cast

from ptnlp.files.errors import UserError
from ptnlp.files.other_formats import binary_format

STDIN = "-"
COMPRESSORS = {".gz": "gzip", ".xz": "lzma", ".bz2": "bz2"}
ZIP = ".zip"
CHUNK_BYTES = 1 << 16
# An input that is silent this long has stalled: a busy producer's pauses are shorter.
STALL_SECONDS = 0.02
# Each time that a CRLF is written in text mode on Windows, it gains a CR.
_MOST_CRS = 3
_CRLF = re.compile(rf"\r{{1,{_MOST_CRS}}}\n")
# DOS ends a file with Ctrl-Z, or fills its last block of 128 bytes with them.
_END_MARK = re.compile(r"\x1a[\x1a\r\n]*\Z")
_LONGEST_END_MARK = 130
_ENCODING_REMEDY = (
    "save this file as UTF-8 (iconv -f ENCODING -t utf-8), "
    "or give it alone with --encoding (such as cp1252 or utf-16)"
)

OnStall = Callable[[], object] | None
# Picks the file to read from a zip archive, by its name.
IsWanted = Callable[[str], object] | None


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
    if suffix in COMPRESSORS or suffix.lower() == ZIP:
        stem, suffix = splitext(stem)
    return (stem, suffix) if suffix[1:].isalpha() else (stem + suffix, "")


def read_text(
    path: str, encoding: str | None = None, on_stall: OnStall = None, is_wanted: IsWanted = None
) -> Iterator[str]:
    """Yield non-empty chunks as they arrive, less a BOM or a final Ctrl-Z. Line ends stay.

    `encoding` is None for a file that must be UTF-8, whatever --encoding says.
    `on_stall` is called before waiting for a slow producer, so that a filter can write what it has.
    """
    for text in text_and_stalls(path, encoding, is_wanted):
        if text:
            yield text
        elif on_stall:
            on_stall()


def text_and_stalls(path: str, encoding: str | None, is_wanted: IsWanted = None) -> Iterator[str]:
    """Like `read_text`, but yield an empty chunk before each wait for a slow producer."""
    return decode_chunks(read_bytes(path, is_wanted), path, encoding)


def decode_chunks(
    chunks: Iterable[bytes | None], path: str, encoding: str | None, line: int = 1
) -> Iterator[str]:
    """Decode what `read_bytes` gives, from the start of a line."""
    name, remedy = source_name(path), _ENCODING_REMEDY
    if encoding is None:
        encoding, remedy = "utf-8", "save it as UTF-8"
    decoder = codecs.getincrementaldecoder(encoding)()
    at_start, end_mark = line == 1, ""
    for data in chunks:
        if data is None:
            yield ""
            continue
        if at_start and (other := binary_format(data, split_suffix(path)[1])):
            raise other.error(name)
        try:
            text = end_mark + decoder.decode(data, final=not data)
        except UnicodeError as error:
            if isinstance(error, UnicodeDecodeError):
                line += error.object.count(b"\n", 0, error.start)
            raise UserError(f"not {encoding} text; {remedy}", name, line) from None
        # Bytes are far quicker to search.
        if 0 in data and "\0" in text:
            line += text.count("\n", 0, text.index("\0"))
            raise UserError(f"a NUL character, so not {encoding} text; {remedy}", name, line)
        if at_start and text:
            text, at_start = text.removeprefix("\ufeff"), False
        found = _END_MARK.search(text[-_LONGEST_END_MARK:])
        end_mark = found[0] if found else ""
        text = text.removesuffix(end_mark)
        line += text.count("\n")
        if text:
            yield text


def with_line_feeds(text: str) -> str:
    """Turn each CR, CRLF and CR CR LF into LF."""
    if "\r" not in text:
        return text
    text = _CRLF.sub("\n", text) if "\r\r" in text else text.replace("\r\n", "\n")
    return text.replace("\r", "\n")


def whole_lines(
    chunks: Iterable[str], source: str, longest_line: int, remedy: str
) -> Iterator[list[str]]:
    """Yield the complete lines of each chunk, without their ends."""
    for text in filter(None, ending_at_lines(chunks, source, longest_line, remedy)):
        yield text.split("\n")[:-1]


def ending_at_lines(
    chunks: Iterable[str], source: str, longest_line: int, remedy: str
) -> Iterator[str]:
    """The text in pieces of whole lines, each ending in LF. An empty chunk is passed on."""
    unfinished: list[str] = []
    length, count, returns = 0, 0, ""
    for chunk in chunks:
        # Keep the final CRs back, as the next chunk may start with their LF.
        piece = returns + chunk
        cut = max(len(piece.rstrip("\r")), len(piece) - _MOST_CRS)
        piece, returns = with_line_feeds(piece[:cut]), piece[cut:]
        if end := piece.rfind("\n") + 1:
            yield _without_file_marks("".join([*unfinished, piece[:end]]))
            unfinished, length, count = [], 0, count + piece.count("\n")
        elif not chunk:
            yield ""
        unfinished.append(piece[end:])
        length += len(piece) - end
        if length > longest_line:
            message = f"a line of over {longest_line:,} characters; {remedy}"
            raise UserError(message, source, count + 1)
    if last := _without_file_marks("".join(unfinished)):
        yield last + "\n"


def _without_file_marks(lines: str) -> str:
    """Remove the BOM and Ctrl-Z that files joined with `cat` leave at the start of a line."""
    if "\ufeff" not in lines and "\x1a" not in lines:
        return lines
    return re.sub("(?m)^[\ufeff\x1a]+", "", lines)


def standard_input() -> io.BufferedReader:
    if sys.stdin is None:
        raise UserError("stdin is closed; name a file")
    return cast(io.BufferedReader, sys.stdin.buffer)


def read_bytes(path: str, is_wanted: IsWanted = None) -> Iterator[bytes | None]:
    """Yield the bytes of each read, empty at the end of the file, and None at a stall."""
    compressor = COMPRESSORS.get(splitext(path)[1])
    with _open(path, compressor, is_wanted) as stream:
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


def _open(
    path: str, compressor: str | None, is_wanted: IsWanted
) -> AbstractContextManager[io.BufferedIOBase]:
    if path == STDIN:
        return nullcontext(standard_input())
    if path.lower().endswith(ZIP):
        # Imported here to keep start-up short.
        from ptnlp.files.archives import open_member

        return open_member(path, is_wanted)
    try:
        opener = import_module(compressor).open if compressor else open
        return cast(io.BufferedIOBase, opener(path, "rb"))
    except OSError as error:
        raise UserError(error.strerror or str(error), path) from None

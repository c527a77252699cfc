"""Formats that ptnlp does not read: how each is recognised, and the command that converts it."""

import re
import shlex
from typing import NamedTuple

from ptnlp.files.errors import UserError

PANDOC = "get its text with: pandoc -f {} -t plain --wrap=none FILE"
SOFFICE = "convert it with: soffice --headless --convert-to {} --outdir converted FILE"
# Used for RTF too, because pandoc 2 may drop the letter after an accented one.
SOFFICE_TEXT = "get its text with: soffice --cat FILE"
SPREADSHEET = SOFFICE.format("csv:'Text - txt - csv (StarCalc)':44,34,76")
TEXT_VECTORS = "vectors are read as text, so give the .vec or .txt file of the same model"
_ZIP = rb"PK\x03\x04"
_ODF = _ZIP + rb".{26}mimetypeapplication/vnd\.oasis\.opendocument\."
_OLE = rb"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"
# The XML declaration and comments that may precede the first HTML element.
_PROLOGUE = r"\s*+(?:<(?:\?xml[^>]*+|!--(?s:.*?)--)>\s*+)*+"
_HTML_ELEMENTS = "html|head|body|meta|title|div|p|h[1-6]|article|section|main|table|ul|span|br"
_TIME = r"(?:\d+:)?\d\d:\d\d[,.]\d+"


class OtherFormat(NamedTuple):
    name: str
    # FILE stands for the file's name.
    remedy: str

    def error(self, source: str, override: str = "") -> UserError:
        # Neither stdin nor a compressed file can be given to the converter by that name.
        is_named = source != "<stdin>" and not source.endswith((".gz", ".xz", ".bz2", ".zip"))
        remedy = self.remedy
        if is_named and source.isprintable():
            remedy = remedy.replace("FILE", shell_word(source))
        override = f" (or {override})" if override else ""
        return UserError(f"this is {self.name}; {remedy}{override}", source)


def shell_word(path: str) -> str:
    """Quote a path so that a shell does not expand it, and a command does not read an option."""
    return shlex.quote(f"./{path}" if path.startswith("-") else path)


# Magic bytes, the suffix required (if any), name and remedy. The first match wins.
_BINARY = [
    (rb"\s*%PDF-\d\.\d\s+(?:%|\d+ \d+ obj)", "", "a PDF", "get its text with: pdftotext FILE -"),
    (_ODF + b"text", "", "an OpenDocument text", PANDOC.format("odt")),
    (_ODF + b"spreadsheet", "", "a spreadsheet", SPREADSHEET),
    (_ODF + b"presentation", "", "a presentation", SOFFICE.format("pdf")),
    (_ZIP + b".{26}mimetypeapplication/epub", "", "an EPUB book", PANDOC.format("epub")),
    (_ZIP, ".epub", "an EPUB book", PANDOC.format("epub")),
    (_ZIP + b".*word/(?:_rels/)?document", "", "a Word document", PANDOC.format("docx")),
    (_ZIP + b".*xl/(?:_rels/)?work", "", "a spreadsheet", SPREADSHEET),
    (_ZIP + b".*ppt/(?:_rels/)?(?:pres|slide)", "", "a presentation", SOFFICE.format("pdf")),
    (_ZIP, ".docx", "a Word document", PANDOC.format("docx")),
    (_ZIP, ".xlsx", "a spreadsheet", SPREADSHEET),
    (_ZIP, "", "a zip archive", "unpack it with: unzip FILE"),
    (_OLE, ".xls", "a spreadsheet", SPREADSHEET),
    (_OLE, ".ppt", "a presentation", SOFFICE.format("pdf")),
    (_OLE, "", "an old Word or Office document", SOFFICE_TEXT),
    (rb"\x1f\x8b", "", "compressed", "unpack it with: gzip -dc < FILE"),
    (rb"\xfd7zXZ\0", "", "compressed", "unpack it with: xz -dc < FILE"),
    (rb"BZh\d1AY&SY", "", "compressed", "unpack it with: bzip2 -dc < FILE"),
    (rb"\x28\xb5\x2f\xfd", "", "compressed", "unpack it with: zstd -dc < FILE"),
    (rb".{257}ustar(?:\0|  \0)", "", "a tar archive", "unpack it with: tar -xf FILE"),
    (rb"7z\xbc\xaf|Rar!\x1a", "", "an archive", "unpack it with: 7z x FILE"),
    (rb"\x89PNG|\xff\xd8\xff", "", "an image", "get its text with: tesseract FILE - -l por"),
    (rb"PAR1\x15", "", "a Parquet table", "save it as JSON Lines"),
    (rb'.{8}\{"__metadata__":\{"ptnlp"', "", "a model", "ptnlp-tag takes it after --model"),
    (rb"\xba\x16\x4f\x2f", "", "a binary fastText model", TEXT_VECTORS),
    (rb"\d+ \d+\n\S+ .{0,400}[\0-\x08]", ".bin", "a binary word2vec file", TEXT_VECTORS),
]
_MARKUP = [
    (
        rf"(?i){_PROLOGUE}<(?:!DOCTYPE\s+html|{_HTML_ELEMENTS})(?:\s[^<>]*)?/?>",
        "HTML",
        PANDOC.format("html"),
    ),
    (r"\s*+\{\\rtf1", "RTF", SOFFICE_TEXT),
    (r"\s*+(?:[%\\].*\n\s*+){0,50}?\\documentclass\b", "LaTeX", PANDOC.format("latex")),
    (
        rf"\s*+(?:WEBVTT\b|(?:\d+\s+)?{_TIME} +--> +{_TIME})",
        "a file of subtitles",
        r"""get its text with: awk '!/[^\r ]/{t=0} t{gsub(/<[^>]*>/,"");print} /-->/{t=1}' FILE""",
    ),
    (
        r"\s*+\[Script Info\]",
        "a file of subtitles",
        r"get its text with: grep ^Dialogue: FILE | cut -d, -f10- | sed 's/{[^}]*}//g;s/\\N/ /g'",
    ),
    (
        r"[^\x1b]*+\x1b\[[\d;]*m",
        "text with a terminal's colour codes",
        r"remove them with: perl -pe 's/\e\[[\d;]*[A-Za-z]//g' FILE",
    ),
    (
        r'\s*+<doc id="\d+" url=',
        "WikiExtractor's output",
        r"get its text with: sed -E 's/^<\/?doc.*//' FILE",
    ),
    (r"T\d+\t\S+ \d+ \d[\d ;]*\t", "brat's annotation", "convert it with brat's anntoconll.py"),
]
# Every match of those patterns holds one of these, so ordinary text is spared compiling them.
_BINARY_SIGN = rb"\A(?:\s*%PDF|BZh|.{0,2}[\x80-\xff])|[\0-\x08\x15\x1a]"
_MARKUP_SIGNS = ("<", "\\", "-->", "WEBVTT", "[Script", "\x1b", "T1\t")


def binary_format(start: bytes, suffix: str) -> OtherFormat | None:
    if not re.search(_BINARY_SIGN, start[:2000]):
        return None
    for pattern, needed_suffix, name, remedy in _BINARY:
        if needed_suffix in ("", suffix.lower()) and re.match(pattern, start, re.DOTALL):
            return OtherFormat(name, remedy)
    return None


def markup_format(start: str) -> OtherFormat | None:
    """Recognise a text format. Plain text may look like one, so callers offer an override."""
    if not any(sign in start for sign in _MARKUP_SIGNS):
        return None
    matches = (OtherFormat(*rest) for pattern, *rest in _MARKUP if re.match(pattern, start))
    return next(matches, None)

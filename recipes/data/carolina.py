"""The prose of one web site in the Carolina corpus, whose files are gzipped TEI."""

import gzip
import re
import zlib
from collections import Counter
from xml.etree import ElementTree

from downloads import File
from raw_text import Documents

from ptnlp.files.errors import UserError

# The ending of Carolina's "virtual forum" types, which hold a wiki's talk and user pages.
FORUM = "_VIR_W"
# Headings, captions and list items are paragraphs too, but short or without a final stop.
FEWEST_WORDS = 10
FINAL_STOP = re.compile(r"[.!?…][\"”»)]*\s*$")
# Bots fill one template with other names and numbers.
MOST_REPEATS = 2


def prose(site: str, file: File) -> Documents:
    documents = [list(filter(_is_prose, paragraphs)) for paragraphs in _documents(site, file)]
    counts = Counter(_template(paragraph) for document in documents for paragraph in document)
    return [[p for p in document if counts[_template(p)] <= MOST_REPEATS] for document in documents]


def _documents(site: str, file: File) -> Documents:
    try:
        corpus = ElementTree.fromstring(gzip.decompress(file.data))
    except (gzip.BadGzipFile, EOFError, zlib.error, ElementTree.ParseError):
        raise UserError("expected gzipped XML; download it again", file.name) from None
    return [
        ["".join(paragraph.itertext()) for paragraph in tei.iterfind(".//{*}body/{*}p")]
        for tei in corpus.iterfind("{*}TEI")
        if any(site in media.get("url", "") for media in tei.iterfind(".//{*}media"))
        and not any(kind.get("target", "").endswith(FORUM) for kind in tei.iterfind(".//{*}catRef"))
    ]


def _is_prose(paragraph: str) -> bool:
    return len(paragraph.split()) >= FEWEST_WORDS and bool(FINAL_STOP.search(paragraph))


def _template(paragraph: str) -> str:
    return " ".join(filter(str.islower, re.findall(r"\w+", paragraph)))

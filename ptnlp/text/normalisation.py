"""One spelling for text that looks the same."""

import re
import unicodedata
from itertools import groupby

# No combining mark comes before U+0300.
LONG_RUN_OF_MARKS = re.compile("[^\x00-\u02ff]{100,}")


def composed(text: str) -> str:
    """The text in NFC, without the quadratic time that Python takes to order a pile of marks."""
    if len(text) >= 100 and not unicodedata.is_normalized("NFC", text):
        text = LONG_RUN_OF_MARKS.sub(_in_canonical_order, text)
    return unicodedata.normalize("NFC", text)


def is_plain(text: str) -> bool:
    return text.isprintable() and unicodedata.is_normalized("NFC", text)


def plain_spelling(text: str) -> str:
    """The text in NFC, less soft hyphens, joiners and the like."""
    if not text.isprintable():
        text = "".join([letter for letter in text if unicodedata.category(letter) != "Cf"])
    return composed(text)


def without_surrogates(text: str) -> str:
    """Half an emoji, as a truncated tweet ends in, becomes U+FFFD, so that offsets hold."""
    return re.sub("[\ud800-\udfff]", "\ufffd", text)


def _in_canonical_order(run: re.Match[str]) -> str:
    letters = "".join([unicodedata.normalize("NFD", letter) for letter in run[0]])
    groups = groupby(letters, lambda letter: unicodedata.combining(letter) > 0)
    return "".join(["".join(sorted(group, key=unicodedata.combining)) for _, group in groups])

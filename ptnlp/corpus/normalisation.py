"""Unicode normalisation, so that text that looks the same is the same."""

import re
import unicodedata
from itertools import groupby

# No combining mark comes before U+0300.
LONG_RUN_OF_MARKS = re.compile("[^\x00-\u02ff]{100,}")
# Ligatures, and the full-width, bold and italic letters and digits that posts use as fonts.
_STYLED = re.compile("[\ufb00-\ufb06\uff10-\uff19\uff21-\uff3a\uff41-\uff5a\U0001d400-\U0001d7ff]")
_TYPESET_HYPHENS = "\u2010\u2011"
_RESPELLED = re.compile(f"[{_TYPESET_HYPHENS}{_STYLED.pattern[1:]}")


def composed(text: str) -> str:
    """The text in NFC, without the quadratic time that Python takes to order a pile of marks."""
    if len(text) >= 100 and not unicodedata.is_normalized("NFC", text):
        text = LONG_RUN_OF_MARKS.sub(_in_canonical_order, text)
    return unicodedata.normalize("NFC", text)


def is_plain(text: str) -> bool:
    """Whether `plain_spelling` would leave the text as it is."""
    if not text.isprintable():
        return False
    # A quick test: NFKC changes every character that is respelled here, except U+2010.
    if unicodedata.is_normalized("NFKC", text):
        return "\u2010" not in text
    return unicodedata.is_normalized("NFC", text) and not _RESPELLED.search(text)


def plain_spelling(text: str) -> str:
    """The text in NFC, in ordinary letters and hyphens, less soft hyphens, joiners and the like."""
    if not text.isprintable():
        text = "".join([letter for letter in text if unicodedata.category(letter) != "Cf"])
    return composed(_RESPELLED.sub(_ordinary, text))


def without_surrogates(text: str) -> str:
    """Replace a lone surrogate (half an emoji, in a truncated tweet) with U+FFFD; offsets hold."""
    return re.sub("[\ud800-\udfff]", "\ufffd", text)


def _ordinary(letter: re.Match[str]) -> str:
    return "-" if letter[0] in _TYPESET_HYPHENS else unicodedata.normalize("NFKC", letter[0])


def _in_canonical_order(run: re.Match[str]) -> str:
    letters = "".join([unicodedata.normalize("NFD", letter) for letter in run[0]])
    groups = groupby(letters, lambda letter: unicodedata.combining(letter) > 0)
    return "".join(["".join(sorted(group, key=unicodedata.combining)) for _, group in groups])

"""IOB1, IOB2, BIOES and BILOU: four ways to write continuous spans as one tag per word."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple, Protocol

from ptnlp.corpus.labels import plain_label
from ptnlp.corpus.spans import Span

OUTSIDE = "O"
# The tags of nested spans, stacked as in `B-ORG|B-LOC`, are not one tag.
_WITH_CLASS = re.compile(r"([BIESLUbieslu])\s*[-_\u2010-\u2015\u2212]\s*(?!.*[|;+][BIESLU]-)(.+)")
# In lower case, the other prefixes alone are likelier words or parts of speech.
_BARE = {**{tag: tag for tag in "OBIESLU"}, "o": OUTSIDE, "0": OUTSIDE, "b": "B", "i": "I"}
# The prefixes of a multiword token's first and last words, by the token's prefix.
_ENDS = {"B": "BI", "I": "II", "E": "IE", "L": "IL", "S": "BE", "U": "BL"}


class Transitions(Protocol):
    """The legal tag transitions of a scheme, which constrain the Viterbi decoder."""

    def allows(self, before: str | None, after: str | None) -> bool:
        """Whether one tag may follow another. None is the edge of the sentence."""


class Scheme(NamedTuple):
    """A scheme's prefixes for a span's first word, its last word, and a one-word span."""

    first: str
    last: str
    only: str

    def encode(self, spans: Iterable[Span], length: int) -> list[str]:
        tags = [OUTSIDE] * length
        previous = None
        for span in sorted(spans, key=lambda span: span.positions):
            prefixes = [self.first, *"I" * (len(span.positions) - 2), self.last]
            if len(span.positions) == 1:
                prefixes = [self.only]
            # IOB1 writes B only to separate two adjacent spans of one class.
            if self.first == "I" and previous == (span.label, span.start):
                prefixes[0] = "B"
            suffix = f"-{span.label}" if span.label else ""
            tags[span.start : span.end] = [prefix + suffix for prefix in prefixes]
            previous = (span.label, span.end)
        return tags

    def allows(self, before: str | None, after: str | None) -> bool:
        before, after = before or OUTSIDE, after or OUTSIDE
        is_open = before[0] in "BI"
        joins = is_open and before[2:] == after[2:]
        if self.first == "I":
            return after[0] != "B" or joins
        if after[0] in ("I", self.last):
            return joins
        return self.last == "I" or not is_open


IOB1 = Scheme("I", "I", "I")
IOB2 = Scheme("B", "I", "B")
BIOES = Scheme("B", "E", "S")
BILOU = Scheme("B", "L", "U")
SCHEMES = {"iob1": IOB1, "iob2": IOB2, "bioes": BIOES, "bilou": BILOU}


def decode_spans(tags: Sequence[str]) -> list[Span]:
    """Read tags of any of the four schemes by conlleval's rules: a stray `I-` opens a span.

    Unlike conlleval, `E` and `L` always close one. Any tag without a span prefix is outside.
    """
    spans = []
    start, label = -1, ""
    for position, tag in enumerate(tags):
        if start < 0 and tag == OUTSIDE:
            continue
        prefix = tag[:1]
        if start >= 0 and (prefix not in ("I", "E", "L") or tag[2:] != label):
            spans.append(Span.over(label, start, position))
            start = -1
        if start < 0 and prefix in ("B", "I", "E", "L", "S", "U"):
            start, label = position, tag[2:]
        if prefix in ("E", "L", "S", "U"):
            spans.append(Span.over(label, start, position + 1))
            start = -1
    if start >= 0:
        spans.append(Span.over(label, start, len(tags)))
    return spans


@lru_cache(maxsize=4096)
def standard_tag(tag: str) -> str | None:
    """`B-PER` for `B_PER` or `b-per`, `O` for `o`, and None for what is no span tag."""
    tag = plain_label(tag)
    if not (match := _WITH_CLASS.fullmatch(tag)):
        return _BARE.get(tag)
    return f"{match[1]}-{match[2]}".upper() if tag.islower() else f"{match[1].upper()}-{match[2]}"


def split_tag(tag: str, n_words: int) -> list[str]:
    """The tags of a multiword token's words, from the tag of the token."""
    standard = standard_tag(tag)
    if not standard or standard == OUTSIDE or n_words == 1:
        return [tag] * n_words
    ends = _ENDS[standard[0]]
    return [prefix + standard[1:] for prefix in ends[0] + "I" * (n_words - 2) + ends[1]]

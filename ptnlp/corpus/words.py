"""A sentence's words as typed records, for those who use the Python API."""

import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from ptnlp.corpus.layout import NER, TAG
from ptnlp.corpus.tag_schemes import standard_tag

# An item of MISC. Where its value is not two offsets, the groups are empty.
TOKEN_RANGE = re.compile(r"TokenRange=(?<![^|]TokenRange=)(?:([0-9]{1,18}):([0-9]{1,18})(?:\||$))?")
FIELDS = ("FORM", "LEMMA", "UPOS", "XPOS", "FEATS", "HEAD", "DEPREL", TAG, NER)


class Word(NamedTuple):
    """What the sentence does not state is None."""

    # From 1, as `head` counts.
    id: int
    form: str
    lemma: str | None
    upos: str | None
    xpos: str | None
    feats: dict[str, str]
    # 0 for the root.
    head: int | None
    deprel: str | None
    # A tag such as `B-PESSOA` or `O`: that of NER, or the TAG column of plain columns.
    tag: str | None
    # The class of the entity that the word is in.
    entity: str | None
    # The offsets of its token, which the words of a contraction share.
    start: int | None
    end: int | None


def typed_words(columns: Mapping[str, list[str]], token_miscs: list[str]) -> Iterator[Word]:
    """`columns` holds those of FIELDS that the sentence has; `token_miscs` one for each word."""
    for position, misc in enumerate(token_miscs):
        cells = {name: x[position] for name, x in columns.items() if x[position] != "_"}
        feats = (item.partition("=") for item in cells.get("FEATS", "").split("|") if item)
        head, tag = cells.get("HEAD", ""), cells.get(NER) or cells.get(TAG)
        offsets = TOKEN_RANGE.search(misc)
        start, end = map(int, offsets.groups()) if offsets and offsets[1] else (None, None)
        yield Word(
            position + 1,
            columns["FORM"][position],
            cells.get("LEMMA"),
            cells.get("UPOS"),
            cells.get("XPOS"),
            {key: value for key, _, value in feats},
            int(head) if head.isdecimal() else None,
            cells.get("DEPREL"),
            tag,
            (standard_tag(tag or "") or "")[2:] or None,
            start,
            end,
        )

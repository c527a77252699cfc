"""Finding the names of a user's list in text, whatever their case and spacing."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from typing import Generic

from ptnlp.corpus.normalisation import plain_spelling
from ptnlp.corpus.table import Table
from ptnlp.features.name_index import Entry, NameIndex
from ptnlp.files.cache import BoundedCache
from ptnlp.files.errors import UserError, excerpt
from ptnlp.query.patterns.pattern import WordRange
from ptnlp.tokenizer.multiword_tokens import possible_words
from ptnlp.tokenizer.token_patterns import cut_tokens

LONGEST_NAME = 200
CACHED_WORDS = 200_000
# The smallest pieces that any tokenizer would cut: letters, digits, or one other character.
_PIECE = re.compile(r"[^\W\d_]+|\d+|\S")
_SAME_SIGNS = str.maketrans("’´‘“”«»–—", '\'\'\'""""--')


class _Pieces(BoundedCache[str]):
    """Maps text without white space to its pieces in lower case, each on a line of its own.

    A contraction always gives its words, so that it matches whether or not the text splits it.
    """

    def __missing__(self, run: str) -> str:
        if older := self.recall(run):
            return older
        lower = plain_spelling(run).lower()
        if lower.isalpha():
            pieces = possible_words(lower) or [lower]
        else:
            words = (word for x in cut_tokens(lower) for word in possible_words(x) or [x])
            pieces = _PIECE.findall(" ".join(words).translate(_SAME_SIGNS))
        return self.keep(run, "\n".join(pieces) + "\n")


class NameRules(Generic[Entry]):
    def __init__(self) -> None:
        self._index: NameIndex[Entry] = NameIndex()
        self._pieces = _Pieces(CACHED_WORDS)

    def add(self, name: str, entry: Entry) -> None:
        spaced = "".join(map(self._pieces.__getitem__, name.split()))
        pieces = spaced.splitlines(keepends=True)
        if len(pieces) > LONGEST_NAME or not spaced.strip():
            limit = f"1 to {LONGEST_NAME} words and signs"
            raise UserError(f"a name has {limit}, unlike {excerpt(name)}")
        self._index.add(pieces, entry)

    def find(self, table: Table) -> Iterator[tuple[WordRange, Entry]]:
        """Every occurrence with its entry, overlapping or not."""
        words, bounds = list(map(self._pieces.__getitem__, table.values("FORM"))), table.bounds
        for start, end, entry in self._index.find(words):
            number = bisect_right(bounds, start) - 1
            if end <= bounds[number + 1]:
                yield (number, start - bounds[number], end - bounds[number]), entry

"""Finding the names of a user's list in text, whatever their case and spacing."""

import re
from collections.abc import Iterator, Sequence
from typing import Generic

from ptnlp.corpus.normalisation import plain_spelling
from ptnlp.corpus.sentence import Sentence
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
    """Maps text without white space to its pieces in lower case, each with a space after it.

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
        return self.keep(run, " ".join(pieces) + " ")


class NameRules(Generic[Entry]):
    def __init__(self) -> None:
        self._index: NameIndex[Entry] = NameIndex()
        self._pieces = _Pieces(CACHED_WORDS)

    def add(self, name: str, entry: Entry) -> None:
        pieces = "".join(map(self._pieces.__getitem__, name.split())).split()
        if not 0 < len(pieces) <= LONGEST_NAME:
            raise UserError(
                f"a name has 1 to {LONGEST_NAME} words and signs, unlike {excerpt(name)}"
            )
        self._index.add([piece + " " for piece in pieces], entry)

    def find(self, sentences: Sequence[Sentence]) -> Iterator[tuple[WordRange, Entry]]:
        """Every occurrence with its entry, overlapping or not."""
        for number, sentence in enumerate(sentences):
            words = list(map(self._pieces.__getitem__, sentence.forms() if sentence.words else ()))
            for start, end, entry in self._index.find(words):
                yield (number, start, end), entry

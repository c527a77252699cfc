"""A sentence of the tokenizer's CoNLL-U, kept as text until something asks for its parts.

A list for each row is costly to make, and to keep under the garbage collector's eye.
"""

from typing import Any

from ptnlp.corpus.layout import CONLLU
from ptnlp.corpus.sentence import Sentence

_set = object.__setattr__


class UnsplitSentence(Sentence):
    """It turns into a plain Sentence when it is changed, or when its comments or rows are read."""

    __slots__ = ()

    def __init__(self, text: str, source: str) -> None:
        """`text` is well formed, and ends in a blank line."""
        _set(self, "_text", text)
        _set(self, "source", source)
        _set(self, "layout", CONLLU)

    def __getattr__(self, name: str) -> Any:
        UnsplitSentence._split(self)
        return getattr(self, name)

    def __setattr__(self, name: str, value: object) -> None:
        UnsplitSentence._split(self)
        setattr(self, name, value)

    def __reduce__(self) -> tuple[Any, ...]:
        return UnsplitSentence, (self._text, self.source)

    def copy(self) -> Sentence:
        return UnsplitSentence(self._text, self.source)

    def render(self) -> str:
        return self._text

    def _split(self) -> None:
        lines = self._text.split("\n")[:-2]
        n_comments = self._text.count("\n#") + self._text.startswith("#")
        rows = [line.split("\t") for line in lines[n_comments:]]
        whole = Sentence(CONLLU, lines[:n_comments], rows)
        for name in ("comments", "rows", "words", "line", "aligned_lines"):
            _set(self, name, getattr(whole, name))
        # Last, so that another thread finds every part.
        _set(self, "__class__", Sentence)

"""A sentence of the tokenizer's CoNLL-U, kept as text until something asks for its parts.

A list for each row is costly to make, and to keep under the garbage collector's eye.
"""

import os
from threading import Lock
from typing import Any

from ptnlp.corpus.layout import CONLLU
from ptnlp.corpus.sentence import Sentence

_set = object.__setattr__
_splitting = Lock()
os.register_at_fork(
    before=_splitting.acquire, after_in_parent=_splitting.release, after_in_child=_splitting.release
)


class UnsplitSentence(Sentence):
    """It turns into a plain Sentence when it is changed, or when its comments or rows are read."""

    __slots__ = ()

    def __init__(self, text: str, source: str) -> None:
        """`text` is well formed, and ends in a blank line."""
        _set(self, "_text", text)
        _set(self, "source", source)
        _set(self, "layout", CONLLU)

    def __getattr__(self, name: str) -> Any:
        _split(self)
        return getattr(self, name)

    def __setattr__(self, name: str, value: object) -> None:
        _split(self)
        setattr(self, name, value)

    def __reduce__(self) -> tuple[Any, ...]:
        return UnsplitSentence, (self.render(), self.source)

    def copy(self) -> Sentence:
        return UnsplitSentence(self.render(), self.source)

    def render(self) -> str:
        return self._text or Sentence.render(self)


def _split(sentence: Sentence) -> None:
    with _splitting:
        if text := sentence._text:
            lines, n_comments = text.split("\n")[:-2], text.count("\n#") + text.startswith("#")
            rows = [line.split("\t") for line in lines[n_comments:]]
            whole = Sentence(CONLLU, lines[:n_comments], rows)
            for name in ("comments", "rows", "words", "line", "aligned_lines"):
                _set(sentence, name, getattr(whole, name))
            _set(sentence, "__class__", Sentence)
            sentence._text = ""

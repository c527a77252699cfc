"""A tag set, such as parts of speech."""

import unicodedata
from collections.abc import Sequence
from itertools import filterfalse

import numpy as np
from numpy.typing import NDArray

from ptnlp.tasks.base import Columns
from ptnlp.tasks.per_word import PerWordHead

SYMBOL_TAG = "SYM"


class TagHead(PerWordHead):
    """Where a corpus has UD's tag for symbols but no emoji or arrow to learn from, they get it."""

    kind = "tags"

    def learn(self, sentences: Sequence[Columns]) -> None:
        super().learn(sentences)
        forms = {form for columns in sentences for form in columns["FORM"]}
        if SYMBOL_TAG in self.labels and not any(map(_is_symbol, forms)):
            self.memory["symbol label"] = self.labels.index(SYMBOL_TAG)

    def restrict(self, scores: NDArray[np.float32], columns: Columns) -> None:
        if (label := self.memory.get("symbol label")) is not None:
            forms = columns["FORM"]
            symbols = set(filter(_is_symbol, set(filterfalse(str.isalpha, forms))))
            rows = [i for i, form in enumerate(forms) if form in symbols] if symbols else []
            scores[rows] = np.where(np.arange(len(self.labels)) == label, 0, -np.inf)


def _is_symbol(form: str) -> bool:
    return unicodedata.category(form[0]) in ("Sc", "Sm", "So") and not any(map(str.isalnum, form))

"""Morphological features, chosen as a whole bundle that fits the word's part of speech."""

from functools import cached_property
from itertools import repeat
from typing import Self

import numpy as np
from numpy.typing import NDArray

from ptnlp.corpus.sentence import Sentence
from ptnlp.tasks.base import Columns, Scores, Task


class MorphologyTask(Task[list[str]]):
    """Remembers the bundles that each part of speech has had."""

    name, options, columns = "feats", ("ud",), ("FEATS",)
    has_few_classes = False

    def learn(self, gold: list[Columns], taught: list[Columns], parent: Self | None) -> None:
        self.inherit(parent)
        self.add_labels(sentences := gold + taught)
        ids = {label: index for index, label in enumerate(self.labels)}
        with_upos = (x for x in sentences if "UPOS" in x)
        seen = {pair for x in with_upos for pair in zip(x["UPOS"], x[self.field], strict=True)}
        for upos, bundle in sorted(seen):
            if ids[bundle] not in self.memory.setdefault(upos, []):
                self.memory[upos].append(ids[bundle])

    def parts(self, label: str) -> list[str]:
        return label.split("|")

    def classes(self) -> list[str]:
        return sorted(
            {part.partition("=")[0] for x in self.labels for part in x.split("|")} - {"_"}
        )

    def read(self, sentence: Sentence, field: str) -> list[str]:
        bundles = super().read(sentence, field)
        return ["|".join(sorted(bundle.split("|"), key=_name_order)) for bundle in bundles]

    def restrict(self, scores: Scores, columns: Columns) -> None:
        if "UPOS" in columns:
            rows, penalties = self._penalties
            scores += penalties[list(map(rows.get, columns["UPOS"], repeat(-1)))]

    @cached_property
    def _penalties(self) -> tuple[dict[str, int], NDArray[np.float32]]:
        """A row for each part of speech, and a last one that allows any bundle."""
        penalties = np.full((len(self.memory) + 1, len(self.labels)), -np.inf, np.float32)
        penalties[-1] = 0
        for row, bundles in enumerate(self.memory.values()):
            penalties[row, bundles] = 0
        return {upos: row for row, upos in enumerate(self.memory)}, penalties


def _name_order(feature: str) -> str:
    # UD sorts without regard to case, so `Number` comes before `NumType`.
    return feature.lower()

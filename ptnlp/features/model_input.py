"""A window of sentences as one model reads it."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ptnlp.features.expression_lexicon import Candidate
from ptnlp.tokenizer.units import Units


class ModelInput(NamedTuple):
    units: Units
    # The model's input features by name, with one value per unit.
    features: dict[str, list[str]]
    # For each sentence, where the model's lexicon of expressions matches.
    candidates: list[list[Candidate]]
    # [n_units, width], from its character LM.
    vectors: NDArray[np.float16] | None
    # For each sentence, whether a transformer reads it together with the one before.
    continues: list[bool]

    def by_sentence(self) -> Iterator["ModelInput"]:
        pairs = zip(pairwise(self.units.bounds), self.units.by_sentence(), strict=True)
        for number, ((start, end), units) in enumerate(pairs):
            yield ModelInput(
                units,
                {name: values[start:end] for name, values in self.features.items()},
                [self.candidates[number]],
                None if self.vectors is None else self.vectors[start:end],
                [self.continues[number]],
            )


def read_together(lengths: Sequence[int], continues: Sequence[bool]) -> list[list[int]]:
    """The numbers of the sentences that have words, in the groups that no batch may split."""
    if not any(continues):
        return [[number] for number, length in enumerate(lengths) if length]
    groups: list[list[int]] = []
    for number, length in enumerate(lengths):
        if not (continues[number] and groups):
            groups.append([])
        if length:
            groups[-1].append(number)
    return list(filter(None, groups))

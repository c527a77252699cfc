"""A sentence as one model reads it."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ptnlp.features.expression_lexicon import Candidate
from ptnlp.tokenizer.units import Units


class ModelInput(NamedTuple):
    units: Units
    # The model's input features by name, with one value per unit.
    features: dict[str, list[str]]
    # Where its lexicon of expressions matches.
    candidates: list[Candidate]
    # [n_units, width], from its character LM.
    vectors: NDArray[np.float16] | None = None
    # Whether a transformer reads it together with the sentence before it.
    continues: bool = False


def read_together(inputs: Sequence[ModelInput]) -> list[list[int]]:
    """The numbers of the sentences that have words, in the groups that no batch may part."""
    groups: list[list[int]] = []
    for number, given in enumerate(inputs):
        if not (given.continues and groups):
            groups.append([])
        if given.units.forms:
            groups[-1].append(number)
    return list(filter(None, groups))

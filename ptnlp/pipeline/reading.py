"""A sentence as one model reads it."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ptnlp.text.units import Units
from ptnlp.text.vmwe.lexicon import Candidate


class Reading(NamedTuple):
    units: Units
    # The model's input features by name, with one value per unit.
    features: dict[str, list[str]]
    # Where its lexicon of expressions matches.
    candidates: list[Candidate]
    # [n_units, width], from its character LM.
    vectors: NDArray[np.float16] | None = None

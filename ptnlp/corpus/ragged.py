"""Pieces of different lengths, such as sentences, laid end to end in one array."""

import numpy as np
from numpy.typing import NDArray


def ragged_range(starts: NDArray[np.int64], lengths: NDArray[np.int64]) -> NDArray[np.int64]:
    """The ranges from each start, end to end."""
    shifts: NDArray[np.int64] = np.repeat(starts - (lengths.cumsum() - lengths), lengths)
    return np.arange(len(shifts)) + shifts

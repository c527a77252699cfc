"""What runs a saved network, whatever the library and the device."""

from collections.abc import Callable, Sequence
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from ptnlp.files.model_file import Arrays, Part

# The prefixes of a part's arrays. Scales are those of the rows of a matrix stored as int8.
WEIGHTS, SCALES, GRAPHS = "weights/", "scales/", "graphs/"
# A GPU's `batch_cells` and `lm_rows`.
GPU_BATCH_CELLS, GPU_LM_ROWS = 16_384, 1024

# A tagger's stages are `types` and `words`; a character LM has one for each direction.
Stage = Callable[[Arrays], Sequence[NDArray[np.float32]]]


class Backend(Protocol):
    # The sizes that suit the device: a tagger's padded batch in words, and an LM's in sentences.
    batch_cells: int
    lm_rows: int
    # How many words a tagger takes at once: enough for sorting by length to leave little padding.
    window_words: int
    # Whether it still works in a forked process.
    can_fork: bool
    # Whether a batch is laid out by `pack_rows`, and not by `lay_out`.
    packs_rows: bool

    def stage(self, name: str) -> Stage:
        """It raises MemoryError if its input is too large for the device."""

    def weights(self, prefix: str) -> Arrays:
        """Those whose names begin so, by the rest of their names."""


def read_weights(part: Part, prefix: str = "") -> dict[str, NDArray[np.float32]]:
    weights, start = {}, WEIGHTS + prefix
    for key in (key for key in part.arrays if key.startswith(start)):
        weight = weights[key.removeprefix(start)] = part.arrays[key].astype(np.float32)
        if (scales := SCALES + key.removeprefix(WEIGHTS)) in part.arrays:
            weight *= part.arrays[scales]
    return weights

"""Prune the bundled vectors to a tenth of their rows; other words take the nearest row left.

The bundled vectors were pruned in the same way, and this shows what a further step costs.
"""

import sys
from pathlib import Path

import numpy as np

from ptnlp.files.model_file import Part, load_of_kind, save_part

if __name__ == "__main__":
    part = load_of_kind("vectors", "vectors")
    arrays = part.arrays
    table = arrays["table"] * arrays["scales"][:, None]
    # The rows are those of the commonest words, in order.
    kept = table[: len(table) // 10]
    nearest = np.argmax(table @ kept.T, axis=1).astype(arrays["rows"].dtype)
    save_part(Part(part.header, arrays | {"rows": nearest[arrays["rows"]]}), Path(sys.argv[1]))

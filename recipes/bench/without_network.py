"""ptnlp-tag on its GPU path, with a network that takes no time. It needs no GPU.

The feeder answers each batch with arrays of the right shapes, so all the rest of the work is real.
"""

import os

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

import numpy as np

from ptnlp.backends import choice
from ptnlp.cli.tag import main
from ptnlp.decoding.batching import pack_rows


class NoNetwork:
    """Runs a stage once on the CPU, and then repeats the rows that it gave."""

    def __init__(self, part, _device, build):
        self._real = choice.load_backend(part, "cpu", build)

    def stage(self, name):
        real, outputs = self._real.stage(name), []

        def run(inputs):
            rows = {key: len(array) for key, array in inputs.items()}
            if not outputs:
                packed = pack_rows(_lengths(inputs["grids"])) if name == "words" else {}
                first = real(inputs | packed)
                # The input that has a row for each row of the output.
                outputs[:] = [next(key for key in rows if rows[key] == len(first[0])), first]
            key, first = outputs
            return [x.take(np.arange(rows[key]), axis=0, mode="wrap") for x in first]

        return run


def _lengths(grids):
    return grids[1, 0] - grids[0, 0] + 1


if __name__ == "__main__":
    choice.load_in_torch = NoNetwork
    main()

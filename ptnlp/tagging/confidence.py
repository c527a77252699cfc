"""The probability of each predicted span, under the model's CRF."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from ptnlp.decoding.forward_backward import Doubles, Lattice
from ptnlp.features.model_input import ModelInput
from ptnlp.tagging.tagger import ByTask, Tagger
from ptnlp.tasks.base import Decision


def predict_confidently(
    tagger: Tagger, given: ModelInput, temperatures: Sequence[float] = ()
) -> tuple[ByTask, list[Doubles]]:
    """A window's annotations, and their probabilities [n_spans, n_temperatures] for each task.

    The temperature is by default the model's own. A task that gives no confidence has no rows.
    """
    temperatures = temperatures or [tagger.model.temperature]
    predictions, along_path = tagger.predict_window(given, partial(_along_path, temperatures))
    by_task = []
    for task, spans, along in zip(tagger.model.tasks, predictions, along_path, strict=True):
        in_units = given.units.spans_from_words(spans) if task.gives_confidence else []
        # The probability that all the tags from a span's first unit to its last are as chosen.
        rows = [along[x.start, 0] * along[x.start + 1 : x.end, 1].prod(axis=0) for x in in_units]
        by_task.append(np.minimum(rows, 1).reshape(len(rows), len(temperatures)))
    return predictions, by_task


def _along_path(temperatures: Sequence[float], decision: Decision) -> Doubles:
    """[n_units, 2, n_temperatures]: see `Lattice.along`."""
    _, scores, lengths, transitions, path = decision
    if transitions is None or path is None:
        return np.empty((len(scores), 0))
    lattices = (Lattice(scores / t, lengths, transitions / t) for t in temperatures)
    return np.stack([lattice.along(path) for lattice in lattices], axis=2)

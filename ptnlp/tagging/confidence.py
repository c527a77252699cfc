"""The probability of each predicted span, under the model's CRF."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from ptnlp.corpus.sentence import Sentence
from ptnlp.corpus.spans import Span
from ptnlp.decoding.forward_backward import Doubles, Lattice
from ptnlp.features.model_input import ModelInput
from ptnlp.tagging.tagger import ByTask, Tagger
from ptnlp.tasks.base import Decision


def predict_confidently(tagger: Tagger, sentences: Sequence[Sentence]) -> tuple[ByTask, ByTask]:
    """The annotations and, for the tasks that give one, each span's probability."""
    inputs, temperature = tagger.read(sentences), tagger.model.temperature
    predictions, by_task = predict_at_temperatures(tagger, inputs, [temperature])
    return predictions, [[[span[0] for span in spans] for spans in task] for task in by_task]


def predict_at_temperatures(
    tagger: Tagger, inputs: list[ModelInput], temperatures: Sequence[float]
) -> tuple[ByTask, ByTask]:
    """The same with a probability for each temperature."""
    predictions, along_path = tagger.predict_inputs(inputs, partial(_along_path, temperatures))
    return predictions, [
        list(map(_span_probabilities, spans, inputs, along)) if task.gives_confidence else []
        for task, spans, along in zip(tagger.model.tasks, predictions, along_path, strict=True)
    ]


def _along_path(temperatures: Sequence[float], decision: Decision) -> Doubles:
    """[n_units, 2, n_temperatures]: see `Lattice.along`."""
    _, scores, lengths, transitions, path = decision
    if transitions is None or path is None:
        return np.empty((len(scores), 0))
    lattices = (Lattice(scores / t, lengths, transitions / t) for t in temperatures)
    return np.stack([lattice.along(path) for lattice in lattices], axis=2)


def _span_probabilities(spans: list[Span], given: ModelInput, along: Doubles) -> list[list[float]]:
    """The probability that all the tags from a span's first unit to its last are as chosen."""
    return [
        np.minimum(along[x.start, 0] * along[x.start + 1 : x.end, 1].prod(axis=0), 1).tolist()
        for x in given.units.spans_from_words(spans)
    ]

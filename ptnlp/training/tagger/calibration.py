"""The temperature at which a task's confidences best fit how often its spans are right."""

from collections.abc import Sequence

import numpy as np

from ptnlp.corpus.spans import Span
from ptnlp.features.model_input import ModelInput
from ptnlp.tagging.confidence import predict_at_temperatures
from ptnlp.tagging.tagger import Tagger

TEMPERATURES = (1.0, 1.15, 1.3, 1.5, 1.75, 2.0, 2.5, 3.0)
# Fewer say too little about how often the model is wrong.
FEWEST_SPANS = 100


def fit_temperature(
    tagger: Tagger, task: int, inputs: list[ModelInput], gold: Sequence[list[Span]]
) -> float | None:
    """By the log loss (Guo et al. 2017). The spans themselves are the same at any temperature."""
    predicted, chances = predict_at_temperatures(tagger, inputs, TEMPERATURES)
    is_right = [
        span in right for spans, right in zip(predicted[task], gold, strict=True) for span in spans
    ]
    if len(is_right) < FEWEST_SPANS:
        return None
    stated = np.array([row for sentence in chances[task] for row in sentence])
    fitting = np.where(np.array(is_right)[:, None], stated, 1 - stated)
    return TEMPERATURES[int(np.log(np.maximum(fitting, 1e-4)).sum(axis=0).argmax())]

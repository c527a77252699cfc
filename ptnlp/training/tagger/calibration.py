"""The temperature at which a task's confidences best fit how often its spans are right."""

from collections.abc import Sequence

import numpy as np

from ptnlp.corpus.spans import Span
from ptnlp.features.model_input import ModelInput
from ptnlp.tagging.confidence import predict_confidently
from ptnlp.tagging.tagger import Tagger

TEMPERATURES = (1.0, 1.15, 1.3, 1.5, 1.75, 2.0, 2.5, 3.0)
# Fewer say too little about how often the model is wrong.
FEWEST_SPANS = 100


def fit_temperature(
    tagger: Tagger, task: int, given: ModelInput, gold: Sequence[list[Span]]
) -> float | None:
    """By the log loss (Guo et al. 2017). The spans themselves are the same at any temperature."""
    predicted, probabilities = predict_confidently(tagger, given, TEMPERATURES)
    by_sentence = zip(gold, given.units.word_bounds, strict=False)
    right = {span.shifted(start) for spans, start in by_sentence for span in spans}
    is_right, stated = [span in right for span in predicted[task]], probabilities[task]
    if len(is_right) < FEWEST_SPANS:
        return None
    fitting = np.where(np.array(is_right)[:, None], stated, 1 - stated)
    return TEMPERATURES[int(np.log(np.maximum(fitting, 1e-4)).sum(axis=0).argmax())]

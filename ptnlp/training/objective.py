"""A tagger's training as the loop sees it: batches, their loss, and a dev score."""

from collections.abc import Callable
from typing import Any

import numpy as np
import torch
from torch import Tensor

from ptnlp.network.tagger import TaggerNetwork
from ptnlp.pipeline.torch_runtime import to_tensors
from ptnlp.training.dataset import Dataset
from ptnlp.training.evaluation import Score, mean_score, summarise


class TaggerObjective:
    def __init__(
        self,
        dataset: Dataset,
        device: torch.device,
        evaluate: Callable[[TaggerNetwork], list[Score]],
    ) -> None:
        self._dataset, self._device, self._evaluate = dataset, device, evaluate

    def deal(self, generator: np.random.Generator) -> list[Any]:
        return self._dataset.deal(generator)

    def loss(self, network: TaggerNetwork, dealt: Any) -> Tensor:
        batch = self._dataset.batch(*dealt)
        inputs = to_tensors(
            batch.inputs | {"types": batch.type_of_word, "lengths": batch.lengths}, self._device
        )
        types = network.types(to_tensors(batch.types, self._device))
        encoded = network.encode(inputs | {"words": types.index_select(0, inputs["types"])})
        losses = []
        for number, labels in batch.labels.items():
            head, gold = network.head(number), torch.from_numpy(labels).to(self._device)
            losses.append(head.loss(head(encoded), gold, inputs["lengths"]))
        # Not over the batch's own size, which would give the words of a small batch more say.
        return torch.stack(losses).sum() / max(self._dataset.batch_words, len(encoded))

    def dev_score(self, network: TaggerNetwork) -> tuple[float, str] | None:
        scores = self._evaluate(network)
        return (mean_score(scores), summarise(scores)) if scores else None

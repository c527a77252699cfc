"""A tagger's training as the loop sees it: batches, their loss, and a dev score."""

from collections.abc import Callable
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from ptnlp.network.tagger import TaggerNetwork
from ptnlp.pipeline.torch_runtime import to_tensors
from ptnlp.training.dataset import Batch, Dataset
from ptnlp.training.evaluation import Score, mean_score, summarise
from ptnlp.training.optimiser import Autocast


class TaggerObjective:
    unit = "epoch"

    def __init__(
        self,
        dataset: Dataset,
        device: torch.device,
        evaluate: Callable[[TaggerNetwork], list[Score]],
    ) -> None:
        self._dataset, self._device, self._evaluate = dataset, device, evaluate

    def deal(self, generator: np.random.Generator, epoch: int) -> list[Any]:
        return self._dataset.deal(generator)

    def backpropagate(self, network: TaggerNetwork, dealt: Any, autocast: Autocast) -> float:
        with autocast():
            loss = self._loss(network, self._dataset.batch(*dealt))
        torch.autograd.backward(loss)
        return loss.item()

    def independent_parts(self, network: TaggerNetwork) -> list[nn.Module]:
        return [network]

    def _loss(self, network: TaggerNetwork, batch: Batch) -> Tensor:
        arrays = batch.inputs | {"types": batch.type_of_word, "lengths": batch.lengths}
        inputs = to_tensors(arrays, self._device)
        if network.types:
            types = network.types(to_tensors(batch.types, self._device))
            inputs["words"] = types.index_select(0, inputs["types"])
        encoded, losses = network.encode(inputs), []
        for number, labels in batch.labels.items():
            head, gold = network.head(number), torch.from_numpy(labels).to(self._device)
            losses.append(head.loss(head(encoded), gold, inputs["lengths"]))
        # Not over the batch's own size, which would give the words of a small batch more say.
        size = self._dataset.batch_sentences or max(self._dataset.batch_words, len(encoded))
        return torch.stack(losses).sum() / size

    def dev_score(self, network: TaggerNetwork) -> tuple[float, str] | None:
        scores = self._evaluate(network)
        return (mean_score(scores), summarise(scores)) if scores else None

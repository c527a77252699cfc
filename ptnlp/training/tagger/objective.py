"""A tagger's training as the loop sees it: batches, their loss, and a dev score."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from ptnlp.backends.torch_backend import to_tensors
from ptnlp.network.tagger import TaggerNetwork
from ptnlp.tasks.base import AnyTask
from ptnlp.training.config import RunConfig
from ptnlp.training.data.dataset import Batch, Dataset
from ptnlp.training.loop.precision import Precision
from ptnlp.training.loop.trainer import Objective
from ptnlp.training.tagger.evaluation import Score, mean_score, summarise

BATCH_NORM_BATCHES = 16


class TaggerObjective(Objective[TaggerNetwork]):
    def __init__(
        self,
        dataset: Dataset,
        tasks: Sequence[AnyTask],
        config: RunConfig,
        device: torch.device,
        evaluate: Callable[[TaggerNetwork], list[Score]],
    ) -> None:
        self._dataset, self._device, self._evaluate = dataset, device, evaluate
        self._teacher = config.teacher
        self._weights = [task.head_config(config).loss_weight for task in tasks]
        if config.transformer:
            self.module_rates = {"transformer": config.transformer.learning_rate}

    def make_batches(self, generator: np.random.Generator, epoch: int) -> list[Any]:
        return self._dataset.make_batches(generator)

    def backpropagate(
        self, network: TaggerNetwork, plan: Any, share: slice, precision: Precision
    ) -> float:
        corpus, drawn = plan
        if not len(drawn[share]):
            return 0
        with precision.autocast():
            loss = self._loss(network, self._dataset.batch(corpus, drawn[share]))
        precision.backward(loss)
        return loss.item()

    def _loss(self, network: TaggerNetwork, batch: Batch) -> Tensor:
        arrays = batch.inputs | {"types": batch.type_of_word, "lengths": batch.lengths}
        inputs, losses = to_tensors(arrays, self._device), []
        if network.types:
            types = network.types(to_tensors(batch.types, self._device))
            inputs["words"] = types.index_select(0, inputs["types"])
        for number, scores in zip(batch.gold, network(inputs, batch.gold), strict=True):
            head, gold = network.head(number), to_tensors(batch.gold[number], self._device)
            losses.append(self._weights[number] * head.loss(scores, gold, inputs["lengths"]))
            if (teacher := self._teacher) and "shares" in gold:
                soft_loss = head.soft_loss(scores, gold, teacher.temperature)
                losses.append(self._weights[number] * teacher.soft_weight * soft_loss)
        # Not over the batch's own size, which would give the words of a small batch more say.
        dataset = self._dataset
        size = dataset.batch_sentences or max(dataset.batch_words, len(batch.type_of_word))
        return torch.stack(losses).sum() / size

    def dev_score(self, network: TaggerNetwork) -> tuple[float, str] | None:
        self._measure_batch_norms(network)
        scores = self._evaluate(network)
        return (mean_score(scores), summarise(scores)) if scores else None

    @torch.no_grad()
    def _measure_batch_norms(self, network: TaggerNetwork) -> None:
        """Running statistics fit neither averaged weights nor a network without its dropout."""
        norms = [x for x in network.eval().modules() if isinstance(x, nn.BatchNorm1d)]
        for norm in norms:
            norm.reset_running_stats()
            norm.train().momentum = None
        batches = self._dataset.make_batches(np.random.default_rng(0)) if norms else []
        for corpus, drawn in batches[:BATCH_NORM_BATCHES]:
            self._loss(network, self._dataset.batch(corpus, drawn))
        network.eval()

"""The training objective of word vectors: ranking n-grams sampled from the text."""

from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray

from ptnlp.network.ranking import RankingNetwork
from ptnlp.training.data.dataset import FEWEST_BATCHES
from ptnlp.training.loop.precision import Precision
from ptnlp.training.loop.trainer import Objective

N_NEGATIVES = 8
# Negatives follow the unigram counts to this power. Uniform ones are nearly all rare words, which
# are too easy to reject.
UNIGRAM_POWER = 0.75


class RankingObjective(Objective[RankingNetwork]):
    def __init__(
        self, ids: NDArray[np.uint32], window: int, batch_words: int, device: torch.device
    ) -> None:
        self._ids, self._device = ids, device
        self._batch_words = min(batch_words, len(ids) // FEWEST_BATCHES + 1)
        self._offsets = np.delete(np.arange(window) - window // 2, window // 2)
        self._cumulative = (np.bincount(ids) ** UNIGRAM_POWER).cumsum()

    def make_batches(self, generator: np.random.Generator, epoch: int) -> list[Any]:
        """A seed for each batch."""
        return list(generator.integers(1 << 62, size=len(self._ids) // self._batch_words))

    def backpropagate(
        self, network: RankingNetwork, plan: Any, share: slice, precision: Precision
    ) -> float:
        generator = np.random.default_rng(plan)
        positions = generator.integers(len(self._ids), size=self._batch_words)[share]
        negatives = self._cumulative.searchsorted(
            generator.uniform(0, self._cumulative[-1], N_NEGATIVES)
        )
        contexts = self._ids.take(positions[:, None] + self._offsets, mode="wrap")
        arrays = (x.astype(np.int64) for x in (contexts, self._ids[positions], negatives))
        with precision.autocast():
            loss = network(*(torch.from_numpy(x).to(self._device) for x in arrays))
        precision.backward(loss / self._batch_words)
        return float(loss.item() / self._batch_words)

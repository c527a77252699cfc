"""Ranking as the loop sees it: windows drawn from anywhere in the text."""

from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import nn

from ptnlp.network.ranking import RankingNetwork
from ptnlp.training.data.dataset import FEWEST_BATCHES
from ptnlp.training.loop.precision import Precision

N_IMPOSTORS = 8
# Drawn uniformly, impostors are nearly all rare words, and frequency alone gives them away.
FLATTENING = 0.75


class RankingObjective:
    unit = "epoch"

    def __init__(
        self, ids: NDArray[np.uint32], window: int, batch_words: int, device: torch.device
    ) -> None:
        self._ids, self._device = ids, device
        self._batch_words = min(batch_words, len(ids) // FEWEST_BATCHES + 1)
        self._offsets = np.delete(np.arange(window) - window // 2, window // 2)
        self._chances = (np.bincount(ids) ** FLATTENING).cumsum()
        self.own_rates: dict[str, float] = {}

    def make_batches(self, generator: np.random.Generator, epoch: int) -> list[Any]:
        """A seed for each batch."""
        return list(generator.integers(1 << 62, size=len(self._ids) // self._batch_words))

    def backpropagate(
        self, network: RankingNetwork, planned: Any, share: slice, precision: Precision
    ) -> float:
        generator = np.random.default_rng(planned)
        places = generator.integers(len(self._ids), size=self._batch_words)[share]
        impostors = self._chances.searchsorted(generator.uniform(0, self._chances[-1], N_IMPOSTORS))
        contexts = self._ids.take(places[:, None] + self._offsets, mode="wrap")
        arrays = (x.astype(np.int64) for x in (contexts, self._ids[places], impostors))
        with precision.autocast():
            loss = network(*(torch.from_numpy(x).to(self._device) for x in arrays))
        precision.backward(loss / self._batch_words)
        return float(loss.item() / self._batch_words)

    def independent_parts(self, network: RankingNetwork) -> list[nn.Module]:
        return [network]

    def dev_score(self, network: RankingNetwork) -> None:
        return None

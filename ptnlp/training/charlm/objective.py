"""The training objective of a character LM: truncated backpropagation over one shard."""

import math
from collections.abc import Iterable, Sequence
from concurrent.futures import Executor
from pathlib import Path
from statistics import fmean
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from ptnlp.charlm.model import BACKWARD, DIRECTIONS, CharLmModel
from ptnlp.files.streams import read_text
from ptnlp.network.charlm import CharLmNetwork
from ptnlp.training.charlm.config import TextConfig
from ptnlp.training.loop.precision import Precision
from ptnlp.training.loop.trainer import Objective

# A row starts without context, so a short text is cut into fewer rows.
SHORTEST_ROW = 200
SHORTEST_HELD_OUT_ROW = 1000


def read_shard(path: Path) -> str:
    return "".join(read_text(str(path)))


class CharLmObjective(Objective[CharLmNetwork]):
    """The directions share nothing, so each has a thread of the pool to itself."""

    unit = "shard"

    def __init__(
        self,
        model: CharLmModel,
        shards: Sequence[Path],
        dev: str,
        config: TextConfig,
        device: torch.device,
        pool: Executor,
    ) -> None:
        self._model, self._shards, self._config = model, shards, config
        self._dev, self._device, self._pool = dev[: config.dev_characters], device, pool
        self._rows: dict[str, Tensor] = {}
        self._states: dict[str, Tensor] = {}
        self._generators: dict[str, torch.Generator] = {}

    def make_batches(self, generator: np.random.Generator, epoch: int) -> list[Any]:
        """The first time step of each batch. The shard's lines are shuffled on every pass."""
        lines = read_shard(self._shards[epoch % len(self._shards)]).splitlines()
        text = "".join(f"{lines[index]}\n" for index in generator.permutation(len(lines)))
        for name in DIRECTIONS:
            rows = self._rows[name] = self._in_rows(text, name, SHORTEST_ROW)
            shape = self._model.directions[name].network
            size = shape["n_layers"], rows.shape[1], shape["hidden_width"]
            self._states[name] = torch.zeros((2, 2, *size), device=self._device)
            # One generator per thread, since they would share torch's in no fixed order.
            seed = int(generator.integers(1 << 62))
            self._generators[name] = torch.Generator(self._device).manual_seed(seed)
        return list(range(0, len(self._rows[BACKWARD]) - 1, self._config.window))

    def backpropagate(
        self, network: CharLmNetwork, plan: Any, share: slice, precision: Precision
    ) -> float:
        window = self._config.window

        def learn(name: str) -> float:
            rows, states = self._rows[name], self._states[name]
            ids = rows[plan : plan + window + 1, share]
            if not ids.numel():
                return 0
            # Keep the states from before this batch, to retry it after running out of memory.
            before, after = states[plan // window % 2], states[1 - plan // window % 2]
            state = before[0, :, share].clone(), before[1, :, share].clone()
            with precision.autocast():
                loss, state = network.directions[name].loss(ids, state, self._generators[name])
            after[:, :, share] = torch.stack([x.float() for x in state])
            loss = loss * ids.shape[1] / rows.shape[1]
            # The last batch of a shard is short, and counts for less.
            precision.backward(loss * (len(ids) - 1) / window if plan else loss)
            return loss.item()

        return fmean(self._pool.map(learn, DIRECTIONS))

    def clipped_modules(self, network: CharLmNetwork) -> Iterable[nn.Module]:
        return network.directions.values()

    def dev_score(self, network: CharLmNetwork) -> tuple[float, str]:
        perplexities = self.perplexities(network, self._dev)
        return 1 / fmean(perplexities), describe(perplexities)

    def perplexities(self, network: CharLmNetwork, text: str) -> list[float]:
        """Each direction's perplexity per character, line ends included."""

        @torch.inference_mode()
        def measure(name: str) -> float:
            rows, window = self._in_rows(text, name, SHORTEST_HELD_OUT_ROW), self._config.window
            total, state = 0.0, None
            for start in range(0, len(rows) - 1, window):
                ids = rows[start : start + window + 1]
                loss, state = network.directions[name].loss(ids, state)
                total += loss.item() * (len(ids) - 1)
            return math.exp(min(total / (len(rows) - 1), 100))

        network.eval()
        return list(self._pool.map(measure, DIRECTIONS))

    def _in_rows(self, text: str, name: str, shortest: int) -> Tensor:
        """[n_steps, n_rows]: the text cut into rows of equal length; the remainder is dropped."""
        ids = self._model.directions[name].alphabet.of_text(
            text[::-1] if name == BACKWARD else text
        )
        n_rows = max(min(self._config.n_rows, len(ids) // shortest), 1)
        rows = ids[: len(ids) // n_rows * n_rows].reshape(n_rows, -1).T
        return torch.from_numpy(rows.copy()).to(self._device)


def describe(perplexities: list[float]) -> str:
    return "perplexity {:.3f} forwards, {:.3f} backwards".format(*perplexities)

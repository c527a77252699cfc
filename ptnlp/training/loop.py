"""The one training loop: seeded, resumable, stopping early, and keeping the best."""

import copy
import math
import time
from collections.abc import Callable, Iterable
from functools import partial
from typing import Any, Generic, Protocol, TypeVar

import numpy as np
import torch
from torch import nn
from tqdm import tqdm

from ptnlp.text.errors import UserError
from ptnlp.training.checkpoint import Checkpoint, Progress, Tensors
from ptnlp.training.config import TrainingConfig
from ptnlp.training.optimiser import Autocast, autocast_for, build_optimiser, learning_rate

Network = TypeVar("Network", bound=nn.Module)
Network_contra = TypeVar("Network_contra", bound=nn.Module, contravariant=True)

BAR = "{percentage:3.0f}%|{bar}| {unit} {n:.1f}/{total} [{elapsed}, ETA {remaining}]"
STEPS_PER_AVERAGING = 4


class Objective(Protocol[Network_contra]):
    # What a user calls an epoch.
    unit: str

    def deal(self, generator: np.random.Generator, epoch: int) -> list[Any]:
        """What stands for each batch of an epoch."""

    def backpropagate(self, network: Network_contra, dealt: Any, autocast: Autocast) -> float:
        """Leave a batch's gradients on the weights, and return its loss."""

    def independent_parts(self, network: Network_contra) -> Iterable[nn.Module]:
        """Each has its gradient clipped by itself."""

    def dev_score(self, network: Network_contra) -> tuple[float, str] | None:
        """Not negative, and higher is better; with its description. None without a dev set."""


class Trainer(Generic[Network]):
    def __init__(
        self,
        network: Network,
        objective: Objective[Network],
        config: TrainingConfig,
        checkpoint: Checkpoint,
        note: Callable[[str], None],
    ) -> None:
        self._network, self._objective, self._config = network, objective, config
        self._checkpoint, self._note = checkpoint, note
        self._average, self._best = copy.deepcopy(network), copy.deepcopy(network)
        self._optimiser = build_optimiser(config, list(network.parameters()))
        self._autocast = partial(autocast_for, config, next(network.parameters()).device)
        self.progress = Progress()

    @property
    def is_finished(self) -> bool:
        progress = self.progress
        # A span tagger scores 0 until it dares its first span, which is no reason to stop.
        has_stalled = progress.best_score > 0 and progress.n_waited >= self._config.patience
        return has_stalled or progress.n_epochs >= self._config.epochs

    def run(self, minutes: float | None = None) -> Network:
        """The best network, carrying on from the checkpoint if there is one."""
        # Weights that decay into denormal numbers halve a CPU's speed.
        torch.set_flush_denormal(True)
        unit, total = self._objective.unit, self._config.epochs
        if self._checkpoint.path.exists():
            self._restore()
            self._note(f"resuming after {unit} {self.progress.n_epochs}")
        progress = self.progress
        started, first = time.monotonic(), progress.n_epochs
        # `disable=None` shows the bar only on a terminal; a log gets the lines for each epoch.
        with tqdm(
            total=total,
            initial=first,
            unit=unit,
            disable=None,
            leave=False,
            smoothing=0,
            bar_format=BAR,
        ) as bar:
            while not self.is_finished:
                report = f"loss {self._train_epoch(bar):.4f}{self._keep_if_best()}"
                self._checkpoint.save(progress, self._state())
                elapsed = time.monotonic() - started
                left = elapsed / (progress.n_epochs - first) * (total - progress.n_epochs)
                report += f"; ETA {tqdm.format_interval(left)}"
                with tqdm.external_write_mode():
                    self._note(f"{unit} {progress.n_epochs}/{total}: {report}")
                if minutes is not None and elapsed >= 60 * minutes:
                    break
        if not self.is_finished:
            self._note("out of time; --resume carries on")
        elif progress.n_epochs < total:
            self._note(f"stopping early: no gain since {unit} {progress.gain_epoch}")
        return self._best

    def _train_epoch(self, bar: "tqdm[Any]") -> float:
        config, progress = self._config, self.progress
        # Seeding each epoch afresh lets a resumed run repeat an unbroken one.
        generator = np.random.default_rng([config.seed, progress.n_epochs])
        torch.manual_seed(int(generator.integers(1 << 62)))
        batches = self._objective.deal(generator, progress.n_epochs)
        self._network.train()
        total = 0.0
        for number, dealt in enumerate(batches, 1):
            done = progress.n_epochs + number / len(batches)
            progress.n_steps += 1
            self._optimiser.zero_grad()
            total += self._objective.backpropagate(self._network, dealt, self._autocast)
            if not math.isfinite(total):
                raise UserError("the loss is no longer finite; lower training.learning_rate")
            self._step(learning_rate(config, progress, done))
            if number % STEPS_PER_AVERAGING == 0 or number == len(batches):
                self._update_average(config.averaged_epochs * len(batches))
            bar.update(min(done, config.epochs - 1e-6) - bar.n)
        progress.n_epochs += 1
        return total / len(batches)

    def _step(self, rate: float) -> None:
        if self._config.clip_norm:
            for part in self._objective.independent_parts(self._network):
                nn.utils.clip_grad_norm_(part.parameters(), self._config.clip_norm, foreach=True)
        self._optimiser.param_groups[0]["lr"] = rate
        self._optimiser.step()

    @torch.no_grad()
    def _update_average(self, horizon: float) -> None:
        # Early on, a long memory would hold mostly untrained weights.
        horizon = min(horizon, self.progress.n_steps / 8)
        share = STEPS_PER_AVERAGING / max(horizon, STEPS_PER_AVERAGING)
        averages = self._average.state_dict()
        # The state, not just the parameters: batch norm's statistics have to follow too.
        for name, weight in self._network.state_dict().items():
            if weight.is_floating_point():
                averages[name].lerp_(weight, share)

    def _keep_if_best(self) -> str:
        progress, result = self.progress, self._objective.dev_score(self._average)
        score, text = result or (0.0, "")
        if score > progress.best_score or score == progress.best_score == 0:
            progress.gain_epoch = progress.n_epochs
        # A tie goes to the later weights, which have learned more than a small dev set can show.
        if score >= progress.best_score:
            progress.best_epoch, progress.best_score = progress.n_epochs, score
            self._best.load_state_dict(self._average.state_dict())
            text += " (best)"
        config = self._config
        if (
            config.schedule == "anneal"
            and progress.n_waited
            and not progress.n_waited % config.anneal_patience
        ):
            progress.n_annealings += 1
            text += f", rate now {learning_rate(config, progress, progress.n_epochs):g}"
        return f", dev {text}" if result else ""

    def _networks(self) -> dict[str, Network]:
        return {"current": self._network, "average": self._average, "best": self._best}

    def _state(self) -> dict[str, Tensors]:
        moments = self._optimiser.state_dict()["state"]
        weights = {name: network.state_dict() for name, network in self._networks().items()}
        return weights | {str(index): tensors for index, tensors in moments.items()}

    def _restore(self) -> None:
        self.progress, groups = self._checkpoint.load()
        for name, network in self._networks().items():
            network.load_state_dict(groups.pop(name))
        moments = {int(index): tensors for index, tensors in groups.items()}
        self._optimiser.load_state_dict(self._optimiser.state_dict() | {"state": moments})

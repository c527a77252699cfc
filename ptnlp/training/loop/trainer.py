"""The training loop, with seeding, checkpoints, weight averaging and early stopping."""

import copy
import ctypes
import math
import platform
import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from typing import Any, Generic, TypeVar

import numpy as np
import torch
from torch import nn
from tqdm import tqdm

from ptnlp.backends.memory import SizeLimit
from ptnlp.files.errors import UserError
from ptnlp.training.config import TrainingConfig
from ptnlp.training.loop.checkpoint import Checkpoint, Progress, Tensors
from ptnlp.training.loop.distributed import SINGLE_PROCESS, Distributed
from ptnlp.training.loop.optimiser import build_optimiser, rate_factor
from ptnlp.training.loop.precision import Precision

Network = TypeVar("Network", bound=nn.Module)

BAR = "{percentage:3.0f}%|{bar}| {unit} {n:.1f}/{total} [{elapsed}, ETA {remaining}]"
STEPS_PER_AVERAGING = 4
MAX_PARTS = 256
# From glibc's malloc.h.
TRIM_THRESHOLD, MMAP_MAX, ARENA_MAX = -1, -4, -8


class Objective(ABC, Generic[Network]):
    # The name of an epoch in messages.
    unit = "epoch"
    # Learning rates that override the configured one, by the name of a submodule.
    module_rates: Mapping[str, float] = {}

    @abstractmethod
    def make_batches(self, generator: np.random.Generator, epoch: int) -> list[Any]:
        """A plan for each batch of the epoch, which `backpropagate` turns into tensors."""

    @abstractmethod
    def backpropagate(
        self, network: Network, plan: Any, share: slice, precision: Precision
    ) -> float:
        """Accumulate the gradients of a slice of the batch, and return its part of the loss."""

    def clipped_modules(self, network: Network) -> Iterable[nn.Module]:
        """The modules whose gradient norms are clipped separately."""
        return [network]

    def dev_score(self, network: Network) -> tuple[float, str] | None:
        """A score from 0 up, where higher is better, and its text. None without a dev set."""
        return None


class Trainer(Generic[Network]):
    def __init__(
        self,
        network: Network,
        objective: Objective[Network],
        config: TrainingConfig,
        checkpoint: Checkpoint,
        note: Callable[[str], None],
        distributed: Distributed = SINGLE_PROCESS,
    ) -> None:
        self._network, self._objective, self._config = network, objective, config
        self._checkpoint, self._note, self._distributed = checkpoint, note, distributed
        # Frozen weights are neither copied nor saved.
        frozen = {name: x for name, x in network.named_parameters() if not x.requires_grad}
        self._frozen, shared = set(frozen), {id(weight): weight for weight in frozen.values()}
        device = next(network.parameters()).device
        # Moving a copy, even to where it is, packs its recurrent weights as cuDNN wants them.
        self._average, self._best = (
            copy.deepcopy(network, dict(shared)).to(device) for _ in range(2)
        )
        self._optimiser = build_optimiser(config, network, objective.module_rates)
        self._part_size = SizeLimit(MAX_PARTS)
        self._precision = Precision(config, device)
        self._networks = {"current": network, "average": self._average, "best": self._best}
        self.progress = Progress()

    @property
    def is_finished(self) -> bool:
        progress = self.progress
        # A span tagger scores 0 until it predicts its first span, which is no reason to stop.
        has_stalled = progress.best_score > 0 and progress.n_waited >= self._config.patience
        return has_stalled or progress.n_epochs >= self._config.epochs

    def run(self, minutes: float | None = None) -> Network:
        """Train, resuming from the checkpoint if there is one, and return the best network."""
        # Weights that decay into denormal numbers halve a CPU's speed.
        torch.set_flush_denormal(True)
        _keep_freed_memory()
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
            disable=True if self._distributed.rank else None,
            leave=False,
            smoothing=0,
            bar_format=BAR,
        ) as bar:
            while not self.is_finished:
                report = f"loss {self._train_epoch(bar):.4f}{self._keep_if_best()}"
                if not self._distributed.rank:
                    self._checkpoint.save(progress, self._state())
                elapsed = self._distributed.broadcast(time.monotonic() - started)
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
        batches = self._objective.make_batches(generator, progress.n_epochs)
        self._network.train()
        total = 0.0
        for number, plan in enumerate(batches, 1):
            done = progress.n_epochs + number / len(batches)
            progress.n_steps += 1
            total += self._distributed.all_reduce(self._network, self._backpropagate(plan))
            if not math.isfinite(total):
                raise UserError("the loss is no longer finite; lower training.learning_rate")
            self._step(rate_factor(config, progress, done))
            if number % STEPS_PER_AVERAGING == 0 or number == len(batches):
                self._update_average(config.averaged_epochs * len(batches))
            bar.update(min(done, config.epochs - 1e-6) - bar.n)
        progress.n_epochs += 1
        return total / len(batches)

    def _backpropagate(self, plan: Any) -> float:
        """After a GPU runs out of memory, gradients are accumulated over parts of each batch."""
        try:
            return self._part_size.run(lambda size: self._in_parts(plan, MAX_PARTS // size))
        except MemoryError:
            message = "the GPU cannot hold this network; make it smaller, or use --device cpu"
            raise UserError(message) from None

    def _in_parts(self, plan: Any, n_parts: int) -> float:
        rank, n_processes = self._distributed
        n_shares = n_parts * n_processes
        shares = [slice(first, None, n_shares) for first in range(rank, n_shares, n_processes)]
        self._optimiser.zero_grad()
        try:
            learn = partial(self._objective.backpropagate, self._network, plan)
            return sum(learn(share, self._precision) for share in shares)
        except torch.OutOfMemoryError:
            self._note(f"out of memory; taking each batch in {2 * n_parts} parts")
            raise MemoryError from None

    def _step(self, factor: float) -> None:
        scaler = self._precision.scaler
        scaler.unscale_(self._optimiser)
        if self._config.clip_norm:
            for part in self._objective.clipped_modules(self._network):
                nn.utils.clip_grad_norm_(part.parameters(), self._config.clip_norm, foreach=True)
        for group in self._optimiser.param_groups:
            group["lr"] = factor * group["full_rate"]
        scaler.step(self._optimiser)
        scaler.update()

    @torch.no_grad()
    def _update_average(self, horizon: float) -> None:
        # Early on, a long horizon would average mostly untrained weights.
        horizon = min(horizon, self.progress.n_steps / 8)
        share = STEPS_PER_AVERAGING / max(horizon, STEPS_PER_AVERAGING)
        averages = self._average.state_dict()
        # The state, not just the parameters: batch norm's statistics have to follow too.
        for name, weight in self._trainable_state(self._network).items():
            if weight.is_floating_point():
                averages[name].lerp_(weight, share)

    def _keep_if_best(self) -> str:
        progress, result = self.progress, self._objective.dev_score(self._average)
        score, text = result or (0.0, "")
        score = self._distributed.broadcast(score)
        if score > progress.best_score or score == progress.best_score == 0:
            progress.gain_epoch = progress.n_epochs
        # A tie goes to the later weights, which have learned more than a small dev set can show.
        if score >= progress.best_score - self._config.tie_margin:
            progress.best_epoch = progress.n_epochs
            progress.best_score = max(score, progress.best_score)
            self._best.load_state_dict(self._trainable_state(self._average), strict=False)
            text += " (best)"
        config, waited = self._config, progress.n_waited
        if config.schedule == "anneal" and waited and waited % config.anneal_patience == 0:
            progress.n_annealings += 1
            text += f", rate now {config.learning_rate * rate_factor(config, progress, 0):g}"
        return f", dev {text}" if result else ""

    def _trainable_state(self, network: Network) -> Tensors:
        return {name: x for name, x in network.state_dict().items() if name not in self._frozen}

    def _state(self) -> dict[str, Tensors]:
        moments = self._optimiser.state_dict()["state"]
        weights = {name: self._trainable_state(network) for name, network in self._networks.items()}
        return weights | {str(index): tensors for index, tensors in moments.items()}

    def _restore(self) -> None:
        self.progress, groups = self._checkpoint.load()
        for name, network in self._networks.items():
            network.load_state_dict(groups.pop(name), strict=False)
        moments = {int(index): tensors for index, tensors in groups.items()}
        self._optimiser.load_state_dict(self._optimiser.state_dict() | {"state": moments})


def _keep_freed_memory() -> None:
    """By default malloc releases large blocks, and the page faults take a quarter of a step."""
    if platform.libc_ver()[0] == "glibc":
        for option, value in ((TRIM_THRESHOLD, 1 << 30), (MMAP_MAX, 0), (ARENA_MAX, 1)):
            ctypes.CDLL(None).mallopt(option, value)

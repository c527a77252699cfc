"""The one training loop: seeded, resumable, stopping early, and keeping the best."""

import copy
import math
import time
from collections.abc import Callable
from typing import Any, Generic, Protocol, TypeVar

import numpy as np
import torch
from torch import Tensor, nn
from tqdm import tqdm

from ptnlp.text.errors import UserError
from ptnlp.training.checkpoint import Checkpoint, Progress, Tensors
from ptnlp.training.config import TrainingConfig

Network = TypeVar("Network", bound=nn.Module)
Network_contra = TypeVar("Network_contra", bound=nn.Module, contravariant=True)

BAR = "{percentage:3.0f}%|{bar}| epoch {n:.1f}/{total} [{elapsed}, ETA {remaining}]"
WARM_UP_STEPS = 50
FINAL_RATE_SHARE = 0.1
STEPS_PER_AVERAGING = 4


class Objective(Protocol[Network_contra]):
    def deal(self, generator: np.random.Generator) -> list[Any]:
        """What stands for each batch of an epoch."""

    def loss(self, network: Network_contra, dealt: Any) -> Tensor: ...

    def dev_score(self, network: Network_contra) -> tuple[float, str] | None:
        """Higher is better. The text describes it; None means that there is no dev set."""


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
        self._weights = list(network.parameters())
        self._device = self._weights[0].device
        self._optimiser = torch.optim.AdamW(
            self._weights, betas=(0.9, 0.98), weight_decay=config.weight_decay, fused=True
        )
        self.progress = Progress()

    def run(self) -> Network:
        """The best network, carrying on from the checkpoint if there is one."""
        # Weights that decay into denormal numbers halve a CPU's speed.
        torch.set_flush_denormal(True)
        if self._checkpoint.path.exists():
            self._restore()
            self._note(f"resuming after epoch {self.progress.n_epochs}")
        config, progress = self._config, self.progress
        # `disable=None` shows the bar only on a terminal; a log gets the lines for each epoch.
        with tqdm(
            total=config.epochs,
            initial=progress.n_epochs,
            disable=None,
            leave=False,
            smoothing=0,
            bar_format=BAR,
        ) as bar:
            started, first = time.monotonic(), progress.n_epochs
            while progress.n_epochs < config.epochs and not self._has_stalled():
                report = f"loss {self._train_epoch(bar):.4f}{self._keep_if_best()}"
                self._checkpoint.save(progress, self._state())
                pace = (time.monotonic() - started) / (progress.n_epochs - first)
                eta = tqdm.format_interval(pace * (config.epochs - progress.n_epochs))
                with tqdm.external_write_mode():
                    self._note(f"epoch {progress.n_epochs}/{config.epochs}: {report}; ETA {eta}")
        if progress.n_epochs < config.epochs:
            self._note(f"stopping early: no gain since epoch {progress.gain_epoch}")
        return self._best

    def _has_stalled(self) -> bool:
        # A span tagger scores 0 until it dares its first span, which is no reason to stop.
        waited = self.progress.n_epochs - self.progress.gain_epoch
        return self.progress.best_score > 0 and waited >= self._config.patience

    def _train_epoch(self, bar: "tqdm[Any]") -> float:
        config, progress = self._config, self.progress
        # Seeding each epoch afresh lets a resumed run repeat an unbroken one.
        generator = np.random.default_rng([config.seed, progress.n_epochs])
        torch.manual_seed(int(generator.integers(1 << 62)))
        batches = self._objective.deal(generator)
        is_reduced = _uses_bfloat16(config.precision, self._device)
        self._network.train()
        total = 0.0
        for number, dealt in enumerate(batches, 1):
            done = progress.n_epochs + number / len(batches)
            progress.n_steps += 1
            decay = 1 - (1 - FINAL_RATE_SHARE) * done / config.epochs
            rate = config.learning_rate * min(progress.n_steps / WARM_UP_STEPS, decay)
            with torch.autocast(self._device.type, torch.bfloat16, enabled=is_reduced):
                loss = self._objective.loss(self._network, dealt)
            total += loss.item()
            if not math.isfinite(total):
                raise UserError("the loss is no longer finite; lower training.learning_rate")
            self._step(loss, rate)
            if number % STEPS_PER_AVERAGING == 0 or number == len(batches):
                self._update_average(config.averaged_epochs * len(batches))
            bar.update(min(done, config.epochs - 1e-6) - bar.n)
        progress.n_epochs += 1
        return total / len(batches)

    def _step(self, loss: Tensor, rate: float) -> None:
        self._optimiser.zero_grad()
        torch.autograd.backward(loss)
        if self._config.clip_norm:
            nn.utils.clip_grad_norm_(self._weights, self._config.clip_norm, foreach=True)
        self._optimiser.param_groups[0]["lr"] = rate
        self._optimiser.step()

    @torch.no_grad()
    def _update_average(self, horizon: float) -> None:
        # Early on, a long memory would hold mostly untrained weights.
        horizon = min(horizon, self.progress.n_steps / 8)
        share = STEPS_PER_AVERAGING / max(horizon, STEPS_PER_AVERAGING)
        for average, weight in zip(self._average.parameters(), self._weights, strict=True):
            average.lerp_(weight, share)

    def _keep_if_best(self) -> str:
        progress, result = self.progress, self._objective.dev_score(self._average)
        score, text = result or (0.0, "")
        if score > progress.best_score:
            progress.gain_epoch = progress.n_epochs
        # A tie goes to the later weights, which have learned more than a small dev set can show.
        if score >= progress.best_score:
            progress.best_epoch, progress.best_score = progress.n_epochs, score
            self._best.load_state_dict(self._average.state_dict())
            text += " (best)"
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


def _uses_bfloat16(precision: str, device: torch.device) -> bool:
    if precision == "auto":
        return device.type == "cpu" and bool(torch.cpu._is_avx512_bf16_supported())
    return precision == "bfloat16"

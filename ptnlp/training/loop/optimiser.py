"""The optimiser and the learning-rate schedule."""

from collections.abc import Callable, Mapping
from functools import partial

import torch
from torch import nn

from ptnlp.training.config import TrainingConfig
from ptnlp.training.loop.checkpoint import Progress

WARM_UP_STEPS = 50
FINAL_RATE_FACTOR = 0.1
OPTIMISERS: dict[str, Callable[..., torch.optim.Optimizer]] = {
    "adamw": partial(torch.optim.AdamW, betas=(0.9, 0.98), fused=True),
    "adam": partial(torch.optim.Adam, fused=True),
    "nadam": partial(torch.optim.NAdam, foreach=True),
    "adadelta": partial(torch.optim.Adadelta, rho=0.95, foreach=True),
    "adagrad": partial(torch.optim.Adagrad, foreach=True),
}


def build_optimiser(
    config: TrainingConfig, network: nn.Module, module_rates: Mapping[str, float]
) -> torch.optim.Optimizer:
    """`module_rates` overrides the learning rate for the network's named submodules."""
    by_rate: dict[float, list[nn.Parameter]] = {}
    for name, weight in network.named_parameters():
        if weight.requires_grad:
            rate = module_rates.get(name.partition(".")[0], config.learning_rate)
            by_rate.setdefault(rate, []).append(weight)
    groups = [{"params": weights, "full_rate": rate} for rate, weights in by_rate.items()]
    sgd = partial(torch.optim.SGD, momentum=config.momentum, fused=True)
    return OPTIMISERS.get(config.optimiser, sgd)(groups, weight_decay=config.weight_decay)


def rate_factor(config: TrainingConfig, progress: Progress, epochs_done: float) -> float:
    """What the schedule multiplies the learning rate by."""
    if config.schedule == "anneal":
        return config.anneal_factor**progress.n_annealings
    if config.schedule == "inverse":
        return 1 / (1 + config.decay * progress.n_epochs)
    decay = 1 - (1 - FINAL_RATE_FACTOR) * epochs_done / config.epochs
    return min(progress.n_steps / WARM_UP_STEPS, decay)

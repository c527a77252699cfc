"""How a step is taken: the optimiser, its rate, and the precision of the arithmetic."""

from collections.abc import Callable

import torch
from torch import nn

from ptnlp.training.checkpoint import Progress
from ptnlp.training.config import TrainingConfig

WARM_UP_STEPS = 50
FINAL_RATE_SHARE = 0.1

Autocast = Callable[[], torch.autocast]


def build_optimiser(config: TrainingConfig, weights: list[nn.Parameter]) -> torch.optim.Optimizer:
    if config.optimiser == "sgd":
        return torch.optim.SGD(weights, weight_decay=config.weight_decay, fused=True)
    return torch.optim.AdamW(
        weights, betas=(0.9, 0.98), weight_decay=config.weight_decay, fused=True
    )


def learning_rate(config: TrainingConfig, progress: Progress, epochs_done: float) -> float:
    if config.schedule == "anneal":
        return config.learning_rate * config.anneal_factor**progress.n_annealings
    decay = 1 - (1 - FINAL_RATE_SHARE) * epochs_done / config.epochs
    return config.learning_rate * min(progress.n_steps / WARM_UP_STEPS, decay)


def autocast_for(config: TrainingConfig, device: torch.device) -> torch.autocast:
    """Mixed precision in bfloat16, whose range is float32's, so that the loss needs no scaling."""
    if config.precision != "auto":
        is_mixed = config.precision == "bfloat16"
    elif device.type == "cuda":
        is_mixed = torch.cuda.is_bf16_supported(including_emulation=False)
    else:
        is_mixed = bool(torch.cpu._is_avx512_bf16_supported())
    return torch.autocast(device.type, torch.bfloat16, enabled=is_mixed)

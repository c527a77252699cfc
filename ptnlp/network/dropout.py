"""Dropout whose mask is cheap to draw on a CPU."""

import torch
from torch import Tensor, nn


class Dropout(nn.Module):
    """Uses each random 64-bit number for eight units, where torch draws one for every unit."""

    def __init__(self, rate: float) -> None:
        super().__init__()
        self.n_dropped = round(256 * rate)

    def forward(self, inputs: Tensor, generator: torch.Generator | None = None) -> Tensor:
        if not self.training or not self.n_dropped:
            return inputs
        draws = torch.empty(inputs.numel() // 8 + 1, dtype=torch.int64, device=inputs.device)
        noise = draws.random_(-(1 << 63), None, generator=generator).view(torch.uint8)[
            : inputs.numel()
        ]
        kept = (noise >= self.n_dropped).view(torch.uint8).view(inputs.shape).to(inputs.dtype)
        return inputs * kept.mul_(256 / (256 - self.n_dropped))

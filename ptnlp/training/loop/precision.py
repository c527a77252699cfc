"""The precision in which gradients are computed."""

import torch
from torch import Tensor

from ptnlp.backends.torch_backend import has_fast_bfloat16
from ptnlp.training.config import TrainingConfig

INITIAL_SCALE = 4096.0


class Precision:
    """Mixed precision in bfloat16, whose range is float32's.

    On a GPU, torch runs recurrent layers in float16 all the same. The gradients of a large batch
    would round to zero there, so the loss is scaled up.
    """

    def __init__(self, config: TrainingConfig, device: torch.device) -> None:
        is_auto = config.precision == "auto"
        self._is_mixed = has_fast_bfloat16(device) if is_auto else config.precision == "bfloat16"
        self._device = device
        is_scaled = self._is_mixed and device.type == "cuda"
        self.scaler = torch.amp.GradScaler(device.type, INITIAL_SCALE, enabled=is_scaled)
        # The scaler sets itself up on first use, which two threads must not do at once.
        self.scaler.scale(torch.zeros((), device=device))

    def autocast(self) -> torch.autocast:
        return torch.autocast(self._device.type, torch.bfloat16, enabled=self._is_mixed)

    def backward(self, loss: Tensor) -> None:
        torch.autograd.backward(self.scaler.scale(loss))

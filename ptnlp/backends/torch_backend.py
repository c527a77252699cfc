"""Running a network in torch: on a GPU, for a transformer, and during training."""

from functools import partial
from threading import Lock

import numpy as np
import torch
from numpy.typing import NDArray
from torch import nn

from ptnlp.backends.base import GPU_BATCH_CELLS, GPU_LM_ROWS, Stage, read_weights
from ptnlp.files.errors import UserError
from ptnlp.files.model_file import Arrays, Part

CPU = torch.device("cpu")


def find_device(name: str) -> torch.device:
    if name == "cpu":
        return CPU
    if not torch.cuda.is_available():
        raise UserError("torch finds no CUDA GPU on this machine; use --device cpu")
    # TF32's shortened products would let the tags differ from the CPU's.
    torch.backends.cudnn.allow_tf32 = False
    return torch.device("cuda")


def has_fast_bfloat16(device: torch.device) -> bool:
    if device.type == "cuda":
        return bool(torch.cuda.is_bf16_supported(including_emulation=False))
    return bool(torch.cpu._is_avx512_bf16_supported())


def to_tensors(arrays: Arrays, device: torch.device = CPU) -> dict[str, torch.Tensor]:
    return {name: torch.from_numpy(array).to(device) for name, array in arrays.items()}


class TorchBackend:
    can_fork = packs_rows = False

    def __init__(self, network: nn.Module, device: torch.device, is_half: bool = False) -> None:
        self._network, self._device, self._is_half = network.to(device).eval(), device, is_half
        sizes = (GPU_BATCH_CELLS, GPU_LM_ROWS) if device.type == "cuda" else (2048, 96)
        self.batch_cells, self.lm_rows = sizes
        if getattr(network, "transformer", None) and device == CPU:
            # One text fills a CPU's products, and then its rounding cannot depend on the batch.
            self.batch_cells = 1
        self.window_words = min(max(32 * self.batch_cells, 1000), 160_000)
        # torch spreads one call over the whole device; other threads parse and write meanwhile.
        self._lock = Lock()

    @classmethod
    def load(cls, network: nn.Module, part: Part, device_name: str) -> "TorchBackend":
        device = find_device(device_name)
        network.load_state_dict(to_tensors(read_weights(part)))
        transformer = getattr(network, "transformer", None)
        if transformer and device == CPU and has_fast_bfloat16(device):
            transformer.bfloat16()
        return cls(network, device, device_name == "cuda-half")

    def stage(self, name: str) -> Stage:
        # The whole of a tagger's network is its last stage.
        return partial(self._run, self._network.get_submodule("" if name == "words" else name))

    def weights(self, prefix: str) -> Arrays:
        state = self._network.state_dict().items()
        return {k.removeprefix(prefix): _to_array(v) for k, v in state if k.startswith(prefix)}

    @torch.inference_mode()
    def _run(self, module: nn.Module, inputs: Arrays) -> list[NDArray[np.float32]]:
        half = torch.bfloat16 if self._device == CPU else torch.float16
        try:
            with self._lock, torch.autocast(self._device.type, half, enabled=self._is_half):
                outputs = module(to_tensors(inputs, self._device))
        except torch.OutOfMemoryError:
            raise MemoryError from None
        return list(map(_to_array, [outputs] if torch.is_tensor(outputs) else outputs))


def _to_array(tensor: torch.Tensor) -> NDArray[np.float32]:
    return tensor.float().numpy(force=True)

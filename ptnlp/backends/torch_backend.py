"""Running a network in torch: on a GPU, and on any device during training."""

from collections.abc import Callable
from functools import partial
from threading import Lock
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray

from ptnlp.backends.onnx_backend import read_weights
from ptnlp.charlm.model import CharLmModel
from ptnlp.charlm.stepping import Step
from ptnlp.decoding.viterbi import legal_transitions
from ptnlp.files.errors import UserError
from ptnlp.files.model_file import Arrays, Part
from ptnlp.files.settings import parse_settings
from ptnlp.network.charlm import CharLmNetwork, DirectionConfig
from ptnlp.network.config import NetworkConfig
from ptnlp.network.tagger import HeadShape, InputShape, TaggerNetwork
from ptnlp.tagging.model import Model

CPU_BATCH_CELLS, GPU_BATCH_CELLS = 2048, 16_384


def find_device(name: str) -> torch.device:
    if name == "cpu":
        return torch.device(name)
    if not torch.cuda.is_available():
        raise UserError("torch finds no CUDA GPU on this machine; use --device cpu")
    # Shortened products would let the tags differ from the CPU's.
    torch.backends.cudnn.allow_tf32 = False
    return torch.device("cuda")


def has_fast_bfloat16(device: torch.device) -> bool:
    if device.type == "cuda":
        return bool(torch.cuda.is_bf16_supported(including_emulation=False))
    return bool(torch.cpu._is_avx512_bf16_supported())


def build_network(model: Model, *, for_training: bool = False) -> TaggerNetwork:
    heads = [
        HeadShape(
            head.kind,
            [head.parts(label) if for_training else [] for label in head.labels],
            legal_transitions(head.labels, head.scheme),
        )
        for head in model.heads
    ]
    features = model.features
    inputs = InputShape(
        model.forms,
        list(map(len, features.vocabularies.values())),
        features.charlm_shape,
        features.subwords.part.header["architecture"] if features.subwords else {},
    )
    return TaggerNetwork(parse_settings(NetworkConfig, model.network), inputs, heads)


def build_charlm(model: CharLmModel) -> CharLmNetwork:
    directions = model.directions.items()
    return CharLmNetwork(
        {
            name: (parse_settings(DirectionConfig, x.network), len(x.alphabet))
            for name, x in directions
        }
    )


def charlm_steps(model: CharLmModel, part: Part, device_name: str) -> dict[str, Step]:
    device, network = find_device(device_name), build_charlm(model)
    network.load_state_dict(to_tensors(read_weights(part), device))
    network.to(device).eval()
    run = _Runner(device, device_name == "cuda-half")
    return {name: partial(run, direction) for name, direction in network.directions.items()}


def to_tensors(arrays: Arrays, device: torch.device) -> dict[str, torch.Tensor]:
    return {name: torch.from_numpy(array).to(device) for name, array in arrays.items()}


class _Runner:
    def __init__(self, device: torch.device, is_half: bool) -> None:
        self._device, self._is_half = device, is_half
        # torch spreads one call over the whole device; other threads parse and write meanwhile.
        self._lock = Lock()

    @torch.inference_mode()
    def __call__(self, module: Callable[..., Any], inputs: Arrays) -> list[NDArray[np.float32]]:
        half = torch.float16 if self._device.type == "cuda" else torch.bfloat16
        try:
            with self._lock, torch.autocast(self._device.type, half, enabled=self._is_half):
                outputs = module(to_tensors(inputs, self._device))
        except torch.OutOfMemoryError:
            raise MemoryError from None
        return list(map(_to_array, [outputs] if torch.is_tensor(outputs) else outputs))


class TorchRuntime:
    def __init__(self, network: TaggerNetwork, device: torch.device, is_half: bool = False) -> None:
        self._network = network.to(device).eval()
        self._run = _Runner(device, is_half)
        self.batch_cells = GPU_BATCH_CELLS if device.type == "cuda" else CPU_BATCH_CELLS
        if network.transformer and device.type == "cpu":
            # One text fills a CPU's products, and then its rounding cannot depend on the batch.
            self.batch_cells = 1

    @classmethod
    def load(cls, model: Model, part: Part, device_name: str) -> "TorchRuntime":
        device, network = find_device(device_name), build_network(model)
        network.load_state_dict(to_tensors(read_weights(part), torch.device("cpu")))
        if network.transformer and device_name == "cpu" and has_fast_bfloat16(device):
            network.transformer.bfloat16()
        return cls(network, device, device_name == "cuda-half")

    def embed_types(self, inputs: Arrays) -> NDArray[np.float32]:
        assert self._network.types
        return self._run(self._network.types, inputs)[0]

    def score_words(self, inputs: Arrays) -> list[NDArray[np.float32]]:
        return self._run(self._network, inputs)

    def transitions(self, head: int) -> NDArray[np.float32] | None:
        crf = self._network.head(head).crf
        return None if crf is None else _to_array(crf.transitions)


def _to_array(tensor: torch.Tensor) -> NDArray[np.float32]:
    return tensor.float().numpy(force=True)

"""Running a network in torch: on a GPU, and on any device during training."""

from functools import partial

import numpy as np
import torch
from numpy.typing import NDArray

from ptnlp.arrays.charlm import Step
from ptnlp.arrays.model_file import Arrays, Part
from ptnlp.arrays.runtime import read_weights
from ptnlp.arrays.settings import parse_settings
from ptnlp.arrays.viterbi import legal_transitions
from ptnlp.network.charlm import CharLmNetwork, DirectionConfig
from ptnlp.network.config import NetworkConfig
from ptnlp.network.tagger import HeadShape, TaggerNetwork
from ptnlp.pipeline.charlm_model import CharLmModel
from ptnlp.pipeline.model import Model
from ptnlp.text.errors import UserError


def find_device(name: str) -> torch.device:
    if name == "cuda":
        if not torch.cuda.is_available():
            raise UserError("torch finds no CUDA GPU on this machine; use --device cpu")
        # Shortened products would let the tags differ from the CPU's.
        torch.backends.cudnn.allow_tf32 = False
    return torch.device(name)


def build_network(model: Model, *, for_training: bool = False) -> TaggerNetwork:
    heads = [
        HeadShape(
            head.kind,
            [head.parts(label) if for_training else [] for label in head.labels],
            legal_transitions(head.labels, head.scheme),
        )
        for head in model.heads
    ]
    sizes = list(map(len, model.features.vocabularies.values()))
    return TaggerNetwork(
        parse_settings(NetworkConfig, model.network),
        model.forms,
        sizes,
        model.features.charlm_width,
        heads,
    )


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

    @torch.inference_mode()
    def step(name: str, inputs: Arrays) -> list[NDArray[np.float32]]:
        return list(map(_to_array, network.directions[name](to_tensors(inputs, device))))

    return {name: partial(step, name) for name in network.directions}


def to_tensors(arrays: Arrays, device: torch.device) -> dict[str, torch.Tensor]:
    return {name: torch.from_numpy(array).to(device) for name, array in arrays.items()}


class TorchRuntime:
    def __init__(self, network: TaggerNetwork, device: torch.device) -> None:
        self._network = network.to(device).eval()
        self._device = device
        self.batch_cells = 2048 if device.type == "cpu" else 16_384

    @classmethod
    def load(cls, model: Model, part: Part, device_name: str) -> "TorchRuntime":
        device, network = find_device(device_name), build_network(model)
        network.load_state_dict(to_tensors(read_weights(part), device))
        return cls(network, device)

    @torch.inference_mode()
    def embed_types(self, inputs: Arrays) -> NDArray[np.float32]:
        assert self._network.types
        return _to_array(self._network.types(to_tensors(inputs, self._device)))

    @torch.inference_mode()
    def score_words(self, inputs: Arrays) -> list[NDArray[np.float32]]:
        return list(map(_to_array, self._network(to_tensors(inputs, self._device))))

    def transitions(self, head: int) -> NDArray[np.float32] | None:
        crf = self._network.head(head).crf
        return None if crf is None else _to_array(crf.transitions)


def _to_array(tensor: torch.Tensor) -> NDArray[np.float32]:
    return tensor.detach().cpu().numpy()

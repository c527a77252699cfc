"""The devices, and the one place where a back end is chosen."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from ptnlp.files.extras import require_extra

if TYPE_CHECKING:
    from torch import nn

    from ptnlp.backends.base import Backend
    from ptnlp.files.model_file import Part

# The last is a GPU in 16-bit arithmetic: faster, but a close call may fall the other way.
DEVICES = ("cpu", "cuda", "cuda-half")


def load_backend(part: "Part", device: str, build: Callable[[], "nn.Module"]) -> "Backend":
    """`build` makes the network without its weights, should torch have to run it."""
    if device == "cpu" and part.header["graph_weights"]:
        from ptnlp.backends.integer_backend import IntegerBackend
        from ptnlp.backends.onnx_backend import OnnxBackend

        return IntegerBackend(part) if part.header.get("integer_encoder") else OnnxBackend(part)
    require_extra("train", f"the device {device}")
    from ptnlp.backends.feeder import current_feeder

    load = partial(load_in_torch, part, device, build)
    return feeder.add(part, load) if (feeder := current_feeder.get()) else load()


def load_in_torch(part: "Part", device: str, build: Callable[[], "nn.Module"]) -> "Backend":
    from ptnlp.backends.torch_backend import TorchBackend

    return TorchBackend.load(build(), part, device)

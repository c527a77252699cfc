"""Data-parallel training in the processes that torchrun starts."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from typing import NamedTuple

import torch
from torch import distributed, nn


class Distributed(NamedTuple):
    rank: int = 0
    size: int = 1

    def all_reduce(self, network: nn.Module, loss: float) -> float:
        """Sum the gradients over all processes, in place, and return the summed loss."""
        if self.size == 1:
            return loss
        weights = [weight for weight in network.parameters() if weight.requires_grad]
        gradients = [torch.zeros_like(w) if w.grad is None else w.grad for w in weights]
        flat = torch.cat([*(g.flatten() for g in gradients), gradients[0].new_tensor([loss])])
        distributed.all_reduce(flat)
        totals = torch.split(flat[:-1], [weight.numel() for weight in weights])
        for weight, total in zip(weights, totals, strict=True):
            weight.grad = total.view_as(weight)
        return flat[-1].item()

    def broadcast(self, value: float) -> float:
        """The value in process 0, for a decision on which all processes must agree."""
        values = [value]
        if self.size > 1:
            distributed.broadcast_object_list(values)
        return values[0]


SINGLE_PROCESS = Distributed()


@contextmanager
def process_group(device: torch.device) -> Iterator[Distributed]:
    if int(os.environ.get("WORLD_SIZE", 1)) == 1 or "LOCAL_RANK" not in os.environ:
        yield SINGLE_PROCESS
        return
    if device.type == "cuda":
        torch.cuda.set_device(int(os.environ["LOCAL_RANK"]))
    # Optimisers import this module. Imported later, its default arguments would keep the group and
    # its threads alive, and a thread that frees a tensor while Python exits aborts the process.
    import_module("torch.distributed.nn")
    distributed.init_process_group("nccl" if device.type == "cuda" else "gloo")
    try:
        yield Distributed(distributed.get_rank(), distributed.get_world_size())
    finally:
        distributed.destroy_process_group()

"""The state of a run between epochs, in a file from which it resumes exactly."""

import hashlib
import json
from dataclasses import asdict, dataclass
from pathlib import Path

from safetensors import SafetensorError, safe_open
from safetensors.torch import save
from torch import Tensor

from ptnlp.files.atomic import write_atomically
from ptnlp.files.errors import UserError
from ptnlp.training.output import checkpoint_path

Tensors = dict[str, Tensor]


@dataclass
class Progress:
    n_epochs: int = 0
    n_steps: int = 0
    best_epoch: int = 0
    # The first epoch to reach the best score.
    gain_epoch: int = 0
    best_score: float = -1.0
    n_annealings: int = 0

    @property
    def n_waited(self) -> int:
        return self.n_epochs - self.gain_epoch


class Checkpoint:
    def __init__(self, output: Path, identity: object) -> None:
        """`identity` is the run's settings and data. Only an identical run may resume."""
        self.path = checkpoint_path(output)
        self.signature = hashlib.sha256(repr(identity).encode()).hexdigest()

    def save(self, progress: Progress, groups: dict[str, Tensors]) -> None:
        tensors = {
            f"{group}/{name}": tensor.detach().cpu().clone()
            for group, members in groups.items()
            for name, tensor in members.items()
        }
        metadata = {"signature": self.signature, "progress": json.dumps(asdict(progress))}
        write_atomically(self.path, save(tensors, metadata))

    def load(self) -> tuple[Progress, dict[str, Tensors]]:
        groups: dict[str, Tensors] = {}
        try:
            with safe_open(self.path, "pt") as file:
                metadata = file.metadata()
                signature, progress = metadata["signature"], json.loads(metadata["progress"])
                for key in file.keys():  # noqa: SIM118
                    group, _, name = key.partition("/")
                    groups.setdefault(group, {})[name] = file.get_tensor(key).clone()
        except (SafetensorError, KeyError, TypeError, ValueError):
            raise UserError("damaged; delete it to start again", str(self.path)) from None
        if signature != self.signature:
            message = "is of a run with other data or settings; repeat those, or delete it"
            raise UserError(message, str(self.path))
        return Progress(**progress), groups

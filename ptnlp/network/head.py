"""The layers of one head: from a word's encoding to a score per label, and the loss."""

from collections.abc import Sequence

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from ptnlp.network.config import HeadConfig
from ptnlp.network.crf import Crf


class Head(nn.Module):
    """From the encoder's [n_words, width] to whatever its task decodes, with a row per word."""

    def __init__(self) -> None:
        super().__init__()
        # Set only when `encoder.shared` is false.
        self.encoder: nn.Module | None = None

    def loss(self, scores: Tensor, gold: dict[str, Tensor], lengths: Tensor) -> Tensor:
        """The loss, summed over words. `gold` holds the task's gold arrays."""
        raise NotImplementedError

    def soft_loss(self, scores: Tensor, gold: dict[str, Tensor], temperature: float) -> Tensor:
        """The distillation loss (Hinton et al. 2015). `shares` are the teacher's probabilities."""
        predicted = (scores.float() / temperature).log_softmax(dim=1)
        chosen = predicted.gather(1, gold["soft_labels"].long())
        return -(temperature**2) * (gold["shares"].float() * chosen).sum()

    def saved_weights(self) -> dict[str, Tensor]:
        """The state dict to load into the head that is built for tagging."""
        return self.state_dict()


class LabelHead(Head):
    """A score for each label, under a softmax or a CRF."""

    membership: Tensor

    def __init__(
        self,
        config: HeadConfig,
        *,
        input_width: int,
        parts: Sequence[Sequence[str]],
        legal: NDArray[np.bool_],
    ) -> None:
        """`parts` holds the components of each label, such as `B` and `LOCAL`.

        In training, labels with a part in common share a vector for it, which helps the rare ones.
        """
        super().__init__()
        width = config.hidden_width or input_width
        self.hidden: nn.Module = nn.Identity()
        if config.hidden_width:
            self.hidden = nn.Sequential(nn.Linear(input_width, width), nn.Tanh())
        self.labels = nn.Linear(width, len(parts))
        self.crf = Crf(legal=torch.from_numpy(legal)) if config.decoder == "crf" else None
        names = sorted({name for label in parts for name in label})
        membership = torch.tensor([[float(name in label) for name in names] for label in parts])
        self.register_buffer("membership", membership, persistent=False)
        self.shared = nn.Parameter(torch.zeros(len(names), width)) if names else None

    def forward(self, encoded: Tensor) -> Tensor:
        return nn.functional.linear(self.hidden(encoded), self.merged_weight(), self.labels.bias)

    def merged_weight(self) -> Tensor:
        """Each label's own vector plus those of its parts: all that a saved model needs."""
        if self.shared is None:
            return self.labels.weight
        return self.labels.weight + self.membership @ self.shared

    def loss(self, scores: Tensor, gold: dict[str, Tensor], lengths: Tensor) -> Tensor:
        if self.crf is None:
            return nn.functional.cross_entropy(scores.float(), gold["labels"], reduction="sum")
        return self.crf.forward(scores, gold["labels"], lengths)

    def saved_weights(self) -> dict[str, Tensor]:
        weights = {name: x for name, x in self.state_dict().items() if name != "shared"}
        return weights | {"labels.weight": self.merged_weight().detach()}

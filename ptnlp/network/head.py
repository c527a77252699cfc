"""The layers of one head: from a word's encoding to a score per label, and the loss."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from ptnlp.network.config import HeadConfig
from ptnlp.network.crf import Crf


class Output(nn.Module):
    membership: Tensor

    def __init__(
        self, config: HeadConfig, *, input_width: int, parts: Sequence[Sequence[str]], legal: Tensor
    ) -> None:
        """`parts` holds what each label is made of, such as `B` and `LOCAL`.

        In training, labels with a part in common share a vector for it, which helps the rare ones.
        """
        super().__init__()
        width = config.hidden_width or input_width
        self.hidden: nn.Module = nn.Identity()
        if config.hidden_width:
            self.hidden = nn.Sequential(nn.Linear(input_width, width), nn.Tanh())
        self.labels = nn.Linear(width, len(parts))
        # Its own, where the heads share only the embeddings.
        self.encoder: nn.Module | None = None
        self.crf = Crf(legal=legal) if config.decoder == "crf" else None
        self.loss_weight = config.loss_weight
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

    def loss(self, scores: Tensor, labels: Tensor, lengths: Tensor) -> Tensor:
        if self.crf is None:
            loss = nn.functional.cross_entropy(scores.float(), labels, reduction="sum")
        else:
            loss = self.crf(scores, labels, lengths)
        return self.loss_weight * loss

    def soft_loss(
        self, scores: Tensor, labels: Tensor, shares: Tensor, temperature: float
    ) -> Tensor:
        """Against a teacher's `shares` of some `labels` for each word (Hinton et al. 2015)."""
        predicted = (scores.float() / temperature).log_softmax(dim=1).gather(1, labels)
        return -self.loss_weight * temperature**2 * (shares * predicted).sum()

"""Collobert and Weston's (2008) ranking model: a real n-gram must outscore a corrupted one."""

import torch
from torch import Tensor, nn


class RankingNetwork(nn.Module):
    """The first layer is split in two, so that all negative samples reuse the context's part."""

    def __init__(self, *, n_rows: int, width: int, window: int, hidden_width: int) -> None:
        super().__init__()
        self.table = nn.Embedding(n_rows, width)
        nn.init.normal_(self.table.weight, std=0.05)
        self.context = nn.Linear((window - 1) * width, hidden_width)
        # Start at the HardTanh's bend: in its linear range, the context cancels out of the loss.
        nn.init.ones_(self.context.bias)
        self.middle = nn.Linear(width, hidden_width, bias=False)
        self.score = nn.Linear(hidden_width, 1, bias=False)

    def forward(self, contexts: Tensor, middles: Tensor, negatives: Tensor) -> Tensor:
        """The hinge loss, summed over the n middle words and averaged over the negatives."""
        around = self.context(self.table(contexts).flatten(1))
        true = self._scores(around + self.middle(self.table(middles)))
        false = self._scores(around.unsqueeze(1) + self.middle(self.table(negatives)))
        return torch.relu(1 - true.unsqueeze(1) + false).mean(dim=1).sum()

    def _scores(self, hidden: Tensor) -> Tensor:
        scores: Tensor = self.score(nn.functional.hardtanh(hidden))
        return scores.squeeze(-1).float()

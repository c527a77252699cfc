"""Embeddings. Each takes one array with a row per word and has a `width`."""

import torch
from torch import Tensor, nn

from ptnlp.arrays.vocabulary import UNKNOWN


class Embedding(nn.Module):
    width: int


class CharacterCnn(Embedding):
    """[n, n_characters] ids to [n, n_filters]: a convolution, then the maximum over the word."""

    def __init__(self, *, n_rows: int, width: int, n_filters: int, kernel_width: int) -> None:
        super().__init__()
        self.width = n_filters
        self.table = nn.Embedding(n_rows, width)
        self.filters = nn.Linear(kernel_width * width, n_filters)
        self.kernel_width = kernel_width

    def forward(self, ids: Tensor) -> Tensor:
        # As a product over shifted copies, which is much faster on a CPU than Conv1d at this size.
        letters = self.table(ids)
        last = self.kernel_width - 1
        shifted = [letters[:, i : (i - last) or None] for i in range(self.kernel_width)]
        return torch.relu(self.filters(torch.cat(shifted, dim=2)).amax(dim=1))


class Lookup(Embedding):
    """[n] ids to [n, width], from a table learned in the task."""

    def __init__(self, *, n_rows: int, width: int, word_dropout: float) -> None:
        super().__init__()
        self.width = width
        self.table = nn.Embedding(n_rows, width)
        # Small, so that a row which training hardly touches adds little noise.
        nn.init.normal_(self.table.weight, std=0.05)
        self.word_dropout = word_dropout

    def forward(self, ids: Tensor) -> Tensor:
        if self.training and self.word_dropout:
            ids = ids.masked_fill(
                torch.rand(ids.shape, device=ids.device) < self.word_dropout, UNKNOWN
            )
        vectors: Tensor = self.table(ids)
        return vectors


class HashedSum(Lookup):
    """[n, n_hashes] buckets to [n, width]."""

    def forward(self, ids: Tensor) -> Tensor:
        return super().forward(ids).sum(dim=1)


class Pretrained(Embedding):
    """[n, width] vectors, looked up outside the network so that their table is stored once."""

    def __init__(self, *, width: int, word_dropout: float) -> None:
        super().__init__()
        self.width = width
        self.word_dropout = word_dropout

    def forward(self, vectors: Tensor) -> Tensor:
        if self.training:
            return vectors * (torch.rand_like(vectors[:, :1]) >= self.word_dropout)
        return vectors

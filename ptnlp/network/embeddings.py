"""Embeddings. Each takes one array with a row per word and has a `width`."""

import torch
from torch import Tensor, nn

from ptnlp.arrays.vocabulary import UNKNOWN
from ptnlp.network.dropout import Dropout


class Embedding(nn.Module):
    width: int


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


class Contextual(Embedding):
    """[n, input_width] vectors of a character LM, which is frozen and so runs outside."""

    def __init__(self, *, input_width: int, width: int, dropout: float) -> None:
        super().__init__()
        self.width = width or input_width
        self.dropout = Dropout(dropout)
        self.projection = nn.Sequential()
        if width:
            self.projection.extend([nn.Linear(input_width, width), nn.LayerNorm(width)])

    def forward(self, vectors: Tensor) -> Tensor:
        projected: Tensor = self.projection(self.dropout(vectors.float()))
        return projected

"""Embeddings. Each takes one array with a row per word and has a `width`."""

import torch
from torch import Tensor, nn

from ptnlp.features.vocabulary import UNKNOWN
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


class Concatenated(Lookup):
    """[n, n_ids] ids to [n, n_ids * width]."""

    def __init__(self, *, n_rows: int, width: int, n_ids: int) -> None:
        super().__init__(n_rows=n_rows, width=width, word_dropout=0)
        self.width = n_ids * width

    def forward(self, ids: Tensor) -> Tensor:
        return super().forward(ids).flatten(1)


class PretrainedVectors(Embedding):
    """[n, width] vectors, looked up outside the network so that their table is stored once."""

    def __init__(self, *, width: int, word_dropout: float) -> None:
        super().__init__()
        self.width = width
        self.word_dropout = word_dropout

    def forward(self, vectors: Tensor) -> Tensor:
        if self.training:
            return vectors * (torch.rand_like(vectors[:, :1]) >= self.word_dropout)
        return vectors


class LayerMix(nn.Module):
    """A softmax-weighted, scaled sum of an LM's concatenated layers (Peters et al. 2018)."""

    def __init__(self, n_layers: int) -> None:
        super().__init__()
        self.shares, self.scale = nn.Parameter(torch.zeros(n_layers)), nn.Parameter(torch.ones(1))

    def forward(self, vectors: Tensor) -> Tensor:
        layers = torch.stack(vectors.chunk(len(self.shares), dim=1), dim=2)
        return (layers * (self.scale * self.shares.softmax(dim=0))).sum(dim=2)


class Contextual(Embedding):
    """[n, n_layers * input_width] vectors of a character LM, which is frozen and runs outside."""

    def __init__(self, *, input_width: int, n_layers: int, width: int, dropout: float) -> None:
        super().__init__()
        self.width = width or input_width
        self.mix = LayerMix(n_layers) if n_layers > 1 else nn.Identity()
        self.dropout = Dropout(dropout)
        self.projection = nn.Sequential()
        if width:
            self.projection.extend([nn.Linear(input_width, width), nn.LayerNorm(width)])

    def forward(self, vectors: Tensor) -> Tensor:
        projected: Tensor = self.projection(self.dropout(self.mix(vectors.float())))
        return projected

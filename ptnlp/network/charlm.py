"""A character language model: two independent LSTMs, one for each direction (Akbik et al. 2018)."""

from collections.abc import Mapping
from typing import Annotated

import torch
from msgspec import Meta, Struct
from torch import Tensor, nn

from ptnlp.network.config import DropoutRate, EmbeddingWidth
from ptnlp.network.dropout import Dropout

State = tuple[Tensor, Tensor]


class DirectionConfig(Struct, frozen=True):
    embedding_width: EmbeddingWidth = 100
    hidden_width: Annotated[int, Meta(ge=1, le=16_384)] = 512
    n_layers: Annotated[int, Meta(ge=1, le=16)] = 1
    # The width of a linear layer after the LSTM; 0 for none.
    projection_width: Annotated[int, Meta(ge=0, le=16_384)] = 0
    dropout: DropoutRate = 0.0


class Direction(nn.Module):
    """Reads left to right; the backward one is given its text reversed."""

    def __init__(self, config: DirectionConfig, *, n_rows: int) -> None:
        super().__init__()
        self.table = nn.Embedding(n_rows, config.embedding_width)
        self.lstm = nn.LSTM(config.embedding_width, config.hidden_width, config.n_layers)
        self.projection: nn.Module = nn.Identity()
        if config.projection_width:
            self.projection = nn.Linear(config.hidden_width, config.projection_width)
        self.decoder = nn.Linear(config.projection_width or config.hidden_width, n_rows)
        self.dropout = Dropout(config.dropout)

    def forward(self, inputs: dict[str, Tensor]) -> tuple[Tensor, Tensor, Tensor]:
        """The outputs at `cells`, and the LSTM's final state.

        The inputs are `ids` [n_steps, n_rows]; `hidden` and `memory`, each [n_layers, n_rows,
        hidden_width]; and `cells`, which index the flattened ids.
        """
        states, state = self.lstm(self.table(inputs["ids"]), (inputs["hidden"], inputs["memory"]))
        return self.projection(states.flatten(0, 1).index_select(0, inputs["cells"])), *state

    def loss(
        self, ids: Tensor, state: State | None, generator: torch.Generator | None = None
    ) -> tuple[Tensor, State]:
        """The mean cross-entropy of `ids[1:]`, each given those before it."""
        states, (hidden, memory) = self.lstm(self.dropout(self.table(ids[:-1]), generator), state)
        scores = self.decoder(self.dropout(self.projection(states), generator))
        loss = nn.functional.cross_entropy(scores.flatten(0, 1).float(), ids[1:].flatten())
        return loss, (hidden.detach(), memory.detach())


class CharLmNetwork(nn.Module):
    def __init__(self, shapes: Mapping[str, tuple[DirectionConfig, int]]) -> None:
        """`shapes` gives each direction's settings and the size of its alphabet."""
        super().__init__()
        self.directions = {
            name: Direction(c, n_rows=n_rows) for name, (c, n_rows) in shapes.items()
        }
        for name, direction in self.directions.items():
            self.add_module(name, direction)

"""Gated residual convolutions, with an embedding of each position (Gehring et al. 2017)."""

import torch
from torch import Tensor, nn

from ptnlp.decoding.batching import SEGMENT
from ptnlp.network.config import EncoderConfig
from ptnlp.network.encoders.base import Encoder
from ptnlp.network.encoders.grid import Grid


class GatedConvolutions(Encoder):
    def __init__(self, config: EncoderConfig, *, input_width: int) -> None:
        width = config.hidden_width
        super().__init__(config, input_width=input_width, states_width=width)
        self.window = config.window
        self.projection = nn.Linear(input_width, width)
        self.positions = nn.Embedding(SEGMENT, width)
        nn.init.normal_(self.positions.weight, std=0.01)
        self.layers = nn.ModuleList(
            nn.Linear(config.window * width, 2 * width) for _ in range(config.n_layers)
        )

    def encode(self, words: Tensor, grid: Grid) -> Tensor:
        states = grid.spread(self.projection(self.apply_dropout(words, grid)))
        states = states + self.positions(grid.steps()).unsqueeze(1).to(states.dtype)
        for layer in self.layers:
            ngrams = grid.unfold(self.dropout(states), states.new_zeros(1), self.window)
            values, gates = layer(ngrams).chunk(2, dim=2)
            states = (states + values * torch.sigmoid(gates)) * 0.5**0.5
        return grid.gather(states)

"""Stacked bidirectional LSTMs or GRUs."""

import torch
from torch import Tensor, nn

from ptnlp.network.config import EncoderConfig
from ptnlp.network.encoders.attention import SelfAttention
from ptnlp.network.encoders.base import Encoder
from ptnlp.network.encoders.grid import Grid


class Recurrent(Encoder):
    """Each direction is a plain layer over its own grid (see `lay_out`).

    That needs no packed sequences, which are slow on a CPU and do not export.
    """

    def __init__(self, config: EncoderConfig, *, input_width: int, late_width: int = 0) -> None:
        """The last `late_width` inputs join after the first layer (Peters et al. 2017)."""
        both = 2 * config.hidden_width
        states_width = 2 * both if config.attention else both
        super().__init__(config, input_width=input_width, states_width=states_width)
        self.early_width, self.has_late = input_width - late_width, late_width > 0
        widths = [self.early_width, both + late_width, *[both] * config.n_layers][: config.n_layers]
        layer = nn.GRU if config.kind == "bigru" else nn.LSTM
        self.forwards = nn.ModuleList(layer(width, config.hidden_width) for width in widths)
        self.backwards = nn.ModuleList(layer(width, config.hidden_width) for width in widths)
        self.attention = SelfAttention(both, n_heads=1) if config.attention else None

    def encode(self, words: Tensor, grid: Grid) -> Tensor:
        states = words[:, : self.early_width] if self.has_late else words
        for depth, directions in enumerate(zip(self.forwards, self.backwards, strict=True)):
            inputs = states
            if self.has_late and depth == 1:
                inputs = torch.cat([states, words[:, self.early_width :]], dim=1)
            inputs = self.apply_dropout(inputs, grid)
            halves = [
                grid.gather(layer(grid.spread(inputs, i))[0], i)
                for i, layer in enumerate(directions)
            ]
            states = torch.cat(halves, dim=1) + states if depth else torch.cat(halves, dim=1)
        if self.attention:
            attended = grid.gather(self.attention(grid.spread(states), grid))
            states = torch.cat([states, attended], dim=1)
        return states

"""What all encoders share: batch norm of the input, dropout, and a skip connection."""

import torch
from torch import Tensor, nn

from ptnlp.network.config import EncoderConfig
from ptnlp.network.dropout import Dropout
from ptnlp.network.encoders.grid import Grid


class Encoder(nn.Module):
    """The base class is the kind `none`, for embeddings that are already contextual."""

    def __init__(self, config: EncoderConfig, *, input_width: int, states_width: int = 0) -> None:
        super().__init__()
        self.norm = nn.BatchNorm1d(input_width) if config.batch_norm else None
        self.dropout = Dropout(config.dropout)
        self.is_locked, self.skip = config.locked_dropout, config.skip and states_width > 0
        self.width = (states_width or input_width) + input_width * self.skip

    def forward(self, words: Tensor, grid: Grid) -> Tensor:
        """[n_words, input_width] to [n_words, width]: a word's states, and its input if `skip`."""
        if self.norm is not None:
            # A lone word has no variance to measure.
            is_lone = self.norm.training and len(words) == 1
            words = self.norm(words.expand(2, -1))[:1] if is_lone else self.norm(words)
        states = self.encode(words, grid)
        if self.skip:
            states = torch.cat([states, words.to(states.dtype)], dim=1)
        return self.apply_dropout(states, grid)

    def encode(self, words: Tensor, grid: Grid) -> Tensor:
        return words

    def apply_dropout(self, states: Tensor, grid: Grid) -> Tensor:
        if self.training and self.is_locked:
            n_rows = grid.grids.shape[2]
            masks: Tensor = self.dropout(states.new_ones(n_rows, states.shape[1]))
            return states * masks[grid.cells[0] % n_rows]
        dropped: Tensor = self.dropout(states)
        return dropped

"""The recurrent encoder."""

import torch
from torch import Tensor, nn

from ptnlp.network.config import EncoderConfig
from ptnlp.network.dropout import Dropout


class BiLstm(nn.Module):
    """Stacked bidirectional layers with skip connections, over the words of a batch end to end.

    Each direction is a plain LSTM over its own grid (see `lay_out`). That needs no packed
    sequences, which are slow on a CPU and do not export.
    """

    def __init__(self, config: EncoderConfig, *, input_width: int) -> None:
        super().__init__()
        widths = [input_width] + [2 * config.hidden_width] * (config.n_layers - 1)
        self.norm = nn.BatchNorm1d(input_width) if config.batch_norm else None
        self.forwards = nn.ModuleList(nn.LSTM(width, config.hidden_width) for width in widths)
        self.backwards = nn.ModuleList(nn.LSTM(width, config.hidden_width) for width in widths)
        self.dropout = Dropout(config.dropout)
        self.is_locked, self.skip = config.locked_dropout, config.skip
        self.width = 2 * config.hidden_width + input_width * config.skip

    def forward(self, words: Tensor, grids: Tensor, cells: Tensor) -> Tensor:
        """[n_words, input_width] to [n_words, width]: a word's states, then perhaps its input."""
        if self.norm is not None:
            # A lone word has no variance to measure.
            is_lone = self.training and len(words) == 1
            words = self.norm(words.expand(2, -1))[:1] if is_lone else self.norm(words)
        states = words
        for depth, directions in enumerate(zip(self.forwards, self.backwards, strict=True)):
            inputs = self._dropped(states, grids, cells)
            halves = [
                lstm(nn.functional.embedding(grids[i], inputs))[0]
                .flatten(0, 1)
                .index_select(0, cells[i])
                for i, lstm in enumerate(directions)
            ]
            states = torch.cat(halves, dim=1) + states if depth else torch.cat(halves, dim=1)
        if self.skip:
            states = torch.cat([states, words.to(states.dtype)], dim=1)
        return self._dropped(states, grids, cells)

    def _dropped(self, states: Tensor, grids: Tensor, cells: Tensor) -> Tensor:
        if self.training and self.is_locked:
            n_rows = grids.shape[2]
            masks: Tensor = self.dropout(states.new_ones(n_rows, states.shape[1]))
            return states * masks[cells[0] % n_rows]
        dropped: Tensor = self.dropout(states)
        return dropped

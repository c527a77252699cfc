"""The recurrent encoder."""

import torch
from torch import Tensor, nn

from ptnlp.network.dropout import Dropout


class BiLstm(nn.Module):
    """Stacked bidirectional layers with skip connections, over the words of a batch end to end.

    Each direction is a plain LSTM over its own grid (see `lay_out`). That needs no packed
    sequences, which are slow on a CPU and do not export.
    """

    def __init__(
        self, *, input_width: int, hidden_width: int, n_layers: int, dropout: float
    ) -> None:
        super().__init__()
        widths = [input_width] + [2 * hidden_width] * (n_layers - 1)
        self.forwards = nn.ModuleList(nn.LSTM(width, hidden_width) for width in widths)
        self.backwards = nn.ModuleList(nn.LSTM(width, hidden_width) for width in widths)
        self.dropout = Dropout(dropout)
        self.width = input_width + 2 * hidden_width

    def forward(self, words: Tensor, grids: Tensor, cells: Tensor) -> Tensor:
        """[n_words, input_width] to [n_words, width]: each word's states, then its input."""
        states = words
        for depth, directions in enumerate(zip(self.forwards, self.backwards, strict=True)):
            inputs = self.dropout(states)
            halves = [
                lstm(nn.functional.embedding(grids[i], inputs))[0]
                .flatten(0, 1)
                .index_select(0, cells[i])
                for i, lstm in enumerate(directions)
            ]
            states = torch.cat(halves, dim=1) + states if depth else torch.cat(halves, dim=1)
        encoded: Tensor = self.dropout(torch.cat([states, words.to(states.dtype)], dim=1))
        return encoded

"""Converting between a batch's words, end to end, and the padded grids of `lay_out`."""

from typing import NamedTuple

import torch
from torch import Tensor, nn


class Grid(NamedTuple):
    grids: Tensor
    cells: Tensor

    def spread(self, words: Tensor, direction: int = 0) -> Tensor:
        """[n_words, width] to [n_steps, n_rows, width]; direction 1 reads each row backwards."""
        return nn.functional.embedding(self.grids[direction], words)

    def gather(self, states: Tensor, direction: int = 0) -> Tensor:
        return states.flatten(0, 1).index_select(0, self.cells[direction])

    def is_word(self) -> Tensor:
        """[n_steps, n_rows]. Padding repeats the last word of its row."""
        words = self.grids[0]
        return words != torch.cat([words[:1] - 1, words[:-1]])

    def steps(self) -> Tensor:
        return torch.ones_like(self.grids[0][:, 0]).cumsum(0) - 1

    def unfold(self, states: Tensor, padding: Tensor, size: int) -> Tensor:
        """[n_steps, n_rows, size * width]: the n-gram around each word, with `padding`."""
        padding = padding.to(states.dtype)
        states = torch.where(self.is_word().unsqueeze(2), states, padding)
        edge = torch.zeros_like(states[:1]) + padding
        padded = torch.cat([*[edge] * (size // 2), states, *[edge] * ((size - 1) // 2)])
        return torch.cat([padded[i : (i + 1 - size) or None] for i in range(size)], dim=2)

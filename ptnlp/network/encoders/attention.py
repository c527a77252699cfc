"""Self-attention (Vaswani et al. 2017)."""

import torch
from torch import Tensor, nn

from ptnlp.decoding.batching import SEGMENT
from ptnlp.network.config import EncoderConfig
from ptnlp.network.encoders.base import Encoder
from ptnlp.network.encoders.grid import Grid

# Far below any score, and still finite in float16.
MASKED = -1e4


class SelfAttention(nn.Module):
    def __init__(self, width: int, *, n_heads: int) -> None:
        super().__init__()
        self.n_heads, self.head_width = n_heads, width // n_heads
        self.inward, self.outward = nn.Linear(width, 3 * width), nn.Linear(width, width)

    def forward(self, states: Tensor, grid: Grid) -> Tensor:
        """[n_steps, n_rows, width], in and out."""
        shape = (states.shape[0], -1, 3, self.n_heads, self.head_width)
        queries, keys, values = self.inward(states).reshape(shape).permute(2, 1, 3, 0, 4).unbind()
        scores = (queries * self.head_width**-0.5) @ keys.transpose(2, 3)
        weights = scores.masked_fill(~grid.is_word().t()[:, None, None], MASKED).softmax(dim=3)
        attended: Tensor = self.outward((weights @ values).permute(2, 0, 1, 3).flatten(2))
        return attended


class _Block(nn.Module):
    def __init__(self, config: EncoderConfig, dropout: nn.Module) -> None:
        super().__init__()
        width, self.dropout = config.state_width, dropout
        self.norm = nn.LayerNorm(width)
        self.attention = SelfAttention(width, n_heads=config.n_heads)
        self.dense = nn.Sequential(
            nn.LayerNorm(width),
            nn.Linear(width, config.hidden_width),
            nn.ReLU(),
            nn.Linear(config.hidden_width, width),
        )

    def forward(self, states: Tensor, grid: Grid) -> Tensor:
        states = states + self.dropout(self.attention(self.norm(states), grid))
        return states + self.dropout(self.dense(states))  # type: ignore[no-any-return]


class AttentionEncoder(Encoder):
    def __init__(self, config: EncoderConfig, *, input_width: int) -> None:
        width = config.state_width
        super().__init__(config, input_width=input_width, states_width=width)
        self.projection = nn.Sequential(nn.Linear(input_width, width), nn.LayerNorm(width))
        self.positions = nn.Embedding.from_pretrained(_sinusoids(width))  # type: ignore[no-untyped-call]
        self.blocks = nn.ModuleList(_Block(config, self.dropout) for _ in range(config.n_layers))
        self.last_norm = nn.LayerNorm(width)

    def encode(self, words: Tensor, grid: Grid) -> Tensor:
        states = grid.spread(self.projection(self.apply_dropout(words, grid)))
        states = states + self.positions(grid.steps()).unsqueeze(1)
        for block in self.blocks:
            states = block(states, grid)
        return self.last_norm(grid.gather(states))  # type: ignore[no-any-return]


def _sinusoids(width: int) -> Tensor:
    units = torch.arange(width)
    angles = torch.arange(SEGMENT)[:, None] / 10_000 ** (units // 2 * 2 / width)
    return torch.where(units % 2 == 0, angles.sin(), angles.cos())

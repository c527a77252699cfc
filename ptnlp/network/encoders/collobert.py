"""The window network and the sentence network of Collobert and Weston (2008)."""

import torch
from torch import Tensor, nn

from ptnlp.network.config import EncoderConfig
from ptnlp.network.encoders.attention import MASKED
from ptnlp.network.encoders.base import Encoder
from ptnlp.network.encoders.grid import Grid

# Longer distances are clipped to this.
MAX_DISTANCE = 20


def _hard_tanh_layers(input_width: int, width: int, n_layers: int) -> nn.Sequential:
    inputs = [input_width] + [width] * (n_layers - 1)
    return nn.Sequential(*(x for n in inputs for x in (nn.Linear(n, width), nn.Hardtanh())))


class WindowNetwork(Encoder):
    def __init__(self, config: EncoderConfig, *, input_width: int) -> None:
        super().__init__(config, input_width=input_width, states_width=config.hidden_width)
        self.window = config.window
        self.padding = nn.Parameter(0.05 * torch.randn(input_width))
        self.layers = _hard_tanh_layers(
            config.window * input_width, config.hidden_width, config.n_layers
        )

    def encode(self, words: Tensor, grid: Grid) -> Tensor:
        ngrams = grid.unfold(
            grid.spread(self.apply_dropout(words, grid)), self.padding, self.window
        )
        return self.layers(grid.gather(ngrams))  # type: ignore[no-any-return]


class SentenceNetwork(Encoder):
    """For each word to tag: a convolution over words and their distance from it, then max pooling.

    The convolution is linear, so the words' term is computed once, and the distances' term is
    looked up in a table.
    """

    def __init__(self, config: EncoderConfig, *, input_width: int) -> None:
        super().__init__(config, input_width=input_width, states_width=config.state_width)
        self.window = config.window
        self.padding = nn.Parameter(0.05 * torch.randn(input_width))
        self.filters = nn.Linear(config.window * input_width, config.hidden_width)
        # Each filter starts out preferring one distance, or max pooling would ignore distance.
        distances = torch.arange(-MAX_DISTANCE, MAX_DISTANCE + 1.0)[:, None]
        preferred = (2 * torch.randn(config.hidden_width)).round()
        slopes = torch.rand(config.hidden_width) ** 2
        self.distances = nn.Parameter(-((distances - preferred).abs() * slopes).clamp(max=3))
        self.layers = _hard_tanh_layers(config.hidden_width, config.state_width, config.n_layers)

    def encode(self, words: Tensor, grid: Grid) -> Tensor:
        ngrams = grid.unfold(
            grid.spread(self.apply_dropout(words, grid)), self.padding, self.window
        )
        filtered = self.filters(ngrams).masked_fill(~grid.is_word().unsqueeze(2), MASKED)
        steps = grid.steps()
        rows = (steps[:, None] - steps).clamp(-MAX_DISTANCE, MAX_DISTANCE) + MAX_DISTANCE
        # [word read, word to tag, row, filter]
        pairs = filtered.unsqueeze(1) + nn.functional.embedding(rows, self.distances).unsqueeze(2)
        return self.layers(grid.gather(pairs.max(dim=0).values))  # type: ignore[no-any-return]

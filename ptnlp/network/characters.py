"""Embeddings of a word's characters: [n, n_characters] ids, padded with zeros, to [n, width]."""

from itertools import pairwise

import torch
from torch import Tensor, nn

from ptnlp.features.forms import N_CHARACTERS
from ptnlp.network.config import CharactersConfig
from ptnlp.network.dropout import Dropout
from ptnlp.network.embeddings import Embedding

# Most words are short, so grouping them by length saves the LSTM most of the padding.
# For a narrow LSTM, the extra calls cost more than that saves.
LENGTH_BOUNDS = (0, 8, 12, N_CHARACTERS)
MIN_GROUPED_WIDTH = 128


class _Characters(Embedding):
    def __init__(self, config: CharactersConfig, n_rows: int) -> None:
        super().__init__()
        self.table = nn.Embedding(n_rows, config.width)
        self.dropout = Dropout(config.dropout)

    def letters(self, ids: Tensor) -> Tensor:
        letters: Tensor = self.dropout(self.table(ids))
        return letters


class CharacterCnn(_Characters):
    """A convolution, then max pooling over the word."""

    def __init__(self, config: CharactersConfig, n_rows: int) -> None:
        super().__init__(config, n_rows)
        self.width = config.n_filters
        self.filters = nn.Linear(config.kernel_width * config.width, config.n_filters)
        self.kernel_width = config.kernel_width

    def forward(self, ids: Tensor) -> Tensor:
        return torch.relu(self.filters(_unfold(self.letters(ids), self.kernel_width)).amax(dim=1))


class NormalisedCnn(_Characters):
    """Lief's (2019): convolution, batch norm and max pooling, for each kernel width from 2."""

    def __init__(self, config: CharactersConfig, n_rows: int) -> None:
        super().__init__(config, n_rows)
        self.kernels = range(min(2, config.kernel_width), config.kernel_width + 1)
        self.width = config.n_filters * len(self.kernels)
        self.filters = nn.ModuleList(
            nn.Linear(k * config.width, config.n_filters) for k in self.kernels
        )
        self.norms = nn.ModuleList(nn.BatchNorm1d(config.n_filters) for _ in self.kernels)

    def forward(self, ids: Tensor) -> Tensor:
        letters = self.letters(ids)
        pooled = [
            norm(filters(_unfold(letters, kernel)).transpose(1, 2)).amax(dim=2)
            for kernel, filters, norm in zip(self.kernels, self.filters, self.norms, strict=True)
        ]
        return torch.cat(pooled, dim=1)


class CharacterLstm(_Characters):
    """A BiLSTM's two final states (Lample et al. 2016), or the tanh of one LSTM's."""

    def __init__(self, config: CharactersConfig, n_rows: int) -> None:
        super().__init__(config, n_rows)
        is_bidirectional = config.kind == "bilstm"
        self.width = config.hidden_width * (1 + is_bidirectional)
        self.forwards = nn.LSTM(config.width, config.hidden_width)
        self.backwards = nn.LSTM(config.width, config.hidden_width) if is_bidirectional else None

    def forward(self, ids: Tensor) -> Tensor:
        steps = torch.arange(ids.shape[1], device=ids.device)
        # A word's closing mark is never unknown, so it is the last id that is not zero.
        last = ((ids != 0) * steps).amax(dim=1)
        if self.forwards.hidden_size < MIN_GROUPED_WIDTH:
            return self._encode(ids, last[:, None], steps)
        states = torch.zeros_like(ids[:, :1], dtype=torch.float32).expand(-1, self.width)
        for shortest, longest in pairwise(LENGTH_BOUNDS):
            is_chosen = (last >= shortest) & (last < longest)
            # An LSTM refuses an empty batch, so the first word is added to every group.
            rows = torch.cat([steps[:1], is_chosen.nonzero()[:, 0]])
            group = self._encode(ids[rows, :longest], last[rows, None], steps[:longest])
            states = states.index_copy(0, rows[1:], group[1:].float())
        return states

    def _encode(self, ids: Tensor, last: Tensor, steps: Tensor) -> Tensor:
        def last_state(lstm: nn.LSTM, sequences: Tensor) -> Tensor:
            states: Tensor = lstm(self.letters(sequences.t()))[0]
            return (states * (steps == last).t().unsqueeze(2)).sum(dim=0)

        forwards = last_state(self.forwards, ids)
        if self.backwards is None:
            return torch.tanh(forwards)
        mirrored = ids.gather(1, (last - steps).clamp(0, ids.shape[1] - 1))
        return torch.cat([forwards, last_state(self.backwards, mirrored)], dim=1)


CHARACTER_KINDS = {
    "cnn": CharacterCnn,
    "normalised-cnn": NormalisedCnn,
    "bilstm": CharacterLstm,
    "lstm": CharacterLstm,
}


def _unfold(letters: Tensor, kernel: int) -> Tensor:
    """Concatenated n-grams. A linear layer over them is much faster on a CPU than Conv1d."""
    return torch.cat([letters[:, i : (i + 1 - kernel) or None] for i in range(kernel)], dim=2)

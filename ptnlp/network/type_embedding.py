"""One vector per word type: the concatenated embeddings of its form, merged by a small network."""

import torch
from torch import Tensor, nn

from ptnlp.features.forms import N_AFFIX_BUCKETS, N_CAPITAL_KINDS, FormFeatures
from ptnlp.network.characters import CHARACTER_KINDS
from ptnlp.network.config import EmbeddingsConfig
from ptnlp.network.dropout import Dropout
from ptnlp.network.embeddings import Concatenated, Embedding, HashedSum, Lookup, PretrainedVectors


class TypeEmbedding(Embedding):
    """Runs once per type, so its size costs little at tagging time."""

    def __init__(self, config: EmbeddingsConfig, forms: FormFeatures) -> None:
        super().__init__()
        parts = _build_parts(config, forms)
        stacked_width = sum(part.width for part in parts.values())
        self.width = config.width or stacked_width
        self.parts = nn.ModuleDict(parts)
        self.dropout = Dropout(config.dropout)
        self.direct = nn.Linear(stacked_width, config.width) if config.width else None
        self.hidden = None
        if config.width and config.hidden_width:
            self.hidden = nn.Sequential(
                nn.Linear(stacked_width, config.hidden_width),
                nn.ReLU(),
                Dropout(config.dropout),
                nn.Linear(config.hidden_width, config.width),
            )
        self.norm = nn.LayerNorm(config.width) if config.width else nn.Identity()

    def forward(self, inputs: dict[str, Tensor]) -> Tensor:
        """The arrays of `FormFeatures.describe` to [n_types, width]."""
        stacked = torch.cat([part(inputs[name]) for name, part in self.parts.items()], dim=1)
        stacked = self.dropout(stacked)
        merged = stacked if self.direct is None else self.direct(stacked)
        if self.hidden is not None:
            merged = merged + self.hidden(stacked)
        vectors: Tensor = self.norm(merged)
        return vectors


def _build_parts(config: EmbeddingsConfig, forms: FormFeatures) -> dict[str, Embedding]:
    parts: dict[str, Embedding] = {}
    if config.characters and forms.alphabet:
        parts["characters"] = CHARACTER_KINDS[config.characters.kind](
            config.characters, len(forms.alphabet)
        )
    if (words := config.words) and forms.words:
        parts["words"] = Lookup(
            n_rows=len(forms.words), width=words.width, word_dropout=words.word_dropout
        )
    if spelling := config.spelling:
        parts["spelling"] = HashedSum(n_rows=forms.n_buckets, width=spelling.width, word_dropout=0)
    if config.vectors and forms.vectors:
        width = forms.vectors.describe([], forms.has_name_vectors).shape[1]
        parts["vectors"] = PretrainedVectors(width=width, word_dropout=config.vectors.word_dropout)
    if config.affixes and forms.affixes:
        parts["affixes"] = Concatenated(
            n_rows=N_AFFIX_BUCKETS, width=config.affixes.width, n_ids=len(forms.affixes)
        )
    if capitals := config.capitals:
        parts["capitals"] = Lookup(n_rows=N_CAPITAL_KINDS, width=capitals.width, word_dropout=0)
    return parts

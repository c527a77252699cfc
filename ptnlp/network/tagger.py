"""The one tagger: embeddings, an encoder, and one or more heads."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from ptnlp.arrays.forms import FormFeatures
from ptnlp.network.bilstm import BiLstm
from ptnlp.network.config import NetworkConfig
from ptnlp.network.embeddings import Lookup
from ptnlp.network.output import Output
from ptnlp.network.types import TypeEmbedding


class HeadShape(NamedTuple):
    kind: str
    parts: Sequence[Sequence[str]]
    legal: NDArray[np.bool_]


class TaggerNetwork(nn.Module):
    """Two stages: `types`, whose results a caller caches by form, and `forward` over sentences."""

    def __init__(
        self,
        config: NetworkConfig,
        forms: FormFeatures,
        feature_sizes: Sequence[int],
        heads: Sequence[HeadShape],
    ) -> None:
        super().__init__()
        self.types = TypeEmbedding(config.embeddings, forms)
        self.features = nn.ModuleList(
            Lookup(n_rows=size, width=self.types.width, word_dropout=config.features.word_dropout)
            for size in feature_sizes
        )
        self.encoder = BiLstm(
            input_width=self.types.width,
            hidden_width=config.encoder.hidden_width,
            n_layers=config.encoder.n_layers,
            dropout=config.encoder.dropout,
        )
        self.heads = nn.ModuleList(
            Output(
                config.heads.of_kind(head.kind),
                input_width=self.encoder.width,
                parts=head.parts,
                legal=torch.from_numpy(head.legal),
            )
            for head in heads
        )

    def head(self, index: int) -> Output:
        head = self.heads[index]
        assert isinstance(head, Output)
        return head

    def encode(self, inputs: dict[str, Tensor]) -> Tensor:
        """[n_words, encoder width].

        The inputs are `words` [n_words, width] from `types`, the arrays of `lay_out`, and, where
        the network has any, `features` [n_words, n_features].
        """
        words = inputs["words"]
        for index, lookup in enumerate(self.features):
            words = words + lookup(inputs["features"][:, index])
        encoded: Tensor = self.encoder(words, inputs["grids"], inputs["cells"])
        return encoded

    def forward(self, inputs: dict[str, Tensor]) -> list[Tensor]:
        encoded = self.encode(inputs)
        return [head(encoded) for head in self.heads]

    def saved_weights(self, n_heads: int) -> dict[str, Tensor]:
        """The state of a network that has only the first heads, and labels without parts."""
        dropped = tuple(f"heads.{index}." for index in range(n_heads, len(self.heads)))
        weights = {
            name: weight
            for name, weight in self.state_dict().items()
            if not name.startswith(dropped) and not name.endswith(".shared")
        }
        for index in range(n_heads):
            weights[f"heads.{index}.labels.weight"] = self.head(index).merged_weight().detach()
        return weights

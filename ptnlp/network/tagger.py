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
from ptnlp.network.embeddings import Contextual, Lookup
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
        charlm_width: int,
        heads: Sequence[HeadShape],
    ) -> None:
        super().__init__()
        self.types = TypeEmbedding(config.embeddings, forms) if forms else None
        width = self.type_width = self.types.width if self.types else 0
        features = config.features
        self.adds_features = not features.width
        self.features = nn.ModuleList(
            Lookup(n_rows=size, width=features.width or width, word_dropout=features.word_dropout)
            for size in feature_sizes
        )
        width += features.width * len(feature_sizes)
        self.charlm = None
        if lm := config.charlm:
            self.charlm = Contextual(input_width=charlm_width, width=lm.width, dropout=lm.dropout)
            width += self.charlm.width
        self.encoder = BiLstm(config.encoder, input_width=width)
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

        The inputs are the arrays of `lay_out` and, where the network has those parts, `words` from
        `types`, `features` and `charlm`, each with a row per word.
        """
        stack = [inputs["words"]] if self.types else []
        for index, lookup in enumerate(self.features):
            feature = lookup(inputs["features"][:, index])
            stack.append(stack.pop() + feature if self.adds_features else feature)
        if self.charlm:
            stack.append(self.charlm(inputs["charlm"]))
        words = torch.cat(stack, dim=1) if len(stack) > 1 else stack[0]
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

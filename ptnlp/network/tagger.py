"""The one tagger: embeddings, an encoder, and one or more heads."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import Any, NamedTuple, cast

import torch
from torch import Tensor, nn

from ptnlp.features.forms import FormFeatures
from ptnlp.network.config import NetworkConfig
from ptnlp.network.embeddings import Contextual, Embedding, Lookup
from ptnlp.network.encoders.grid import Grid
from ptnlp.network.encoders.kinds import build_encoder
from ptnlp.network.head import Head
from ptnlp.network.type_embedding import TypeEmbedding


class InputShape(NamedTuple):
    forms: FormFeatures
    feature_sizes: Sequence[int]
    # How many layers of the character LM are read, and the width of each.
    charlm: tuple[int, int]
    # A transformer's config.json.
    architecture: dict[str, Any]
    # How many corpora of the training have conventions of their own.
    n_conventions: int = 0


class TaggerNetwork(nn.Module):
    """Two stages: `types`, whose results a caller caches by form, and `forward` over sentences."""

    def __init__(
        self, config: NetworkConfig, inputs: InputShape, heads: Sequence[Callable[[int], Head]]
    ) -> None:
        """Each of `heads` is a function from the encoder's width to a head."""
        super().__init__()
        self.types = TypeEmbedding(config.embeddings, inputs.forms) if inputs.forms else None
        width = self.types.width if self.types else 0
        features = config.features
        self.adds_features = not features.width
        self.features = nn.ModuleList(
            Lookup(n_rows=size, width=features.width or width, word_dropout=features.word_dropout)
            for size in inputs.feature_sizes
        )
        width += features.width * len(inputs.feature_sizes)
        self.transformer: Embedding | None = None
        if config.transformer:
            from ptnlp.network.transformer import Transformer

            self.transformer = Transformer(config.transformer, inputs.architecture)
            width += self.transformer.width
        self.charlm, late_width = None, 0
        if lm := config.charlm:
            n_layers, lm_width = inputs.charlm
            self.charlm = Contextual(
                input_width=lm_width, n_layers=n_layers, width=lm.width, dropout=lm.dropout
            )
            width, late_width = width + self.charlm.width, self.charlm.width * lm.late
        # A corpus embedding (Stymne et al. 2018). That of the conventions to write is zero, so
        # none is saved.
        self.conventions = None
        if inputs.n_conventions:
            self.conventions = Lookup(n_rows=inputs.n_conventions, width=width, word_dropout=0)
        encoder = partial(build_encoder, config.encoder, input_width=width, late_width=late_width)
        self.encoder = encoder()
        self.heads = nn.ModuleList(build(self.encoder.width) for build in heads)
        for index in range(1, len(heads)):
            self.head(index).encoder = None if config.encoder.shared else encoder()

    def head(self, index: int) -> Head:
        return cast(Head, self.heads[index])

    def forward(
        self, inputs: dict[str, Tensor], heads: Iterable[int] | None = None
    ) -> list[Tensor]:
        """[n_words, n_labels] for each of the heads, by default all.

        The inputs are the arrays of `lay_out` and, where the network has those parts, those of
        `Subwords.describe`, and a row per word in `words` from `types`, `features` and `charlm`.
        """
        words, grid = self._embed(inputs), Grid(inputs["grids"], inputs["cells"])
        wanted = list(map(self.head, range(len(self.heads)) if heads is None else heads))
        encoders = [head.encoder or self.encoder for head in wanted]
        encoded = {encoder: encoder(words, grid) for encoder in dict.fromkeys(encoders)}
        return [head(encoded[encoder]) for head, encoder in zip(wanted, encoders, strict=True)]

    def _embed(self, inputs: dict[str, Tensor]) -> Tensor:
        stack = [inputs["words"]] if self.types else []
        for index, lookup in enumerate(self.features):
            feature = lookup(inputs["features"][:, index])
            stack.append(stack.pop() + feature if self.adds_features else feature)
        if self.transformer:
            stack.append(self.transformer(inputs))
        if self.charlm:
            stack.append(self.charlm(inputs["charlm"]))
        words = torch.cat(stack, dim=1) if len(stack) > 1 else stack[0]
        if self.conventions and "conventions" in inputs:
            words = words + self.conventions(inputs["conventions"])
        return words

    def saved_weights(self, n_heads: int) -> dict[str, Tensor]:
        """The state dict to load into the network built for tagging, with its `n_heads` heads."""
        state = self.state_dict().items()
        weights = {k: x for k, x in state if not k.startswith(("heads.", "conventions."))}
        for index in range(n_heads):
            weights |= {
                f"heads.{index}.{k}": x for k, x in self.head(index).saved_weights().items()
            }
        return weights

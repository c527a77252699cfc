"""A pretrained transformer as an embedding: a word's vector is that of its first subword."""

from typing import Any

from torch import Tensor, nn
from transformers import CONFIG_MAPPING, AutoConfig, AutoModel
from transformers.initialization import no_init_weights

from ptnlp.files.errors import UserError, excerpt
from ptnlp.network.config import TransformerConfig
from ptnlp.network.embeddings import Embedding

# Through these keys transformers picks or fetches code, so they are dropped from a model's config.
CODE_KEYS = ("auto_map", "custom_pipelines", "quantization_config", "implementation")


class Transformer(Embedding):
    def __init__(self, config: TransformerConfig, architecture: dict[str, Any]) -> None:
        """`architecture` is the encoder's config.json. The weights are left to be loaded."""
        super().__init__()
        settings = {
            key: value
            for key, value in architecture.items()
            if not key.startswith("_") and not key.endswith(CODE_KEYS)
        }
        if settings.get("model_type") not in CONFIG_MAPPING:
            kind = excerpt(str(settings.get("model_type")))
            raise UserError(f"the installed transformers has no encoder {kind}; upgrade it")
        # Drawing a mask for every pair of subwords would take a twentieth of a CPU's training.
        # A GPU goes without too, so that a recipe means the same on both.
        if "attention_probs_dropout_prob" in settings:
            settings["attention_probs_dropout_prob"] = 0.0
        with no_init_weights():
            # Over a few hundred subwords, eager attention is faster on a CPU than fused.
            self.model = AutoModel.from_config(  # type: ignore[no-untyped-call]
                AutoConfig.for_model(**settings),
                trust_remote_code=False,
                attn_implementation="eager",
            )
        self.model.float()
        if getattr(self.model, "pooler", None) is not None:
            self.model.pooler = None
        self.width = self.model.config.hidden_size
        if config.frozen_embeddings:
            embeddings = getattr(self.model, "embeddings", self.model.get_input_embeddings())
            embeddings.requires_grad_(False)
        n_layers = self.model.config.num_hidden_layers
        stacks = (x for x in self.model.modules() if isinstance(x, nn.ModuleList))
        for stack in (x for x in stacks if len(x) == n_layers):
            stack[: config.frozen_layers].requires_grad_(False)

    def forward(self, inputs: dict[str, Tensor]) -> Tensor:
        """The arrays of `Subwords.describe` to [n_words, width]."""
        output = self.model(input_ids=inputs["subwords"], attention_mask=inputs["is_subword"])
        states: Tensor = output.last_hidden_state
        return states.flatten(0, 1).index_select(0, inputs["first_subwords"]).float()

"""A Hugging Face encoder, by name or folder, without any code of its own."""

import os
from typing import Any, NamedTuple

import numpy as np
from torch import Tensor

from ptnlp.features.subwords import Subwords
from ptnlp.files.errors import UserError
from ptnlp.files.model_file import Part
from ptnlp.network.config import TransformerConfig


class Pretrained(NamedTuple):
    subwords: Subwords
    weights: dict[str, Tensor]


def fetch_pretrained(config: TransformerConfig) -> Pretrained:
    # Left alone, transformers asks a service of the hub's to convert old weights, and the hub's
    # client reports on the environment.
    os.environ["DISABLE_SAFETENSORS_CONVERSION"] = "1"
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    from transformers import AutoModel, AutoTokenizer
    from transformers.utils import logging

    logging.set_verbosity_error()  # type: ignore[no-untyped-call]
    logging.disable_progress_bar()  # type: ignore[no-untyped-call]
    try:
        model = AutoModel.from_pretrained(config.model, trust_remote_code=False)
        tokenizer: Any = AutoTokenizer.from_pretrained(config.model, trust_remote_code=False)
    except (OSError, ValueError) as error:
        cause = str(error).strip().partition("\n")[0].partition(". ")[0]
        message = f"cannot be loaded ({cause}); name an encoder or its folder in transformer.model"
        raise UserError(message, config.model) from None
    if model.config.is_encoder_decoder or not tokenizer.is_fast:
        raise UserError(
            "is not an encoder with a tokenizer.json; see transformer.model", config.model
        )
    # RoBERTa's first two positions are reserved.
    positions = getattr(model.config, "max_position_embeddings", config.window + 2) - 2
    header = {
        "kind": "subwords",
        "architecture": model.config.to_diff_dict(),
        "window": min(config.window, positions),
        "padding": tokenizer.pad_token_id or 0,
    }
    serialised = np.frombuffer(tokenizer.backend_tokenizer.to_str().encode(), np.uint8)
    weights = {k: v for k, v in model.state_dict().items() if not k.startswith("pooler.")}
    return Pretrained(Subwords(Part(header, {"tokenizer": serialised})), weights)

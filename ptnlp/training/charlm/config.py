"""The settings of a character LM's run, in which an epoch is one shard."""

from pathlib import Path
from typing import Annotated

from msgspec import Meta, Struct

from ptnlp.network.charlm import DirectionConfig
from ptnlp.network.config import Count
from ptnlp.training.config import CardConfig, TrainingConfig

PRESET_FOLDER = Path(__file__).parent / "presets"


class TextConfig(Struct, frozen=True):
    # The length of truncated backpropagation in characters, and the batch size.
    window: Count = 100
    n_rows: Count = 48
    # The size of the alphabet. Rarer characters become the unknown character.
    n_characters: Annotated[int, Meta(ge=1, le=65_536)] = 160
    # How much of dev.txt is read after each shard.
    dev_characters: Annotated[int, Meta(ge=2)] = 30_000


class LmRunConfig(Struct, frozen=True):
    network: DirectionConfig = DirectionConfig()
    text: TextConfig = TextConfig()
    training: TrainingConfig = TrainingConfig()
    card: CardConfig = CardConfig()

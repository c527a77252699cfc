"""The settings of a character LM's run, in which an epoch is one shard."""

from dataclasses import dataclass, field
from pathlib import Path

from ptnlp.files.settings import bounded
from ptnlp.network.charlm import DirectionConfig
from ptnlp.training.config import CardConfig, TrainingConfig

PRESET_FOLDER = Path(__file__).parent / "presets"


@dataclass(frozen=True)
class TextConfig:
    # Gradients flow back over this many characters, in this many rows side by side.
    window: int = bounded(100, 1)
    n_rows: int = bounded(48, 1)
    # Rarer characters are all one unknown.
    n_characters: int = bounded(160, 1, 65_536)
    # How much of dev.txt is read after each shard.
    dev_characters: int = bounded(30_000, 2)


@dataclass(frozen=True)
class LmRunConfig:
    network: DirectionConfig = field(default_factory=DirectionConfig)
    text: TextConfig = TextConfig()
    training: TrainingConfig = field(default_factory=TrainingConfig)
    card: CardConfig = field(default_factory=CardConfig)

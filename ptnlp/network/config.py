"""The shape of a tagger's network. A part that is None is left out."""

from dataclasses import dataclass, field
from typing import Literal

from ptnlp.arrays.settings import bounded


@dataclass(frozen=True)
class CharactersConfig:
    kind: Literal["cnn", "normalised-cnn", "bilstm"] = "cnn"
    width: int = bounded(24, 1, 4096)
    n_filters: int = bounded(64, 1, 4096)
    kernel_width: int = bounded(3, 1, 10)
    # Of each direction of the BiLSTM.
    hidden_width: int = bounded(256, 1, 4096)
    dropout: float = bounded(0.0, 0, 0.95)


@dataclass(frozen=True)
class WordsConfig:
    width: int = bounded(32, 1, 4096)
    min_count: int = bounded(2, 1)
    # The share of words read as unknown in training.
    word_dropout: float = bounded(0.2, 0, 1)


@dataclass(frozen=True)
class SpellingConfig:
    width: int = bounded(32, 1, 4096)
    n_buckets: int = bounded(8192, 1, 1 << 22)


@dataclass(frozen=True)
class VectorsConfig:
    word_dropout: float = bounded(0.05, 0, 1)


@dataclass(frozen=True)
class EmbeddingsConfig:
    """What is read off a word's form, and the layers that merge it into one vector per type."""

    characters: CharactersConfig | None = None
    words: WordsConfig | None = None
    spelling: SpellingConfig | None = None
    vectors: VectorsConfig | None = None
    hidden_width: int = bounded(256, 0, 8192)
    # 0 leaves the embeddings side by side, without those layers.
    width: int = bounded(128, 0, 8192)
    dropout: float = bounded(0.2, 0, 0.95)


@dataclass(frozen=True)
class CharLmConfig:
    """A character LM's vector of each word, set beside that of its type."""

    model: str = "charlm"
    # Of a projection; 0 for none.
    width: int = bounded(0, 0, 8192)
    dropout: float = bounded(0.0, 0, 0.95)


@dataclass(frozen=True)
class FeaturesConfig:
    """Inputs that depend on the sentence, such as lemmas."""

    fields: list[str] = field(default_factory=list)
    # "input" for the corpus's own columns, a model whose predictions stand for them, or "auto".
    source: str = "auto"
    lexicon: bool = False
    # Of each one's embedding, set beside the type's vector; 0 adds them to that vector instead.
    width: int = bounded(0, 0, 8192)
    min_count: int = bounded(3, 1)
    word_dropout: float = bounded(0.1, 0, 1)


@dataclass(frozen=True)
class EncoderConfig:
    kind: Literal["bilstm"] = "bilstm"
    # Of each direction.
    hidden_width: int = bounded(128, 1, 8192)
    n_layers: int = bounded(2, 1, 16)
    dropout: float = bounded(0.3, 0, 0.95)
    # One mask for all the words of a sentence (Gal and Ghahramani 2016).
    locked_dropout: bool = False
    batch_norm: bool = False
    # The heads see the encoder's input too.
    skip: bool = True


@dataclass(frozen=True)
class HeadConfig:
    decoder: Literal["crf", "softmax"] = "softmax"
    # Of a layer before the scores; 0 for none.
    hidden_width: int = bounded(0, 0, 8192)
    loss_weight: float = bounded(1.0, 0)


@dataclass(frozen=True)
class HeadsConfig:
    """One table for each kind of label."""

    spans: HeadConfig = HeadConfig()
    tags: HeadConfig = HeadConfig()
    feats: HeadConfig = HeadConfig()
    lemmas: HeadConfig = HeadConfig()
    vmwe: HeadConfig = HeadConfig()

    def of_kind(self, kind: str) -> HeadConfig:
        config: HeadConfig = getattr(self, kind)
        return config


@dataclass(frozen=True)
class NetworkConfig:
    embeddings: EmbeddingsConfig = EmbeddingsConfig()
    charlm: CharLmConfig | None = None
    features: FeaturesConfig = field(default_factory=FeaturesConfig)
    encoder: EncoderConfig = EncoderConfig()
    heads: HeadsConfig = HeadsConfig()

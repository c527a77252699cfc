"""The shape of a tagger's network. A part that is None is left out."""

from dataclasses import dataclass, field
from typing import Literal

from ptnlp.files.settings import bounded


@dataclass(frozen=True)
class CharactersConfig:
    kind: Literal["cnn", "normalised-cnn", "bilstm", "lstm"] = "cnn"
    width: int = bounded(24, 1, 4096)
    n_filters: int = bounded(64, 1, 4096)
    kernel_width: int = bounded(3, 1, 10)
    # Of each direction of an LSTM.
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
class AffixesConfig:
    # Their lengths. Each has a vector of this width.
    prefixes: list[int] = field(default_factory=list)
    suffixes: list[int] = field(default_factory=list)
    width: int = bounded(5, 1, 4096)


@dataclass(frozen=True)
class CapitalsConfig:
    width: int = bounded(5, 1, 4096)


@dataclass(frozen=True)
class VectorsConfig:
    # What happens without --vectors: the bundled ones are read, or none, or it is an error.
    default: Literal["bundled", "none", "error"] = "bundled"
    # A second vector for each word, spelt as a name: for text that has lost its capitals.
    as_names: bool = False
    word_dropout: float = bounded(0.05, 0, 1)


@dataclass(frozen=True)
class EmbeddingsConfig:
    """What is read off a word's form, and the layers that merge it into one vector per type."""

    characters: CharactersConfig | None = None
    words: WordsConfig | None = None
    spelling: SpellingConfig | None = None
    vectors: VectorsConfig | None = None
    affixes: AffixesConfig | None = None
    capitals: CapitalsConfig | None = None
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
    # It joins after the first recurrent layer (TagLM).
    late: bool = False
    # A learned mix of all the LM's layers (ELMo).
    mix: bool = False


@dataclass(frozen=True)
class TransformerConfig:
    """A pretrained encoder, fine-tuned with the rest."""

    # A name on the Hugging Face hub, or a folder.
    model: str = "neuralmind/bert-base-portuguese-cased"
    learning_rate: float = bounded(5e-5, 0)
    # In subwords; a longer text is read in overlapping windows.
    window: int = bounded(510, 8, 1 << 16)
    # Neighbouring sentences of a document are read together.
    context: bool = True
    frozen_embeddings: bool = True
    frozen_layers: int = bounded(0, 0)


@dataclass(frozen=True)
class FeaturesConfig:
    """Inputs that depend on the sentence, such as lemmas."""

    fields: list[str] = field(default_factory=list)
    # "input" for the corpus's own columns, a model whose predictions stand for them, or "auto".
    source: str = "auto"
    lexicon: bool = False
    # Files of names, by a name for each list.
    gazetteers: dict[str, str] = field(default_factory=dict)
    # Of each one's embedding, set beside the type's vector; 0 adds them to that vector instead.
    width: int = bounded(0, 0, 8192)
    min_count: int = bounded(3, 1)
    word_dropout: float = bounded(0.1, 0, 1)


@dataclass(frozen=True)
class EncoderConfig:
    kind: Literal["bilstm", "bigru", "window", "sentence", "attention", "convolution", "none"] = (
        "bilstm"
    )
    # Of each recurrent direction, of the filters, or of the hidden layers.
    hidden_width: int = bounded(128, 1, 8192)
    # Of the attention's states, and of the layers after the sentence network's maximum.
    state_width: int = bounded(256, 1, 8192)
    # The words that a window or a convolution sees.
    window: int = bounded(5, 1, 51)
    n_heads: int = bounded(8, 1, 256)
    # Attention over the recurrent states, set beside them.
    attention: bool = False
    # Otherwise each head has an encoder of its own, and they share only the embeddings.
    shared: bool = True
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
    membership: HeadConfig = HeadConfig()

    def of_kind(self, kind: str) -> HeadConfig:
        config: HeadConfig = getattr(self, kind)
        return config


@dataclass(frozen=True)
class NetworkConfig:
    embeddings: EmbeddingsConfig = EmbeddingsConfig()
    charlm: CharLmConfig | None = None
    transformer: TransformerConfig | None = None
    features: FeaturesConfig = field(default_factory=FeaturesConfig)
    encoder: EncoderConfig = EncoderConfig()
    heads: HeadsConfig = HeadsConfig()

"""The shape of a tagger's network. A part that is None is left out."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

Count = Annotated[int, Meta(ge=1)]
NonNegative = Annotated[float, Meta(ge=0)]
Fraction = Annotated[float, Meta(ge=0, le=1)]
DropoutRate = Annotated[float, Meta(ge=0, le=0.95)]
EmbeddingWidth = Annotated[int, Meta(ge=1, le=4096)]
LayerWidth = Annotated[int, Meta(ge=1, le=8192)]
# 0 leaves the layer out.
OptionalWidth = Annotated[int, Meta(ge=0, le=8192)]


class CharactersConfig(Struct, frozen=True):
    kind: Literal["cnn", "normalised-cnn", "bilstm", "lstm"] = "cnn"
    width: EmbeddingWidth = 24
    n_filters: EmbeddingWidth = 64
    kernel_width: Annotated[int, Meta(ge=1, le=10)] = 3
    # The LSTM's width in each direction.
    hidden_width: EmbeddingWidth = 256
    dropout: DropoutRate = 0.0


class WordsConfig(Struct, frozen=True):
    width: EmbeddingWidth = 32
    min_count: Count = 2
    # The share of words replaced by the unknown word in training.
    word_dropout: Fraction = 0.2


class SpellingConfig(Struct, frozen=True):
    width: EmbeddingWidth = 32
    n_buckets: Annotated[int, Meta(ge=1, le=1 << 22)] = 8192


class AffixesConfig(Struct, frozen=True):
    # The lengths of the affixes. Each length gets an embedding of `width`.
    prefixes: list[int] = []
    suffixes: list[int] = []
    width: EmbeddingWidth = 5


class CapitalsConfig(Struct, frozen=True):
    width: EmbeddingWidth = 5


class VectorsConfig(Struct, frozen=True):
    # Without --vectors: use the bundled vectors, use none, or refuse to train.
    default: Literal["bundled", "none", "error"] = "bundled"
    # Adds the vector of the capitalised word, which helps on lower-cased text.
    as_names: bool = False
    word_dropout: Fraction = 0.05


class EmbeddingsConfig(Struct, frozen=True):
    """The embeddings of a word's form, and the layers that merge them into one vector."""

    characters: CharactersConfig | None = None
    words: WordsConfig | None = None
    spelling: SpellingConfig | None = None
    vectors: VectorsConfig | None = None
    affixes: AffixesConfig | None = None
    capitals: CapitalsConfig | None = None
    hidden_width: OptionalWidth = 256
    # 0 concatenates the embeddings, without merging layers.
    width: OptionalWidth = 128
    dropout: DropoutRate = 0.2


class CharLmConfig(Struct, frozen=True):
    """Contextual embeddings from a character LM, concatenated to the form's embedding."""

    model: str = "charlm"
    # The width that they are projected to; 0 for no projection.
    width: OptionalWidth = 0
    dropout: DropoutRate = 0.0
    # Concatenate them after the first recurrent layer instead (TagLM).
    late: bool = False
    # A learned mix of all the LM's layers (ELMo).
    mix: bool = False


class TransformerConfig(Struct, frozen=True):
    """A pretrained encoder, fine-tuned with the rest."""

    # A name on the Hugging Face hub, or a folder.
    model: str = "neuralmind/bert-base-portuguese-cased"
    learning_rate: NonNegative = 5e-5
    # In subwords; a longer text is read in overlapping segments.
    window: Annotated[int, Meta(ge=8, le=1 << 16)] = 510
    # Neighbouring sentences of a document are read together.
    context: bool = True
    frozen_embeddings: bool = True
    frozen_layers: Annotated[int, Meta(ge=0)] = 0


class FeaturesConfig(Struct, frozen=True):
    """Inputs that depend on the sentence, such as lemmas."""

    fields: list[str] = []
    # The fields' source: "input" (the file's columns), a model that predicts them, or "auto".
    source: str = "auto"
    lexicon: bool = False
    # Marks whether a Portuguese clitic agrees with its verb. One that may gets the lemma `se`.
    reflexives: bool = False
    # Each gazetteer's name, and the path of its file.
    gazetteers: dict[str, str] = {}
    # The width of each feature's embedding; 0 adds it to the form's instead of concatenating.
    width: OptionalWidth = 0
    min_count: Count = 3
    word_dropout: Fraction = 0.1


class EncoderConfig(Struct, frozen=True):
    kind: Literal["bilstm", "bigru", "window", "sentence", "attention", "convolution", "none"] = (
        "bilstm"
    )
    # The width of each recurrent direction, of the filters, or of the hidden layers.
    hidden_width: LayerWidth = 128
    # The width of self-attention, or of the layers after the sentence network's max pooling.
    state_width: LayerWidth = 256
    # How many words the window network or a convolution sees.
    window: Annotated[int, Meta(ge=1, le=51)] = 5
    n_heads: Annotated[int, Meta(ge=1, le=256)] = 8
    # Concatenate self-attention over the recurrent states to those states.
    attention: bool = False
    # If false, each head has its own encoder, and they share only the embeddings.
    shared: bool = True
    n_layers: Annotated[int, Meta(ge=1, le=16)] = 2
    dropout: DropoutRate = 0.3
    # One mask for all the words of a sentence (Gal and Ghahramani 2016).
    locked_dropout: bool = False
    batch_norm: bool = False
    # The heads see the encoder's input too.
    skip: bool = True
    # On a CPU, a saved BiLSTM multiplies 8-bit integers, where its inputs allow that.
    int8: bool = False


class HeadConfig(Struct, frozen=True):
    decoder: Literal["crf", "softmax"] = "softmax"
    # The width of a hidden layer before the scores; 0 for none.
    hidden_width: OptionalWidth = 0
    loss_weight: NonNegative = 1.0


class NetworkConfig(Struct, frozen=True):
    embeddings: EmbeddingsConfig = EmbeddingsConfig()
    charlm: CharLmConfig | None = None
    transformer: TransformerConfig | None = None
    features: FeaturesConfig = FeaturesConfig()
    encoder: EncoderConfig = EncoderConfig()
    # By the name of the task.
    heads: dict[str, HeadConfig] = {}

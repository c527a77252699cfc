"""All that a tagger knows besides its weights, to and from the header of its file."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import chain
from typing import TYPE_CHECKING, Any

import msgspec
import numpy as np

from ptnlp.charlm.model import CharLmModel
from ptnlp.decoding.batching import SEGMENT, SHORT_SEGMENT
from ptnlp.features.alphabet import Alphabet
from ptnlp.features.expression_lexicon import Lexicon
from ptnlp.features.form_lexicon import FormLexicon
from ptnlp.features.forms import FormFeatures
from ptnlp.features.gazetteer import Gazetteer
from ptnlp.features.model_input import ModelInput
from ptnlp.features.subwords import Subwords
from ptnlp.features.vectors import Vectors
from ptnlp.features.vocabulary import Vocabulary
from ptnlp.files.model_file import Arrays, Part, load_of_kind
from ptnlp.files.settings import parse_settings
from ptnlp.network.config import NetworkConfig
from ptnlp.tagging.header import FeaturesHeader, FormsHeader, TaggerHeader, TaskHeader, read_header
from ptnlp.tasks.base import AnyTask
from ptnlp.tasks.registry import task_named
from ptnlp.tokenizer.views import View

if TYPE_CHECKING:
    from ptnlp.network.tagger import TaggerNetwork


def load_tagger_part(name: str) -> Part:
    return load_of_kind(name, "tagger")


@dataclass(frozen=True)
class WordFeatures:
    """The inputs that depend on the sentence: fields, marks from lists, and other networks."""

    fields: list[str] = field(default_factory=list)
    # The model whose predictions fill the fields. Without one, they are read from the input.
    source: Part | None = None
    lexicon: Lexicon | None = None
    vocabularies: dict[str, Vocabulary] = field(default_factory=dict)
    charlm: Part | None = None
    gazetteers: dict[str, Gazetteer] = field(default_factory=dict)
    subwords: Subwords | None = None
    mixes_charlm: bool = False
    reads_context: bool = False
    marks_reflexives: bool = False

    def arrays(self, inputs: Sequence[ModelInput]) -> Arrays:
        """The network's inputs besides the forms, each with a row per unit."""
        arrays: Arrays = {}
        if self.vocabularies:
            columns = [
                vocabulary.ids(chain.from_iterable(given.features[name] for given in inputs))
                for name, vocabulary in self.vocabularies.items()
            ]
            arrays["features"] = np.stack(columns, axis=1)
        if vectors := [given.vectors for given in inputs if given.vectors is not None]:
            arrays["charlm"] = np.concatenate(vectors)
        return arrays

    @property
    def charlm_shape(self) -> tuple[int, int]:
        """How many of the LM's layers are read, and the width of each."""
        if not self.charlm:
            return 0, 0
        model = CharLmModel.from_part(self.charlm)
        return model.layers if self.mixes_charlm else (1, model.width)


@dataclass
class Model:
    # A `NetworkConfig` as JSON data.
    network: dict[str, Any]
    view: View
    forms: FormFeatures
    features: WordFeatures
    tasks: list[AnyTask]
    # Divides the scores before they become confidences.
    temperature: float = 1.0
    form_lexicon: FormLexicon | None = None

    def __post_init__(self) -> None:
        if self.form_lexicon:
            for task in self.tasks:
                task.use_lexicon(self.form_lexicon, self.tasks)

    @classmethod
    def from_part(cls, part: Part) -> "Model":
        header, needs = read_header(part.header), part.needs
        forms, features = header.forms, header.features
        return cls(
            header.network,
            View(**header.view),
            FormFeatures(
                None if forms.alphabet is None else Alphabet(forms.alphabet),
                None if forms.words is None else Vocabulary(forms.words),
                forms.n_buckets,
                Vectors(needs["vectors"]) if "vectors" in needs else None,
                forms.affixes,
                forms.has_capitals,
                forms.has_name_vectors,
            ),
            WordFeatures(
                features.fields,
                needs.get("features"),
                None if features.lexicon is None else Lexicon(features.lexicon),
                {name: Vocabulary(entries) for name, entries in features.vocabularies.items()},
                needs.get("charlm"),
                {name: Gazetteer(names) for name, names in features.gazetteers.items()},
                Subwords(needs["subwords"]) if "subwords" in needs else None,
                features.mixes_charlm,
                features.reads_context,
                header.network["features"].get("reflexives", False),
            ),
            [task_named(x.kind)(x.field, x.labels, x.memory) for x in header.heads],
            header.temperature,
            FormLexicon(needs["form_lexicon"]) if "form_lexicon" in needs else None,
        )

    def to_header(self) -> dict[str, Any]:
        forms, features = self.forms, self.features
        header = TaggerHeader(
            self.network,
            self.view._asdict(),
            FormsHeader(
                forms.alphabet.entries if forms.alphabet else None,
                forms.words.entries if forms.words else None,
                forms.n_buckets,
                list(forms.affixes),
                forms.has_capitals,
                forms.has_name_vectors,
            ),
            FeaturesHeader(
                features.fields,
                features.lexicon.entries if features.lexicon else None,
                {name: x.entries for name, x in features.vocabularies.items()},
                {name: x.names for name, x in features.gazetteers.items()},
                features.mixes_charlm,
                features.reads_context,
            ),
            [TaskHeader(x.name, x.field, x.labels, x.memory) for x in self.tasks],
            self.temperature,
        )
        return {"kind": "tagger", **msgspec.to_builtins(header)}

    def needs(self) -> dict[str, Part]:
        parts = {
            "vectors": self.forms.vectors.part if self.forms.vectors else None,
            "features": self.features.source,
            "charlm": self.features.charlm,
            "subwords": self.features.subwords.part if self.features.subwords else None,
            "form_lexicon": self.form_lexicon.part if self.form_lexicon else None,
        }
        return {role: part for role, part in parts.items() if part}

    @property
    def segment_length(self) -> int:
        """The most words of a sentence that the encoder reads at once."""
        return SHORT_SEGMENT if self.network["encoder"]["kind"] == "sentence" else SEGMENT

    def task_like(self, other: AnyTask) -> AnyTask | None:
        """Its task of the same kind and field."""
        return next((x for x in self.tasks if (x.name, x.field) == (other.name, other.field)), None)

    def build_network(self, for_training: bool = False, n_conventions: int = 0) -> "TaggerNetwork":
        from ptnlp.network.tagger import InputShape, TaggerNetwork

        config, features = parse_settings(NetworkConfig, self.network), self.features
        inputs = InputShape(
            self.forms,
            list(map(len, features.vocabularies.values())),
            features.charlm_shape,
            features.subwords.part.header["architecture"] if features.subwords else {},
            n_conventions,
        )
        heads = [partial(x.build_head, x.head_config(config), for_training) for x in self.tasks]
        return TaggerNetwork(config, inputs, heads)

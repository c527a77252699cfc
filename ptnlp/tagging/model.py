"""All that a tagger knows besides its weights, to and from the header of its file."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import chain
from typing import Any

import numpy as np

from ptnlp.charlm.model import CharLmModel
from ptnlp.decoding.batching import SHORT_WINDOW, WINDOW
from ptnlp.features.expression_lexicon import Lexicon
from ptnlp.features.forms import FormFeatures
from ptnlp.features.gazetteer import Gazetteer
from ptnlp.features.model_input import ModelInput
from ptnlp.features.subwords import Subwords
from ptnlp.features.vectors import Vectors
from ptnlp.features.vocabulary import Vocabulary
from ptnlp.files.model_file import Arrays, Part, load_of_kind
from ptnlp.tagging.migration import migrated
from ptnlp.tasks.base import Head
from ptnlp.tasks.registry import HEAD_KINDS
from ptnlp.tokenizer.views import View


@dataclass
class WordFeatures:
    """The inputs that depend on the sentence: fields, marks from lists, and other networks."""

    fields: list[str]
    # The model whose predictions fill the fields. Without one, they are read from the input.
    source: Part | None
    lexicon: Lexicon | None
    vocabularies: dict[str, Vocabulary]
    charlm: Part | None = None
    gazetteers: dict[str, Gazetteer] = field(default_factory=dict)
    subwords: Subwords | None = None
    mixes_charlm: bool = False
    reads_context: bool = False

    def describe(self, readings: Sequence[ModelInput]) -> Arrays:
        """The network's inputs besides the forms, each with a row per unit."""
        arrays: Arrays = {}
        if self.vocabularies:
            columns = [
                vocabulary.ids(chain.from_iterable(reading.features[name] for reading in readings))
                for name, vocabulary in self.vocabularies.items()
            ]
            arrays["features"] = np.stack(columns, axis=1)
        if vectors := [x.vectors for x in readings if x.vectors is not None]:
            arrays["charlm"] = np.concatenate(vectors)
        return arrays

    @property
    def charlm_shape(self) -> tuple[int, int]:
        """The layers that are read, and the width of each."""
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
    heads: list[Head[Any]]
    # Divides the scores before they become confidences.
    temperature: float = 1.0

    @classmethod
    def from_part(cls, part: Part) -> "Model":
        header, vectors = migrated(part.header), part.needs.get("vectors")
        features = header["features"]
        return cls(
            header["network"],
            View(**header["view"]),
            FormFeatures.from_header(header["forms"], Vectors(vectors) if vectors else None),
            WordFeatures(
                features["fields"],
                part.needs.get("features"),
                None if features["lexicon"] is None else Lexicon(features["lexicon"]),
                {name: Vocabulary(entries) for name, entries in features["vocabularies"].items()},
                part.needs.get("charlm"),
                {name: Gazetteer(names) for name, names in features["gazetteers"].items()},
                Subwords(part.needs["subwords"]) if "subwords" in part.needs else None,
                features["mixes_charlm"],
                features["reads_context"],
            ),
            [HEAD_KINDS[h["kind"]](h["field"], h["labels"], h["memory"]) for h in header["heads"]],
            header["temperature"],
        )

    @property
    def window(self) -> int:
        """The most words that the encoder reads at once."""
        return SHORT_WINDOW if self.network["encoder"]["kind"] == "sentence" else WINDOW

    def to_header(self) -> dict[str, Any]:
        features = self.features
        return {
            "kind": "tagger",
            "network": self.network,
            "temperature": self.temperature,
            "view": self.view._asdict(),
            "forms": self.forms.to_header(),
            "features": {
                "fields": features.fields,
                "lexicon": features.lexicon.entries if features.lexicon else None,
                "vocabularies": {name: v.entries for name, v in features.vocabularies.items()},
                "gazetteers": {name: g.names for name, g in features.gazetteers.items()},
                "mixes_charlm": features.mixes_charlm,
                "reads_context": features.reads_context,
            },
            "heads": [
                {
                    "kind": head.kind,
                    "field": head.field,
                    "labels": head.labels,
                    "memory": head.memory,
                }
                for head in self.heads
            ],
        }

    def needs(self) -> dict[str, Part]:
        vectors = self.forms.vectors
        parts = {
            "vectors": vectors.part if vectors else None,
            "features": self.features.source,
            "charlm": self.features.charlm,
            "subwords": self.features.subwords.part if self.features.subwords else None,
        }
        return {role: part for role, part in parts.items() if part}


def load_tagger_part(name: str) -> Part:
    return load_of_kind(name, "tagger")

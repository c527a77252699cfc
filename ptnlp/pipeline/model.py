"""All that a tagger knows besides its weights, to and from the header of its file."""

from dataclasses import dataclass
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ptnlp.arrays.forms import FormFeatures
from ptnlp.arrays.model_file import Part, load_part, locate
from ptnlp.arrays.vectors import Vectors
from ptnlp.arrays.vocabulary import Vocabulary
from ptnlp.pipeline.heads.base import Head
from ptnlp.pipeline.heads.kinds import HEAD_KINDS
from ptnlp.pipeline.reading import Reading
from ptnlp.text.errors import UserError
from ptnlp.text.views import View
from ptnlp.text.vmwe.lexicon import Lexicon


@dataclass
class WordFeatures:
    """The inputs that depend on the sentence: fields such as LEMMA, and the lexicon's marks."""

    fields: list[str]
    # The model whose predictions fill the fields. Without one, they are read from the input.
    source: Part | None
    lexicon: Lexicon | None
    vocabularies: dict[str, Vocabulary]

    def ids(self, readings: list[Reading]) -> NDArray[np.int64]:
        """[n_units, n_features]"""
        columns = [
            vocabulary.ids(chain.from_iterable(reading.features[name] for reading in readings))
            for name, vocabulary in self.vocabularies.items()
        ]
        return np.stack(columns, axis=1)


@dataclass
class Model:
    # A `NetworkConfig` as JSON data.
    network: dict[str, Any]
    view: View
    forms: FormFeatures
    features: WordFeatures
    heads: list[Head[Any]]

    @classmethod
    def from_part(cls, part: Part) -> "Model":
        header, vectors = part.header, part.needs.get("vectors")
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
            ),
            [HEAD_KINDS[h["kind"]](h["field"], h["labels"], h["memory"]) for h in header["heads"]],
        )

    def to_header(self) -> dict[str, Any]:
        features = self.features
        return {
            "kind": "tagger",
            "network": self.network,
            "view": self.view._asdict(),
            "forms": self.forms.to_header(),
            "features": {
                "fields": features.fields,
                "lexicon": features.lexicon.entries if features.lexicon else None,
                "vocabularies": {name: v.entries for name, v in features.vocabularies.items()},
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
        parts = {"vectors": vectors.part if vectors else None, "features": self.features.source}
        return {role: part for role, part in parts.items() if part}


def load_tagger_part(name: str) -> Part:
    """By bundled name or by path."""
    part = load_part(locate(name))
    if part.header["kind"] != "tagger":
        raise UserError(f"holds {part.header['kind']}, not a tagger; see ptnlp-models", name)
    return part

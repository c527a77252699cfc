"""Several runs of one recipe as one tagger, which is better than any of them."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from ptnlp.arrays.model_file import Arrays, Part
from ptnlp.arrays.runtime import Runtime
from ptnlp.pipeline.model import Model, load_tagger_part
from ptnlp.pipeline.tagger import Tagger, feature_reader, load_runtime
from ptnlp.text.errors import UserError


def load_members(names: Sequence[str]) -> list[Part]:
    if not names:
        raise UserError("teacher.model names no model")
    parts = list(map(load_tagger_part, names))
    for name, part in zip(names[1:], parts[1:], strict=True):
        if _shape(part) != _shape(parts[0]):
            differences = "has other layers, labels or vocabularies"
            raise UserError(f"{differences} than {names[0]}, so the two cannot be averaged", name)
    return parts


def averaged_tagger(parts: Sequence[Part], device: str) -> Tagger:
    model = Model.from_part(parts[0])
    runtime = _Averaged([load_runtime(model, part, device) for part in parts])
    return Tagger(model, runtime, feature_reader(model.features, model.view, device))


def _shape(part: Part) -> object:
    model = Model.from_part(part)
    needs = {role: needed.digest for role, needed in model.needs().items()}
    return model.to_header() | {"temperature": None, "needs": needs}


class _Averaged:
    """The mean of the members' scores. A type's vector is theirs side by side."""

    def __init__(self, members: list[Runtime]) -> None:
        self._members = members
        self.batch_cells = members[0].batch_cells

    def embed_types(self, inputs: Arrays) -> NDArray[np.float32]:
        return np.hstack([member.embed_types(inputs) for member in self._members])

    def score_words(self, inputs: Arrays) -> list[NDArray[np.float32]]:
        given = [inputs] * len(self._members)
        if "words" in inputs:
            given = [inputs | {"words": x.copy()} for x in np.hsplit(inputs["words"], len(given))]
        scores = [member.score_words(x) for member, x in zip(self._members, given, strict=True)]
        return [np.mean(of_head, axis=0) for of_head in zip(*scores, strict=True)]

    def transitions(self, head: int) -> NDArray[np.float32] | None:
        own = [x for member in self._members if (x := member.transitions(head)) is not None]
        return np.mean(own, axis=0) if own else None

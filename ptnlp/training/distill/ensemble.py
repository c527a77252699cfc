"""Several taggers of one shape as one, which is better than any of them."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from ptnlp.backends.onnx_backend import Runtime
from ptnlp.files.errors import UserError
from ptnlp.files.model_file import Arrays, Part
from ptnlp.tagging.model import Model, load_tagger_part
from ptnlp.tagging.tagger import Tagger, feature_reader, load_runtime


def load_members(names: Sequence[str]) -> list[Part]:
    if not names:
        raise UserError("teacher.model names no model")
    parts = list(map(load_tagger_part, names))
    for name, part in zip(names[1:], parts[1:], strict=True):
        ours, theirs = _shape(part), _shape(parts[0])
        if unlike := ", ".join(key for key in ours if ours[key] != theirs[key]):
            raise UserError(f"differs from {names[0]} in {unlike}, so cannot be averaged", name)
    return parts


def averaged_tagger(parts: Sequence[Part], device: str) -> Tagger:
    model = Model.from_part(parts[0])
    runtime = _Averaged([load_runtime(model, part, device) for part in parts])
    return Tagger(model, runtime, feature_reader(model.features, model.view, device))


def _shape(part: Part) -> dict[str, object]:
    """What members must share, as they are given the same arrays."""
    model = Model.from_part(part)
    header = model.to_header()
    needs = {role: needed.digest for role, needed in model.needs().items()}
    return {
        "labels": header["heads"],
        "token view": header["view"],
        "vocabularies": (header["forms"], header["features"]),
        "embeddings or decoders": (model.network["embeddings"], model.network["heads"]),
        "longest input": model.window,
        "pretrained parts": needs,
    }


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

"""Several taggers of one shape as one, which is better than any of them."""

from collections.abc import Sequence
from functools import partial

import numpy as np
from numpy.typing import NDArray

from ptnlp.backends.base import Backend, Stage
from ptnlp.backends.choice import load_backend
from ptnlp.files.errors import UserError
from ptnlp.files.model_file import Arrays, Part
from ptnlp.tagging.model import Model, load_tagger_part
from ptnlp.tagging.tagger import Tagger, feature_reader


def load_members(names: Sequence[str]) -> list[Part]:
    if not names:
        raise UserError("teacher.model names no model")
    parts = list(map(load_tagger_part, names))
    if parts[1:] and not all(task.has_label_scores for task in Model.from_part(parts[0]).tasks):
        raise UserError("has a head whose outputs cannot be averaged; name one teacher", names[0])
    for name, part in zip(names[1:], parts[1:], strict=True):
        shape, first = _shape(part), _shape(parts[0])
        if unlike := ", ".join(key for key in shape if shape[key] != first[key]):
            raise UserError(f"differs from {names[0]} in {unlike}, so cannot be averaged", name)
    return parts


def averaged_tagger(parts: Sequence[Part], device: str) -> Tagger:
    model = Model.from_part(parts[0])
    backend = _Averaged([load_backend(part, device, model.build_network) for part in parts])
    return Tagger(model, backend, feature_reader(model.features, model.view, device))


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
        "encoder.int8": part.header.get("integer_encoder"),
        "longest input": model.segment_length,
        "pretrained parts": needs,
    }


class _Averaged:
    """The mean of the members' scores. A type's vector is first side by side."""

    def __init__(self, members: list[Backend]) -> None:
        self._members, first = members, members[0]
        self.batch_cells, self.lm_rows, self.can_fork = first.batch_cells, first.lm_rows, False
        self.window_words, self.packs_rows = first.window_words, first.packs_rows

    def stage(self, name: str) -> Stage:
        stages = [member.stage(name) for member in self._members]
        if name == "types":
            return lambda inputs: [np.hstack([stage(inputs)[0] for stage in stages])]
        return partial(_mean_scores, stages)

    def weights(self, prefix: str) -> Arrays:
        tables = [member.weights(prefix) for member in self._members]
        alike = [
            k
            for k, x in tables[0].items()
            if all(np.shape(t.get(k, ())) == x.shape for t in tables)
        ]
        return {name: np.mean([table[name] for table in tables], axis=0) for name in alike}


def _mean_scores(stages: list[Stage], inputs: Arrays) -> list[NDArray[np.float32]]:
    given = [inputs] * len(stages)
    if "words" in inputs:
        given = [inputs | {"words": x.copy()} for x in np.hsplit(inputs["words"], len(stages))]
    scores = [stage(x) for stage, x in zip(stages, given, strict=True)]
    return [np.mean(of_head, axis=0) for of_head in zip(*scores, strict=True)]

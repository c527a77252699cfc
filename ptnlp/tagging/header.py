"""The header of a tagger's file. A default is the value for a model from before that key."""

from typing import Any

import msgspec
from msgspec import Struct

from ptnlp.files.errors import UserError
from ptnlp.tasks.roles import PREDICATE, RoleTask


class FormsHeader(Struct):
    alphabet: list[str] | None
    words: list[str] | None
    n_buckets: int
    affixes: list[int] = []
    has_capitals: bool = False
    has_name_vectors: bool = False


class FeaturesHeader(Struct):
    fields: list[str]
    lexicon: list[Any] | None
    vocabularies: dict[str, list[str]]
    gazetteers: dict[str, list[Any]] = {}
    mixes_charlm: bool = False
    reads_context: bool = False


class TaskHeader(Struct):
    kind: str
    field: str
    labels: list[str]
    memory: dict[str, Any]


class TaggerHeader(Struct):
    network: dict[str, Any]
    view: dict[str, Any]
    forms: FormsHeader
    features: FeaturesHeader
    heads: list[TaskHeader]
    temperature: float = 1.0


def read_header(data: dict[str, Any]) -> TaggerHeader:
    try:
        header = msgspec.convert(data, TaggerHeader)
    except msgspec.ValidationError as error:
        raise UserError(f"a model has a faulty header ({error}); train it again") from None
    # Up to format 3, semantic roles were known only by their input.
    first = header.heads[0]
    if PREDICATE in header.features.fields and first.kind != RoleTask.name:
        heads = header.network["heads"]
        header.network = header.network | {"heads": heads | {"spans": heads[first.kind]}}
        first.kind = RoleTask.name
    return header

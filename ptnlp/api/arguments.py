"""Checks on the arguments of the Python API, each with a one-line error."""

import os
from collections.abc import Iterable, Iterator, Sequence
from numbers import Real

from ptnlp.corpus.normalisation import without_surrogates
from ptnlp.corpus.sentence import Sentence
from ptnlp.files.errors import UserError

PathName = str | os.PathLike[str]
REMEDIES = {
    "str": "tokenize cuts a text into sentences, and a model's pipe takes many texts",
    "list": "give the sentences of one text at a time, or chain them",
    "TokenList": "convert it with from_conllu",
}


def as_text(text: object) -> str:
    if not isinstance(text, str):
        raise UserError(f"expected a str, not {type(text).__name__}")
    return without_surrogates(text)


def is_missing(value: object) -> bool:
    """None, NaN, or the NA and NaT of pandas."""
    is_nan = isinstance(value, Real) and value != value
    return is_nan or type(value).__name__ in ("NoneType", "NAType", "NaTType")


def as_path(name: object) -> str:
    if not isinstance(name, str | os.PathLike):
        raise UserError(f"expected one name or path, not {type(name).__name__}")
    return os.fsdecode(name)


def as_sentences(given: object, expected: str = "expected sentences") -> Iterator[Sentence]:
    """Accept an iterable of sentences, or a single one."""
    is_one = isinstance(given, str | bytes | Sentence)
    items = given if isinstance(given, Iterable) and not is_one else [given]
    for item in items:
        if not isinstance(item, Sentence):
            kind = type(item).__name__
            remedy = f"; {REMEDIES[kind]}" if kind in REMEDIES else ""
            raise UserError(f"{expected}, found {kind}{remedy}")
        yield item


def check_choice(name: str, value: str | None, choices: Sequence[str]) -> None:
    if value is not None and value not in choices:
        raise UserError(f"{name} is one of {', '.join(choices)}, not {value!r}")

"""Mentions and their frequencies as lines of TSV or of JSON."""

import json
from collections.abc import Iterable

from ptnlp.files.escaping import as_cell, escaped_json
from ptnlp.query.frequencies import Frequency
from ptnlp.query.mentions import Mention

MENTION_COLUMNS = (
    *("document", "sentence", "start", "end", "class"),
    *("text", "lemmas", "confidence", "context"),
)
COUNT_COLUMNS = ("count", "documents", "class")

Cell = str | int | float | None

_as_json = json.JSONEncoder(ensure_ascii=False).encode


class TabSeparated:
    """TSV for spreadsheets and `cut`: no cell holds a line break or reads as a formula."""

    suffix = ".tsv"

    def __init__(self, counted: str | None, n_examples: int) -> None:
        self._n_examples = n_examples
        numbers = range(1, n_examples + 1)
        examples = (f"{column}_{n}" for n in numbers for column in ("example", "sentence"))
        columns = (*COUNT_COLUMNS, counted, *examples) if counted else MENTION_COLUMNS
        self.header = _row(columns)

    def mention(self, item: Mention) -> str:
        return _row([*item[:6], " ".join(item.lemmas or ()), item.confidence, item.context])

    def frequency(self, item: Frequency) -> str:
        examples = [cell for e in item.examples for cell in (e.context, e.sentence)]
        return _row([*item[:4], *examples, *[None] * (2 * self._n_examples - len(examples))])


class JsonLines:
    """JSON Lines for programs, with the same names as the TSV and every value exact."""

    suffix = ".jsonl"
    header = ""

    def __init__(self, counted: str | None) -> None:
        self._names = (*COUNT_COLUMNS, counted) if counted else MENTION_COLUMNS

    def mention(self, item: Mention) -> str:
        parts = [part._asdict() for part in item.parts]
        return _json_line(dict(zip(self._names, item, strict=False), parts=parts))

    def frequency(self, item: Frequency) -> str:
        examples = [example._asdict() for example in item.examples]
        return _json_line(dict(zip(self._names, item, strict=False), examples=examples))


def _row(cells: Iterable[Cell]) -> str:
    texts = (as_cell(c) if isinstance(c, str) else "" if c is None else str(c) for c in cells)
    return "\t".join(texts) + "\n"


def _json_line(item: object) -> str:
    return escaped_json(_as_json(item)) + "\n"

"""Mentions and their frequencies as lines of TSV or of JSON."""

import json
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from ptnlp.corpus.documents import Meta, meta_name
from ptnlp.files.escaping import as_cell, escaped_json
from ptnlp.query.frequencies import EXAMPLES_EACH, Counted, Frequency
from ptnlp.query.mentions import CONTEXT_CHARACTERS, Mention
from ptnlp.query.values import read_value

MENTION_COLUMNS = (
    *("document", "sentence", "start", "end", "class"),
    *("text", "lemmas", "confidence", "context"),
)
COUNT_COLUMNS = ("count", "documents", "class")

Cell = str | int | float | None

_repeated_cell = lru_cache(maxsize=256)(as_cell)
_as_json = json.JSONEncoder(ensure_ascii=False).encode


class TableOptions(NamedTuple):
    counted: Counted | None = None
    # The fields that split the counts.
    by: tuple[str, ...] = ()
    n_examples: int = EXAMPLES_EACH
    context: int = CONTEXT_CHARACTERS
    values: bool = False
    as_json: bool = False
    excel: bool = False


class TabSeparated:
    """TSV for spreadsheets and `cut`: no cell holds a line break or reads as a formula."""

    suffix = ".tsv"

    def __init__(self, options: TableOptions) -> None:
        self._options = options
        self._fields: dict[str, None] = {}
        # The fields that the header has no column for.
        self.left_out: dict[str, None] = {}
        self._meta, self._meta_cells = Meta(), ""

    def header(self, meta: Meta) -> str:
        """The first document's fields become the last columns, unless spans are counted."""
        options = self._options
        value = ["value"] * options.values
        if options.counted:
            numbers = range(1, options.n_examples + 1)
            examples = [f"{column}_{n}" for n in numbers for column in ("example", "sentence")]
            variants = ["variants"] * (options.counted == "name")
            own = [*COUNT_COLUMNS, options.counted, *variants, *value, *examples]
            names = [*(meta_name(key, own) for key in options.by), *own]
        else:
            own, self._fields = [*MENTION_COLUMNS, *value], dict.fromkeys(meta)
            names = [*own, *(meta_name(key, own) for key in meta)]
        self._meta_cells = "\t" * len(self._fields)
        return "\ufeff" * options.excel + _row(names) + "\n"

    def mention(self, item: Mention) -> str:
        if item.meta is not self._meta:
            self._meta = meta = item.meta
            self._meta_cells = "".join(["\t" + as_cell(meta.get(key, "")) for key in self._fields])
            self.left_out |= {key: None for key in meta if meta[key] and key not in self._fields}
        document, sentence, start, end, label, text, lemmas, confidence, context = item[:9]
        value = f"\t{read_value(text, label) or ''}" if self._options.values else ""
        return (
            f"{_repeated_cell(document)}\t{_repeated_cell(sentence)}"
            f"\t{'' if start is None else start}\t{'' if end is None else end}"
            f"\t{_repeated_cell(label)}\t{as_cell(text)}"
            f"\t{as_cell(' '.join(lemmas)) if lemmas else ''}"
            f"\t{'' if confidence is None else confidence}\t{as_cell(context)}"
            f"{value}{self._meta_cells}\n"
        )

    def frequency(self, item: Frequency) -> str:
        options = self._options
        cells: list[Cell] = [*item.group, *item[:4]]
        if options.counted == "name":
            cells.append("; ".join(item.variants))
        if options.values:
            cells.append(read_value(item.name, item.label))
        examples = [cell for e in item.examples for cell in (e.context, e.sentence)]
        return _row([*cells, *examples, *[None] * (2 * options.n_examples - len(examples))]) + "\n"


class JsonLines:
    """JSON Lines for programs, with the same names as the TSV and every value exact."""

    suffix = ".jsonl"

    def __init__(self, options: TableOptions) -> None:
        self._options = options
        self.left_out: dict[str, None] = {}

    def header(self, meta: Meta) -> str:
        return ""

    def mention(self, item: Mention) -> str:
        record: dict[str, object] = dict(zip(MENTION_COLUMNS, item, strict=False))
        record["parts"] = [part._asdict() for part in item.parts]
        return self._line(record, item.text, item.label, item.meta.items())

    def frequency(self, item: Frequency) -> str:
        names = (*COUNT_COLUMNS, str(self._options.counted))
        record: dict[str, object] = dict(zip(names, item, strict=False))
        if self._options.counted == "name":
            record["variants"] = item.variants
        record["examples"] = [example._asdict() for example in item.examples]
        fields = zip(self._options.by, item.group, strict=True)
        return self._line(record, item.name, item.label, fields)

    def _line(
        self, record: dict[str, object], text: str, label: str, fields: Iterable[tuple[str, str]]
    ) -> str:
        if self._options.values:
            record["value"] = read_value(text, label)
        record |= {meta_name(key, record): value for key, value in fields}
        return escaped_json(_as_json(record)) + "\n"


def _row(cells: Iterable[Cell]) -> str:
    return "\t".join([as_cell(c) if type(c) is str else "" if c is None else str(c) for c in cells])

"""A tag set, such as parts of speech."""

import unicodedata
from collections.abc import Sequence
from itertools import filterfalse
from typing import Self

import numpy as np

from ptnlp.corpus.layout import TAG, Layout
from ptnlp.corpus.sentence import Sentence
from ptnlp.features.form_lexicon import FormLexicon
from ptnlp.tasks.base import AnyTask, Columns, Decided, Scores, Task, filled_columns
from ptnlp.tasks.lemmas import LemmaTask
from ptnlp.tasks.possible_tags import PossibleTags
from ptnlp.tasks.spans import SpanTask

SYMBOL_TAG = "SYM"


class TagTask(Task[list[str]]):
    """Where a corpus has UD's tag for symbols but no emoji or arrow to learn from, they get it."""

    name, options, plain_field = "tags", ("tags", "ud"), "XPOS"
    _possible: PossibleTags | None = None

    @classmethod
    def default_columns(cls, option: str, sentences: Sequence[Sentence]) -> list[str]:
        columns = [TAG] if sentences[0].layout.is_plain else ["XPOS", "UPOS"]
        return filled_columns(["UPOS"] if option == "ud" else columns, sentences)[:1]

    @classmethod
    def claims(cls, column: str, option: str | None, sentences: Sequence[Sentence]) -> bool:
        return True

    def annotated(
        self, column: str, sentences: list[Sentence], option: str | None
    ) -> list[Sentence]:
        if SpanTask.claims(column, option, sentences):
            raise sentences[0].error(f"{column} holds spans here, but plain tags in the first file")
        if column == "UPOS":
            return [sentence for sentence in sentences if "_" not in sentence.values(column)]
        return [sentence for sentence in sentences if sentence.has(column)]

    def field_in(self, layout: Layout, field: str) -> str | None:
        return TAG if layout.format == "wordtag" else super().field_in(layout, field)

    def learn(self, gold: list[Columns], taught: list[Columns], parent: Self | None) -> None:
        self.add_labels(gold)
        # The rule for symbols overrules the network, so a teacher's guesses have no say in it.
        forms = {form for columns in gold for form in columns["FORM"]}
        if SYMBOL_TAG in self.labels and not any(map(_is_symbol, forms)):
            self.memory["symbol label"] = self.labels.index(SYMBOL_TAG)
        # A small corpus in the parent's tag set lacks some of its tags by chance.
        if parent and set(self.labels) <= set(parent.labels):
            self.labels, self.memory = parent.labels, parent.memory
        self.add_labels(taught)

    def use_lexicon(self, lexicon: FormLexicon, tasks: Sequence[AnyTask]) -> None:
        if self.field == "UPOS":
            forms_by_tag = next((x.memory for x in tasks if isinstance(x, LemmaTask)), {})
            self._possible = PossibleTags(lexicon, self.labels, forms_by_tag)

    def restrict(self, scores: Scores, columns: Decided) -> None:
        if self._possible:
            self._possible.restrict(scores, columns["FORM"])
        if (label := self.memory.get("symbol label")) is not None:
            symbols = set(filter(_is_symbol, filterfalse(str.isalpha, columns["FORM"].names)))
            rows = columns["FORM"].where(symbols.__contains__)
            scores[rows] = np.where(np.arange(len(self.labels)) == label, 0, -np.inf)


def _is_symbol(form: str) -> bool:
    return unicodedata.category(form[0]) in ("Sc", "Sm", "So") and not any(map(str.isalnum, form))

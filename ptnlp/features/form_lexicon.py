"""A full-form lexicon: the parts of speech, lemmas and features that are possible for a word."""

from collections.abc import Collection, Mapping
from functools import cache
from os.path import commonprefix
from typing import NamedTuple, Self

import numpy as np

from ptnlp.features.automaton import ABSENT, Automaton, build_automaton
from ptnlp.features.categorical import Categorical
from ptnlp.files.cache import BoundedCache
from ptnlp.files.model_file import Part

CACHED_FORMS = 60_000
# The parts of speech whose lemmas and features it has, each with the one that it is listed under.
INFLECTED = {"VERB": "VERB", "AUX": "VERB", "NOUN": "NOUN", "ADJ": "ADJ"}


class Analysis(NamedTuple):
    """The lemma is an edit of the form, so that words which inflect alike share their analyses."""

    upos: str
    feats: str
    n_stripped: int
    added: str

    @classmethod
    def of(cls, form: str, lemma: str, upos: str, feats: str) -> Self:
        stem = len(commonprefix([form, lemma]))  # noqa: RUF071
        return cls(upos, feats, len(form) - stem, lemma[stem:])

    def lemma(self, form: str) -> str:
        return form[: len(form) - self.n_stripped] + self.added


class FormLexicon:
    """A form leads to an entry, which is the number of a set of analyses."""

    def __init__(self, part: Part) -> None:
        self.part = part
        self._automaton = Automaton(part.arrays)
        self._entries: BoundedCache[int] = BoundedCache(CACHED_FORMS)
        self.analyses = cache(self._read_analyses)

    @classmethod
    def build(cls, analyses: Mapping[str, Collection[Analysis]], card: dict[str, str]) -> Self:
        """The forms are in lower case."""
        entries: dict[frozenset[Analysis], int] = {frozenset(): ABSENT}
        arrays = build_automaton(
            (form, entries.setdefault(frozenset(analyses[form]), len(entries)))
            for form in sorted(analyses)
        )
        listed = [analysis for entry in entries for analysis in sorted(entry)]
        # A table of the distinct values of each field, and the analyses as rows of places in them.
        tables = [np.unique(column, return_inverse=True) for column in zip(*listed, strict=True)]
        rows = np.stack([places for _, places in tables], axis=1)
        arrays["analyses"] = rows.astype(np.min_scalar_type(rows.max()))
        arrays["entry_bounds"] = np.cumsum([0, *map(len, entries)], dtype=np.uint32)
        header = {"kind": "lexicon", "card": card, "tables": [x.tolist() for x, _ in tables]}
        return cls(Part(header, arrays))

    def entry(self, form: str) -> int:
        """Whatever the form's case. That of an unknown form has no analyses."""
        entry = self._entries.get(form)
        if entry is None and (entry := self._entries.recall(form)) is None:
            entry = self._entries.keep(form, self._automaton.find(form.lower()))
        return entry

    def entries(self, forms: Categorical[str]) -> Categorical[int]:
        known = zip(forms.names, map(self._entries.get, forms.names), strict=True)
        entries = Categorical.of([self.entry(form) if x is None else x for form, x in known])
        return entries._replace(ids=entries.ids[forms.ids])

    def inflections(self, entry: int, upos: str) -> list[Analysis]:
        """The entry's analyses as that part of speech, if it is one that inflects."""
        listed_under = INFLECTED.get(upos)
        return [analysis for analysis in self.analyses(entry) if analysis.upos == listed_under]

    def _read_analyses(self, entry: int) -> list[Analysis]:
        arrays, tables = self.part.arrays, self.part.header["tables"]
        start, end = arrays["entry_bounds"][entry : entry + 2].tolist()
        rows = arrays["analyses"][start:end].tolist()
        return [Analysis._make(map(list.__getitem__, tables, row)) for row in rows]

"""Lemmas: the network ranks edit rules, and the training corpus's lexicon narrows the choice."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property, lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ptnlp.pipeline.heads.base import NO_LABEL, Columns
from ptnlp.pipeline.heads.tags import TagHead
from ptnlp.text.lemma_rules import WHOLE, Rule
from ptnlp.text.units import Units

UNCHANGED = str(Rule("lower", "", ""))
# What a rule's score gains when it leads to a lemma of the training corpus.
KNOWN_LEMMA_BONUS = 4.0
# The part of speech of every word, in a model that does not predict one.
ANY = "_"
CACHED_WORDS = 50_000
LONGEST_WORD = 100

# The sole lemma that a word can have, or else each one with its rule and its bonus.
Options = str | list[tuple[int, float, str]]


class LemmaHead(TagHead):
    """Remembers, by part of speech, the rules of each lower-cased form."""

    kind = "lemmas"

    def __init__(self, field: str, labels: list[str], memory: dict[str, Any]) -> None:
        super().__init__(field, labels, memory)
        self._options = lru_cache(CACHED_WORDS)(self._find_options)

    def learn(self, sentences: Sequence[Columns]) -> None:
        seen: set[tuple[str, str, str]] = set()
        for columns in sentences:
            forms = map(str.lower, columns["FORM"])
            seen.update(zip(_parts_of_speech(columns), forms, columns[self.field], strict=True))
        self.labels = [UNCHANGED, *sorted({rule for _, _, rule in seen} - {UNCHANGED, NO_LABEL})]
        ids = {label: index for index, label in enumerate(self.labels)}
        for upos, form, rule in sorted(seen):
            if rule != NO_LABEL:
                self.memory.setdefault(upos, {}).setdefault(form, []).append(ids[rule])

    def parts(self, label: str) -> list[str]:
        casing, strip, add = Rule.parse(label)
        return [casing] if casing == WHOLE else [casing, f"{strip}>{add}", f">{add}"]

    def classes(self) -> list[str]:
        return []

    def to_labels(self, annotation: list[str], units: Units) -> list[str]:
        return [
            NO_LABEL if lemma == "_" != form else str(Rule.between(form, lemma))
            for form, lemma in zip(units.forms, units.from_words(annotation), strict=True)
        ]

    def choose(self, scores: NDArray[np.float32], columns: Columns) -> list[str]:
        """Gives the lemmas themselves, not their rules."""
        lemmas = []
        score = scores.item
        for word, (form, upos) in enumerate(
            zip(columns["FORM"], _parts_of_speech(columns), strict=True)
        ):
            options = self._options(form, upos) if len(form) <= LONGEST_WORD else form
            if not isinstance(options, str):
                options = max([(score(word, r) + bonus, lemma) for r, bonus, lemma in options])[1]
            lemmas.append(options)
        return lemmas

    def _find_options(self, form: str, upos: str) -> Options:
        lowered = form.lower()
        rules = self.memory.get(upos, {}).get(lowered) or self._applicable(lowered, upos)
        lemmas = [self._rules[rule].apply(form) for rule in rules]
        if len(set(lemmas)) == 1:
            return lemmas[0]
        known = self._known_lemmas.get(upos, ())
        bonuses = [KNOWN_LEMMA_BONUS * (lemma.lower() in known) for lemma in lemmas]
        return list(zip(rules, bonuses, lemmas, strict=True))

    def _applicable(self, lowered: str, upos: str) -> list[int]:
        by_ending = self._rules_by_ending.get(upos, {})
        endings = (lowered[start:] for start in range(1, len(lowered) + 1))
        return [rule for ending in endings for rule in by_ending.get(ending, ())] or [0]

    @cached_property
    def _rules(self) -> list[Rule]:
        return list(map(Rule.parse, self.labels))

    @cached_property
    def _rules_by_ending(self) -> dict[str, dict[str, list[int]]]:
        tables: dict[str, dict[str, list[int]]] = {}
        for upos, lexicon in self.memory.items():
            table = tables[upos] = defaultdict(list)
            for index in sorted({0}.union(*lexicon.values())):
                if self._rules[index].casing != WHOLE:
                    table[self._rules[index].strip].append(index)
        return tables

    @cached_property
    def _known_lemmas(self) -> dict[str, set[str]]:
        return {
            upos: {self._rules[rules[0]].apply(form).lower() for form, rules in lexicon.items()}
            for upos, lexicon in self.memory.items()
        }


def _parts_of_speech(columns: Columns) -> list[str]:
    return columns.get("UPOS") or [ANY] * len(columns["FORM"])

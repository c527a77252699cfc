"""Morphological features, chosen as a whole bundle that fits the word's part of speech."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, cached_property, partial
from typing import Self

import numpy as np
from numpy.typing import NDArray

from ptnlp.corpus.sentence import Sentence
from ptnlp.features.automaton import ABSENT
from ptnlp.features.categorical import Categorical, combine
from ptnlp.features.form_lexicon import INFLECTED
from ptnlp.features.vectors import Vectors
from ptnlp.files.model_file import Arrays
from ptnlp.tasks.base import Columns, Decided, Decision, Decoder, Scores, Task
from ptnlp.tasks.possible_features import Bundle, possible_bundles

# What a gender or number costs that the lexicon does not list for a noun or adjective. It is no
# ban, as it is for a verb, since the lexicon has only one gender for many nouns that take both.
UNLISTED = 4.0
# Their penalties fit a core's cache.
WORDS_IN_CACHE = 256


@dataclass(eq=False)
class Choice:
    """What a word may be given."""

    # For each label.
    penalties: Scores
    # See `possible_bundles`.
    written: dict[str, str]


class MorphologyTask(Task[list[str]]):
    """Remembers the bundles that each part of speech has had. A lexicon narrows them by form."""

    name, options, columns = "feats", ("ud",), ("FEATS",)
    has_few_classes = False

    def learn(self, gold: list[Columns], taught: list[Columns], parent: Self | None) -> None:
        self.inherit(parent)
        self.add_labels(sentences := gold + taught)
        ids = {label: index for index, label in enumerate(self.labels)}
        with_upos = (x for x in sentences if "UPOS" in x)
        seen = {pair for x in with_upos for pair in zip(x["UPOS"], x[self.field], strict=True)}
        for upos, bundle in sorted(seen):
            if ids[bundle] not in self.memory.setdefault(upos, []):
                self.memory[upos].append(ids[bundle])

    def parts(self, label: str) -> list[str]:
        return label.split("|")

    def classes(self) -> list[str]:
        return sorted(
            {part.partition("=")[0] for x in self.labels for part in x.split("|")} - {"_"}
        )

    def read(self, sentence: Sentence, field: str) -> list[str]:
        bundles = super().read(sentence, field)
        return ["|".join(sorted(bundle.split("|"), key=_name_order)) for bundle in bundles]

    def decoder(self, weights: Arrays, vectors: Vectors | None) -> Decoder:
        decode, lexicon = super().decoder(weights, vectors), self.form_lexicon
        of_entry = cache(partial(self._choice_for_entry, cache(self._choice)))

        def decode_possible(
            scores: Scores, lengths: NDArray[np.int64], columns: Decided
        ) -> Decision:
            if "UPOS" not in columns:
                return decode(scores, lengths, columns)
            unlisted = Categorical([ABSENT], np.zeros(len(scores), np.intp))
            entries = lexicon.entries(columns["FORM"]) if lexicon else unlisted
            pairs, ids = combine(columns["UPOS"], entries)
            choices = Categorical.of(list(map(of_entry, *pairs)))
            choices = choices._replace(ids=choices.ids[ids])
            penalties = np.array([choice.penalties for choice in choices.names])
            for start in range(0, len(scores), WORDS_IN_CACHE):
                some = slice(start, start + WORDS_IN_CACHE)
                scores[some] += penalties[choices.ids[some]]
            decision = decode(scores, lengths, columns)
            pairs, ids = combine(choices, decision.labels)
            written = [choice.written.get(x, x) for choice, x in zip(*pairs, strict=True)]
            return decision._replace(labels=Categorical(written, ids))

        return decode_possible

    def _choice_for_entry(
        self, choice: Callable[[str, tuple[str, ...]], Choice], upos: str, entry: int
    ) -> Choice:
        analyses = self.form_lexicon.inflections(entry, upos) if self.form_lexicon else []
        return choice(upos, tuple(dict.fromkeys(analysis.feats for analysis in analyses)))

    def _choice(self, upos: str, analyses: tuple[str, ...]) -> Choice:
        penalties = np.full(len(self.labels), -np.inf, np.float32)
        ids = self.memory.get(upos, range(len(self.labels)))
        penalties[ids] = 0
        known = [self._bundles[index] for index in ids] if analyses else []
        if written := possible_bundles(known, map(Bundle.parse, analyses)):
            cost = np.inf if INFLECTED[upos] == "VERB" else UNLISTED
            penalties[[index for index in ids if self.labels[index] not in written]] = -cost
        return Choice(penalties, written)

    @cached_property
    def _bundles(self) -> list[Bundle]:
        return list(map(Bundle.parse, self.labels))


def _name_order(feature: str) -> str:
    # UD sorts without regard to case, so `Number` comes before `NumType`.
    return feature.lower()

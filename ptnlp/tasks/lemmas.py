"""Lemmas: the network ranks edit rules; the training corpus and a lexicon narrow the choice."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import cached_property
from itertools import chain, groupby
from operator import itemgetter
from typing import Any, Self

import numpy as np

from ptnlp.corpus.labels import ClassNames
from ptnlp.features.categorical import Categorical, combine, spread
from ptnlp.features.form_lexicon import INFLECTED
from ptnlp.features.vectors import Vectors
from ptnlp.files.cache import BoundedCache
from ptnlp.files.errors import UserError
from ptnlp.files.model_file import Arrays
from ptnlp.network.config import HeadConfig
from ptnlp.tasks.base import NO_LABEL, Columns, Decided, Decision, Decoder, Scores, Task
from ptnlp.tasks.lemma_rules import WHOLE, Rule
from ptnlp.tasks.possible_lemmas import ByFeatures, LemmaCandidates, PossibleLemmas
from ptnlp.tokenizer.units import Units

UNCHANGED = str(Rule("lower", "", ""))
# What a rule's score gains for leading to a real word: a lemma of the corpus, or a common word.
KNOWN_LEMMA_BONUS = 3.0
COMMON_WORD_BONUS = 12.0
# A rule that scores this far under the best is not considered.
REACH = 9.0
# The part of speech of every word, in a model that does not predict one.
ANY = "_"
# For each part of speech.
CACHED_WORDS = 20_000
# Longer words are their own lemmas.
LONGEST_WORD = 100
WITHOUT_ACCENTS = str.maketrans("áéíóúâêô", "aeiouaeo")
# Numbers, codes, addresses and hashtags are their own lemmas.
INFLECTABLE = re.compile(r"[^\W\d_]{1,50}(?:[-'’][^\W\d_]{1,50}){0,5}")


# What the form and the part of speech settle: the lemma; the lemma for each of its rules in the
# corpus; a lexicon's lemmas; or the rules that apply to an unknown word.
Found = str | dict[int, str] | ByFeatures | list[int]
# A word, the score of a rule, and a lemma that it gives.
Contender = tuple[int, float, str]


class LemmaTask(Task[list[str]]):
    """Remembers, by part of speech, the rules of each lower-cased form."""

    name, options, columns = "lemmas", ("ud",), ("LEMMA",)
    labels_follow_spelling, has_few_classes = True, False

    def __init__(self, field: str, labels: list[str], memory: dict[str, Any]) -> None:
        super().__init__(field, labels, memory)
        # Both by part of speech, then by word.
        self._options: dict[str, BoundedCache[Found]] = defaultdict(_new_cache)
        self._bonuses: dict[str, BoundedCache[float]] = defaultdict(_new_cache)

    def learn(self, gold: list[Columns], taught: list[Columns], parent: Self | None) -> None:
        """The memory overrules the network, so a teacher's guesses stay out of it."""
        self.inherit(parent)
        seen: set[tuple[str, str, str]] = set()
        for columns in gold:
            forms = map(str.lower, columns["FORM"])
            seen.update(zip(_parts_of_speech(columns), forms, columns[self.field], strict=True))
        self.labels = self.labels or [UNCHANGED]
        self.add_labels(gold)
        ids = {label: index for index, label in enumerate(self.labels)}
        for upos, form, rule in sorted(seen):
            if rule != NO_LABEL:
                rules = self.memory.setdefault(upos, {}).setdefault(form, [])
                rules += {ids[rule]} - set(rules)

    def parts(self, label: str) -> list[str]:
        casing, strip, add = Rule.parse(label)
        return [casing] if casing == WHOLE else [casing, f"{strip}>{add}", f">{add}"]

    def classes(self) -> list[str]:
        return []

    def standardised(
        self, gold: list[str], classes: ClassNames, renames: Mapping[str, str]
    ) -> list[str]:
        return [renames.get(lemma, lemma) for lemma in gold]

    def to_labels(self, annotation: list[str], units: Units) -> list[str]:
        return [
            NO_LABEL if lemma == "_" != form else str(Rule.between(form, lemma))
            for form, lemma in zip(units.forms, units.from_words(annotation), strict=True)
        ]

    def check_head(self, config: HeadConfig) -> None:
        if config.decoder != "softmax":
            reason = "each word has its own choice of rules"
            raise UserError(f"heads.{self.name}.decoder must be softmax: {reason}")

    def decoder(self, weights: Arrays, vectors: Vectors | None) -> Decoder:
        def weigh(lemma: str, upos: str, is_seen: bool) -> float:
            most = KNOWN_LEMMA_BONUS + COMMON_WORD_BONUS
            return most if is_seen else self._weigh([(lemma, upos)], vectors)[0]

        lexicon = self.form_lexicon
        possible = PossibleLemmas(lexicon, self._rules, weigh) if lexicon else None
        return lambda scores, lengths, columns: Decision(
            self._choose(scores, columns, vectors, possible), scores, lengths
        )

    def _choose(
        self,
        scores: Scores,
        columns: Decided,
        vectors: Vectors | None,
        possible: PossibleLemmas | None,
    ) -> Categorical[str]:
        """Gives the lemmas themselves, not their rules."""
        unknown = Categorical([ANY], np.zeros(len(scores), np.intp))
        given = columns["FORM"], columns.get("UPOS", unknown), columns.get("FEATS", unknown)
        (forms, tags, bundles), ids = combine(*given)
        choices: list[Any] = list(map(dict.get, map(self._options.__getitem__, tags), forms))
        is_open = np.zeros(len(choices), np.bool_)
        for case in [i for i, choice in enumerate(choices) if type(choice) is not str]:
            choice = choices[case] or self._remember(forms[case], tags[case], possible)
            choices[case] = choice[bundles[case]] if isinstance(choice, ByFeatures) else choice
            is_open[case] = type(choices[case]) is not str
        lemmas, words = spread(choices, ids), np.flatnonzero(is_open[ids])
        cases = dict(zip(words.tolist(), ids[words].tolist(), strict=True))
        undecided: dict[int, list[int]] = {}
        for word, case in cases.items():
            if isinstance(choice := choices[case], LemmaCandidates):
                lemmas[word] = choice.best(scores[word])
            elif isinstance(choice, list):
                undecided[word] = choice
            else:
                lemmas[word] = choice[max(choice, key=scores[word].item)]
        contenders: list[Contender] = []
        for word, within_reach in groupby(_within_reach(scores, undecided), itemgetter(0)):
            found = [
                (word, score, lemma)
                for _, score, rule in within_reach
                for lemma in _spellings(self._rules[rule], forms[cases[word]])
            ]
            lemmas[word] = found[0][2]
            if len(found) > 1:
                contenders += found
        bonuses = self._weigh(
            [(lemma, tags[cases[word]]) for word, _, lemma in contenders], vectors
        )
        best: dict[int, float] = {}
        for (word, score, lemma), bonus in zip(contenders, bonuses, strict=True):
            if word not in best or score + bonus > best[word]:
                best[word], lemmas[word] = score + bonus, lemma
        return Categorical(lemmas.tolist(), np.arange(len(lemmas)))

    def _weigh(self, lemmas: list[tuple[str, str]], vectors: Vectors | None) -> list[float]:
        """What each lemma, with its part of speech, gains for being a real word."""
        bonuses = {pair: self._bonuses[pair[1]].get(pair[0], -1.0) for pair in lemmas}
        new = [pair for pair, bonus in bonuses.items() if bonus < 0]
        words = [lemma for lemma, _ in new]
        commonness = vectors.commonness(words).tolist() if vectors else [0.0] * len(words)
        for (lemma, upos), common in zip(new, commonness, strict=True):
            is_known = lemma.lower() in self._known_lemmas.get(upos, ())
            bonus = KNOWN_LEMMA_BONUS * is_known + COMMON_WORD_BONUS * common
            bonuses[lemma, upos] = self._bonuses[upos].keep(lemma, bonus)
        return list(map(bonuses.__getitem__, lemmas))

    def _remember(self, form: str, upos: str, possible: PossibleLemmas | None) -> Found:
        if len(form) > LONGEST_WORD:
            return form
        cache = self._options[upos]
        found = cache.get(form) or cache.recall(form)
        return found or cache.keep(form, self._find_options(form, upos, possible))

    def _find_options(self, form: str, upos: str, possible: PossibleLemmas | None) -> Found:
        lowered = form.lower()
        rules = self.memory.get(upos, {}).get(lowered, ())
        if possible and upos in INFLECTED:
            rules = possible.of(form, upos, rules)
            if not isinstance(rules, list):
                return rules
        if rules:
            lemmas = {rule: self._rules[rule].apply(form) for rule in rules}
            return lemmas[rules[0]] if len(set(lemmas.values())) == 1 else lemmas
        return self._applicable(lowered, upos) if INFLECTABLE.fullmatch(form) else form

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


def _new_cache() -> BoundedCache[Any]:
    return BoundedCache(CACHED_WORDS)


def _within_reach(
    scores: Scores, undecided: dict[int, list[int]]
) -> Iterable[tuple[int, float, int]]:
    """The word, score and number of each rule that is the best for its word, or near enough."""
    if not undecided:
        return []
    lists = undecided.values()
    counts = np.array(list(map(len, lists)))
    words = np.repeat(list(undecided), counts)
    rules = np.fromiter(chain.from_iterable(lists), np.intp, len(words))
    own = scores[words, rules].astype(np.float64)
    floors = np.maximum.reduceat(own, counts.cumsum() - counts) - REACH
    kept = np.flatnonzero(~(own < np.repeat(floors, counts)))
    return zip(words[kept].tolist(), own[kept].tolist(), rules[kept].tolist(), strict=True)


def _spellings(rule: Rule, form: str) -> list[str]:
    """An accent often belongs to the ending that goes: `saímos` is `sair`, `juízes` is `juiz`."""
    lemma = rule.apply(form)
    return (
        [lemma, lemma.translate(WITHOUT_ACCENTS)] if rule.strip and not lemma.isascii() else [lemma]
    )


def _parts_of_speech(columns: Columns) -> list[str]:
    return columns.get("UPOS") or [ANY] * len(columns["FORM"])

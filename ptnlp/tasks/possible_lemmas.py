"""The lemmas that a lexicon allows a word, reconciled with those that the treebank gave it."""

from collections import defaultdict
from collections.abc import Callable, Collection
from functools import cache, cached_property
from typing import NamedTuple

from ptnlp.features.form_lexicon import INFLECTED, FormLexicon
from ptnlp.tasks.base import Scores
from ptnlp.tasks.lemma_rules import WHOLE, Rule
from ptnlp.tasks.possible_features import Bundle

# A rule that the network never learned scores this far under its best.
UNLEARNED = 9.0


class LemmaCandidate(NamedTuple):
    lemma: str
    # The edit rules whose scores count for it, and what is added to the best of those.
    rules: list[int]
    bonus: float


class LemmaCandidates(list[LemmaCandidate]):
    def best(self, scores: Scores) -> str:
        floor = scores.item(scores.argmax()) - UNLEARNED
        return max(self, key=lambda x: max([floor, *map(scores.item, x.rules)]) + x.bonus).lemma


class ByFeatures(dict[str, str | LemmaCandidates]):
    """The lemma of a word that has several, by its FEATS: `vendo` is `ver` or `vender`."""

    def __init__(self, find: Callable[[str], str | LemmaCandidates]) -> None:
        self._find = find

    def __missing__(self, feats: str) -> str | LemmaCandidates:
        return self.setdefault(feats, self._find(feats))


class PossibleLemmas:
    def __init__(
        self, lexicon: FormLexicon, rules: list[Rule], weigh: Callable[[str, str, bool], float]
    ) -> None:
        """`weigh` gives the bonus of a lemma, its part of speech, and whether the word had it."""
        self._lexicon, self._rules, self._weigh = lexicon, rules, weigh
        self._edits = cache(self._find_edits)

    def of(self, form: str, upos: str, seen: Collection[int]) -> str | ByFeatures | list[int]:
        """`seen` are the word's rules in the treebank. A list is those of them that still hold."""
        if not (edits := self._edits(self._lexicon.entry(form), upos)):
            return list(seen)
        lowered = form.lower()
        listed = {lowered[: len(lowered) - n] + added: feats for (n, added), feats in edits.items()}
        if seen and INFLECTED[upos] != "VERB":
            lemmas = {rule: self._rules[rule].apply(lowered).lower() for rule in seen}
            # Another headword, as `grande` for `maior`, is a convention. Anything else is a slip.
            if kept := [r for r, x in lemmas.items() if x in listed or self._is_headword(x, upos)]:
                return kept
        if len(listed) == 1:
            return listed.popitem()[0]
        return ByFeatures(lambda feats: self._fitting(lowered, upos, seen, listed, feats))

    def _fitting(
        self, form: str, upos: str, seen: Collection[int], listed: dict[str, list[str]], feats: str
    ) -> str | LemmaCandidates:
        chosen = Bundle.parse(feats).inflection
        lemmas = [
            lemma
            for lemma, bundles in listed.items()
            if any(chosen <= Bundle.parse(bundle).inflection for bundle in bundles)
        ] or list(listed)
        if len(lemmas) == 1:
            return lemmas[0]
        had = {self._rules[rule].apply(form) for rule in seen}
        return LemmaCandidates(
            LemmaCandidate(x, self._rules_to(form, x), self._weigh(x, upos, x in had))
            for x in lemmas
        )

    def _find_edits(self, entry: int, upos: str) -> dict[tuple[int, str], list[str]]:
        """For each edit that leads to a lemma, the features that go with it."""
        edits = defaultdict(list)
        for analysis in self._lexicon.inflections(entry, upos):
            edits[analysis.n_stripped, analysis.added].append(analysis.feats)
        return edits

    def _is_headword(self, word: str, upos: str) -> bool:
        return (0, "") in self._edits(self._lexicon.entry(word), upos)

    def _rules_to(self, form: str, lemma: str) -> list[int]:
        """Its own rule, or else those from other forms: `foi` to `ir` speaks for `fomos` too."""
        rule = Rule.between(form, lemma)
        similar = self._similar_rules.get(_without_whole_form(rule), [])
        return [index for index in similar if self._rules[index] == rule] or similar

    @cached_property
    def _similar_rules(self) -> dict[Rule, list[int]]:
        table = defaultdict(list)
        for index, rule in enumerate(self._rules):
            table[_without_whole_form(rule)].append(index)
        return table


def _without_whole_form(rule: Rule) -> Rule:
    return rule._replace(strip="") if rule.casing == WHOLE else rule

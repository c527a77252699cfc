"""Steering the network away from a part of speech that a form cannot have."""

from collections.abc import Container, Mapping, Sequence
from functools import cache
from itertools import filterfalse

import numpy as np

from ptnlp.features.categorical import Categorical, combine
from ptnlp.features.form_lexicon import INFLECTED, FormLexicon
from ptnlp.tasks.base import Scores
from ptnlp.tokenizer.token_patterns import is_address

ADDRESS_TAGS = ("NOUN", "PROPN", "SYM", "X")
# Costs and not bans, since text has misspellings, and uses that no lexicon lists. The second is for
# a noun as an adjective, an adjective as a noun, and a participle as either.
UNLISTED, CONVERTED = 8.0, 2.0


class PossibleTags:
    def __init__(
        self, lexicon: FormLexicon, tags: Sequence[str], seen: Mapping[str, Container[str]]
    ) -> None:
        """`seen` has, for each tag, the forms in lower case that had it in the treebank."""
        self._lexicon, self._tags, self._seen = lexicon, tags, seen
        self._cost = cache(self._find_cost)
        self._not_for_addresses = np.array([tag not in ADDRESS_TAGS for tag in tags])

    def restrict(self, scores: Scores, forms: Categorical[str]) -> None:
        entries = self._lexicon.entries(forms)
        (pairs, best), ids = combine(entries, Categorical(range(len(self._tags)), scores.argmax(1)))
        # Costs change nothing where the best tag has none, as for nearly every word.
        for word in np.flatnonzero(np.array(list(map(self._cost, pairs, best)))[ids]).tolist():
            form, pair = forms.names[forms.ids[word]], ids[word]
            if not self._is_free(form, self._tags[best[pair]]):
                scores[word] -= [
                    0 if self._is_free(form, tag) else self._cost(pairs[pair], label)
                    for label, tag in enumerate(self._tags)
                ]
        addresses = set(filter(is_address, filterfalse(str.isalpha, forms.names)))
        if addresses and not self._not_for_addresses.all():
            rows = forms.where(addresses.__contains__)
            scores[rows] = np.where(self._not_for_addresses, -np.inf, scores[rows])

    def _is_free(self, form: str, tag: str) -> bool:
        """Any word with a capital may be a name, and the treebank's own uses are conventions."""
        return (tag == "PROPN" and not form.islower()) or form.lower() in self._seen.get(tag, ())

    def _find_cost(self, entry: int, label: int) -> float:
        tag, analyses = self._tags[label], self._lexicon.analyses(entry)
        listed = {analysis.upos for analysis in analyses}
        if not listed or INFLECTED.get(tag, tag) in listed:
            return 0
        # Treebanks share the function words out among their classes in different ways.
        if tag not in (*INFLECTED, "PROPN") and listed - set(INFLECTED):
            return 0
        is_nominal = any("Gender=" in analysis.feats for analysis in analyses)
        return CONVERTED if is_nominal and tag in ("NOUN", "ADJ") else UNLISTED

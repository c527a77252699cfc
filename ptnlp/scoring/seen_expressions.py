"""Whether an expression occurs in the training data, by PARSEME's definitions."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from ptnlp.corpus.label_map import LabelMap
from ptnlp.corpus.sentence import Sentence
from ptnlp.corpus.vmwe_codes import read_expressions
from ptnlp.scoring.base_scorer import SEEN, UNSEEN
from ptnlp.scoring.stretch import all_values

IDENTICAL, VARIANT = "identical", "variant"


class Wording(NamedTuple):
    """The words of an expression."""

    lemmas: tuple[str, ...]
    # The forms from its first word to its last, gaps included.
    forms_spanned: tuple[str, ...]


class SeenExpressions:
    """Matches by lemmas, or by lower-case forms if the training data or gold has no lemmas."""

    def __init__(
        self, train: Iterable[Sentence], gold_has_lemmas: bool, label_map: LabelMap | None
    ) -> None:
        by_lemma: set[Wording] = set()
        by_form: set[Wording] = set()
        self.uses_lemmas = gold_has_lemmas
        for sentence in train:
            spans = read_expressions(sentence)
            if not (spans := label_map.spans(spans) if label_map else spans):
                continue
            self.uses_lemmas = self.uses_lemmas and sentence.has("LEMMA")
            columns = _columns([sentence], False)
            by_form.update(_wording(columns, span.positions) for span in spans)
            if self.uses_lemmas:
                columns = _columns([sentence], True)
                by_lemma.update(_wording(columns, span.positions) for span in spans)
        known = by_lemma if self.uses_lemmas else by_form
        self._lemmas = {wording.lemmas for wording in known}
        self._forms_spanned = {wording.forms_spanned for wording in known}

    def classify(
        self, sentences: list[Sentence], expressions: Iterable[Sequence[int]]
    ) -> list[tuple[str, ...]]:
        """Return the rows of the table in which each expression counts."""
        columns = _columns(sentences, self.uses_lemmas)
        return [
            (SEEN, IDENTICAL if forms_spanned in self._forms_spanned else VARIANT)
            if lemmas in self._lemmas
            else (UNSEEN,)
            for lemmas, forms_spanned in (_wording(columns, positions) for positions in expressions)
        ]


def _columns(sentences: list[Sentence], uses_lemmas: bool) -> tuple[list[str], list[str]]:
    forms = all_values(sentences, Sentence.forms)
    if uses_lemmas:
        return all_values(sentences, lambda sentence: sentence.values("LEMMA")), forms
    forms = [form.lower() for form in forms]
    return forms, forms


def _wording(columns: tuple[list[str], list[str]], positions: Sequence[int]) -> Wording:
    lemmas, forms = columns
    forms_spanned = forms[positions[0] : positions[-1] + 1] if positions else []
    return Wording(tuple(sorted(lemmas[position] for position in positions)), tuple(forms_spanned))

"""Whether an expression occurs in the training data, by PARSEME's definitions."""

from collections.abc import Iterable, Iterator, Sequence

from ptnlp.corpus.label_map import LabelMap
from ptnlp.corpus.sentence import Sentence
from ptnlp.corpus.vmwe_codes import read_expressions
from ptnlp.scoring.base_scorer import SEEN, UNSEEN
from ptnlp.scoring.stretch import all_values

IDENTICAL, VARIANT = "identical", "variant"


# An expression's sorted lemmas, and its forms from first word to last, gaps included.
Wording = tuple[tuple[str, ...], tuple[str, ...]]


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
            expressions = [span.positions for span in spans]
            by_form.update(_wordings([sentence], expressions, uses_lemmas=False))
            if self.uses_lemmas:
                by_lemma.update(_wordings([sentence], expressions, uses_lemmas=True))
        known = by_lemma if self.uses_lemmas else by_form
        self._lemmas = {lemmas for lemmas, _ in known}
        self._forms = {forms for _, forms in known}

    def classify(
        self, sentences: list[Sentence], expressions: Iterable[Sequence[int]]
    ) -> list[tuple[str, ...]]:
        """Return the rows of the table in which each expression counts."""
        return [
            (SEEN, IDENTICAL if forms in self._forms else VARIANT)
            if lemmas in self._lemmas
            else (UNSEEN,)
            for lemmas, forms in _wordings(sentences, expressions, self.uses_lemmas)
        ]


def _wordings(
    sentences: list[Sentence], expressions: Iterable[Sequence[int]], uses_lemmas: bool
) -> Iterator[Wording]:
    forms = all_values(sentences, Sentence.forms)
    if uses_lemmas:
        lemmas = all_values(sentences, lambda sentence: sentence.values("LEMMA"))
    else:
        lemmas = forms = [form.lower() for form in forms]
    for positions in expressions:
        spanned = forms[positions[0] : positions[-1] + 1] if positions else []
        yield tuple(sorted(lemmas[position] for position in positions)), tuple(spanned)

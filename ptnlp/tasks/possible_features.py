"""Which of a treebank's bundles of features fit the analyses that a lexicon gives a form."""

from collections.abc import Collection, Iterable
from typing import NamedTuple

# What a lexicon settles. Others, such as Voice, are left to the network.
INFLECTIONAL = ("Gender=", "Mood=", "Number=", "Person=", "Tense=", "VerbForm=")
IMPERSONAL = {"Number=Sing", "Person=3"}


class Bundle(NamedTuple):
    label: str
    inflection: frozenset[str]
    has_other_features: bool

    @classmethod
    def parse(cls, label: str) -> "Bundle":
        features = set(label.split("|")) - {"_"}
        inflection = frozenset(x for x in features if x.startswith(INFLECTIONAL))
        return cls(label, inflection, inflection != features)


def possible_bundles(known: Collection[Bundle], analyses: Iterable[Bundle]) -> dict[str, str]:
    """For each known label that the network may choose, the label that is then written.

    The two differ where the treebank never had an analysis, as newspapers lack most second
    persons: the known bundles that are most like it stand in for it.
    """
    inflections = {analysis.inflection: analysis.label for analysis in analyses}
    fitting = [bundle for bundle in known if _fits(bundle, inflections)]
    written = {bundle.label: bundle.label for bundle in fitting}
    plain = [bundle for bundle in known if not bundle.has_other_features]
    for inflection, label in inflections.items():
        if not any(bundle.inflection == inflection for bundle in fitting):
            likeness = {x.label: len(x.inflection & inflection) for x in plain}
            most = max(likeness.values(), default=0)
            written = {other: label for other, n in likeness.items() if n == most} | written
    return written


def _fits(bundle: Bundle, inflections: Collection[frozenset[str]]) -> bool:
    """A bundle may leave out only what the form leaves open, as the tense of `disseram`."""
    if not bundle.inflection:
        # A verb in a fixed expression, as `ou seja`, has only a mark such as ExtPos.
        return bundle.has_other_features and any(x >= IMPERSONAL for x in inflections)
    matching = [x for x in inflections if bundle.inflection <= x]
    return bool(matching) and frozenset.intersection(*matching) == bundle.inflection

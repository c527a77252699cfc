"""What scorers count into, and what they have in common."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple, Protocol

from ptnlp.scoring.counts import ClassCounts, Counts, Figures
from ptnlp.scoring.inputs import Input
from ptnlp.scoring.places import Placed
from ptnlp.scoring.stretch import Stretch

OVERALL, SEEN, UNSEEN = "overall", "seen", "unseen"
NO_SPAN = "(none)"


class Tally:
    """Only sums, so that the tallies of stretches add up to that of their file."""

    def __init__(self, with_confusions: bool = False) -> None:
        self.counts: defaultdict[str, ClassCounts] = defaultdict(ClassCounts)
        # By field, then by gold's label and the system's. Lemmas make this grow with the input.
        self.confusions: defaultdict[str, Counter[tuple[str, str]]] = defaultdict(Counter)
        self.with_confusions = with_confusions

    def add_labels(self, field: str, gold: Iterable[str], system: Iterable[str]) -> None:
        if self.with_confusions:
            self.confusions[field].update(p for p in zip(gold, system, strict=True) if p[0] != p[1])

    def add_span_labels(self, field: str, gold: Sequence[Placed], system: Sequence[Placed]) -> None:
        if self.with_confusions:
            same = {span[:2] for span in gold} & {span[:2] for span in system}
            ours = {span.place: span.label for span in gold if span[:2] not in same}
            theirs = {span.place: span.label for span in system if span[:2] not in same}
            pairs = ((ours.get(p, NO_SPAN), theirs.get(p, NO_SPAN)) for p in ours | theirs)
            self.confusions[field].update(pairs)


class Table(NamedTuple):
    """`name` is its key in JSON, and `heading` stands over its first column."""

    name: str
    heading: str
    totals: dict[str, Figures]
    classes: dict[str, Figures] | None = None


class Scorer(Protocol):
    def learn(self, train: Input) -> None:
        """Remember what the training data holds, so as to score seen and unseen apart."""

    def count(self, stretch: Stretch, tally: Tally) -> None: ...

    def headline(self, tally: Tally) -> dict[str, Counts]:
        """The counts so far whose F1 two systems are compared by."""

    def tables(self, tally: Tally) -> list[Table]:
        """To be called after the last stretch. Refuses a file that held nothing to score."""


def figures_of(rows: Mapping[str, Counts]) -> dict[str, Figures]:
    return {name: counts.figures() for name, counts in rows.items()}

"""Entities by their words, and the surface-form F1 of WNUT 2017, where each counts once."""

from collections import Counter
from collections.abc import Iterable

from ptnlp.corpus.normalisation import composed
from ptnlp.scoring.counts import ClassCounts
from ptnlp.scoring.places import Placed
from ptnlp.scoring.tally import OVERALL, Table, figures_of

# How often each class was given to each run of gold's words.
Mentions = Counter[tuple[str, tuple[str, ...]]]


def add_mentions(mentions: Mentions, spans: Iterable[Placed], forms: list[str]) -> None:
    for label, _, positions in spans:
        mentions[label, tuple(composed(forms[position]) for position in positions)] += 1


def surface_table(gold: Mentions, system: Mentions, correct: Mentions) -> Table:
    """A form is correct if the system got it right in at least one of its places."""
    counts = ClassCounts()
    counts.gold.update(label for label, _ in gold)
    counts.system.update(label for label, _ in system)
    counts.correct.update(label for label, _ in correct)
    totals = {OVERALL: counts.overall().figures()}
    return Table("surface", "surface forms", totals, figures_of(counts.by_class()))

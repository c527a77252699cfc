"""Counts that add up over sentences, and the precision, recall and F1 that they give."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from ptnlp.text.spans import Span


class Counts(NamedTuple):
    """Scores are percentages, and 0 where there is nothing to divide by."""

    correct: int = 0
    gold: int = 0
    system: int = 0

    @property
    def precision(self) -> float:
        return 100 * self.correct / self.system if self.system else 0.0

    @property
    def recall(self) -> float:
        return 100 * self.correct / self.gold if self.gold else 0.0

    @property
    def f1(self) -> float:
        return 200 * self.correct / (self.gold + self.system) if self.correct else 0.0


class ClassCounts:
    """Exact matches, by class."""

    def __init__(self) -> None:
        self.correct: Counter[str] = Counter()
        self.gold: Counter[str] = Counter()
        self.system: Counter[str] = Counter()

    def add_spans(self, gold: Iterable[Span], system: Iterable[Span]) -> None:
        gold, system = set(gold), set(system)
        self.gold.update(span.label for span in gold)
        self.system.update(span.label for span in system)
        self.correct.update(span.label for span in gold & system)

    def add_tags(self, gold: Sequence[str], system: Sequence[str]) -> None:
        self.gold.update(gold)
        self.system.update(system)
        self.correct.update(a for a, b in zip(gold, system, strict=True) if a == b)

    def overall(self) -> Counts:
        return Counts(self.correct.total(), self.gold.total(), self.system.total())

    def by_class(self) -> dict[str, Counts]:
        labels = sorted(self.gold.keys() | self.system.keys())
        return {x: Counts(self.correct[x], self.gold[x], self.system[x]) for x in labels}


def format_table(rows: Iterable[tuple[str, Counts]], heading: str = "class") -> str:
    rows = list(rows)
    width = max([len(heading), *(len(name) for name, _ in rows)])
    lines = [f"{heading:{width}}  precision  recall      F1     gold   system  correct"]
    lines += [
        f"{name:{width}}  {c.precision:9.2f}  {c.recall:6.2f}  {c.f1:6.2f}"
        f"  {c.gold:7}  {c.system:7}  {c.correct:7}"
        for name, c in rows
    ]
    return "\n".join(lines)

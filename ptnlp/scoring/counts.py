"""Counts that add up over sentences, and the precision, recall and F1 that they give."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from ptnlp.corpus.spans import Span
from ptnlp.files.escaping import on_one_line

# Percentages are floats and counts are integers.
Figures = dict[str, float]
HEADINGS = {"f1": "F1", "gold_share": "gold%", "system_share": "system%"}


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

    def figures(self) -> Figures:
        scores = {"precision": self.precision, "recall": self.recall, "f1": self.f1}
        return {**scores, "gold": self.gold, "system": self.system, "correct": self.correct}

    def as_accuracy(self) -> Figures:
        """Where each gold word has one answer, recall says it all."""
        return {"accuracy": self.recall, "gold": self.gold, "correct": self.correct}


class ClassCounts:
    """Exact matches, by class."""

    def __init__(self) -> None:
        self.correct: Counter[str] = Counter()
        self.gold: Counter[str] = Counter()
        self.system: Counter[str] = Counter()
        # Where the overall score is not the sum of the classes'.
        self._unlabelled: ClassCounts | None = None

    def add(self, label: str, correct: int, gold: int, system: int) -> None:
        self.correct[label] += correct
        self.gold[label] += gold
        self.system[label] += system

    def add_labels(
        self, gold: Iterable[str], system: Iterable[str], correct: Iterable[str]
    ) -> None:
        self.gold.update(gold)
        self.system.update(system)
        self.correct.update(correct)

    def add_spans(self, gold: Iterable[Span], system: Iterable[Span]) -> None:
        gold, system = set(gold), set(system)
        self.add_labels(*([x.label for x in spans] for spans in (gold, system, gold & system)))

    def add_expressions(self, gold: Sequence[Span], system: Sequence[Span]) -> None:
        """In PARSEME's overall score, an expression is right whatever its category."""
        self.add_spans(gold, system)
        self._unlabelled = self._unlabelled or ClassCounts()
        self._unlabelled.add_spans(
            *([Span("", x.positions) for x in side] for side in (gold, system))
        )

    def add_tags(self, gold: Sequence[str], system: Sequence[str]) -> None:
        self.add_labels(gold, system, (a for a, b in zip(gold, system, strict=True) if a == b))

    def of(self, label: str) -> Counts:
        return Counts(self.correct[label], self.gold[label], self.system[label])

    def overall(self) -> Counts:
        counts = self._unlabelled or self
        return Counts(counts.correct.total(), counts.gold.total(), counts.system.total())

    def by_class(self) -> dict[str, Counts]:
        return {label: self.of(label) for label in sorted(self.gold.keys() | self.system.keys())}


def format_table(rows: Iterable[tuple[str, Counts]], heading: str = "class") -> str:
    return format_figures([(name, counts.figures()) for name, counts in rows], heading)


def format_figures(rows: Sequence[tuple[str, Figures]], heading: str) -> str:
    """The columns are the figures of the first row."""
    keys = rows[0][1] if rows else Counts().figures()
    cells = [[heading, *(HEADINGS.get(key, key) for key in keys)]]
    for name, figures in rows:
        values = [figures[key] for key in keys]
        shown = (f"{value:.2f}" if isinstance(value, float) else str(value) for value in values)
        cells.append([on_one_line(name), *shown])
    first, *widths = (max(len("100.00"), *map(len, column)) for column in zip(*cells, strict=True))
    return "\n".join(
        "  ".join([name.ljust(first), *map(str.rjust, values, widths)]) for name, *values in cells
    )

"""The difference between two systems, with an interval from the paired bootstrap."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from operator import sub
from typing import NamedTuple

from ptnlp.scoring.base_scorer import Scorer
from ptnlp.scoring.counts import Counts, Figures, format_figures

N_RESAMPLES = 2000
RESAMPLES_AT_ONCE = 100
CONFIDENCE = 95
# With fewer stretches, the bootstrap's interval is misleadingly narrow.
FEWEST_STRETCHES = 20

# How many stretches gave each outcome: (correct, gold, system) of one system, then of the other.
Outcomes = Counter[tuple[int, ...]]


class Comparison(NamedTuple):
    """A metric's `difference` is `system` minus `other`; `low` and `high` bound its interval."""

    metrics: dict[str, Figures]
    n_stretches: int
    seed: int

    def as_text(self) -> str:
        table = format_figures(list(self.metrics.items()), "comparison")
        verdicts = ["verdict", *map(self._verdict, self.metrics.values())]
        return "\n".join(map("  ".join, zip(table.split("\n"), verdicts, strict=True))) + (
            f"\n{CONFIDENCE}% interval from {N_RESAMPLES} resamples of {self.n_stretches} "
            f"stretches of gold, seed {self.seed}"
        )

    def as_data(self) -> dict[str, object]:
        return {
            "metrics": {k: {**v, "verdict": self._verdict(v)} for k, v in self.metrics.items()},
            "confidence": CONFIDENCE,
            "resamples": N_RESAMPLES,
            "stretches": self.n_stretches,
            "seed": self.seed,
        }

    def _verdict(self, figures: Figures) -> str:
        if self.n_stretches < FEWEST_STRETCHES:
            return "too little text to tell"
        if figures["low"] > 0:
            return "system is better"
        return "other is better" if figures["high"] < 0 else "no clear difference"


def run_in_step(system: Scorer, other: Scorer) -> dict[str, Outcomes]:
    """Run both scorers to the end, recording what each stretch adds to each metric."""
    outcomes: dict[str, Outcomes] = defaultdict(Counter)
    before: dict[str, tuple[int, ...]] = defaultdict(lambda: (0,) * 6)
    for _ in _shared_breaks(system.steps(), other.steps()):
        other_counts = other.headline()
        for name, counts in system.headline().items():
            totals = counts + other_counts[name]
            outcomes[name][tuple(map(sub, totals, before[name]))] += 1
            before[name] = totals
    return outcomes


def compare(system: Scorer, other: Scorer, outcomes: dict[str, Outcomes], seed: int) -> Comparison:
    """Call this after both scorers' `tables`, which settle the metrics that they have."""
    n_stretches = next(iter(outcomes.values())).total()
    other_counts, metrics = other.headline(), {}
    for name, counts in system.headline().items():
        if name in other_counts:
            low, high = _interval(outcomes[name], seed)
            scores = {"system": counts.f1, "other": other_counts[name].f1}
            metrics[name] = {
                **scores,
                "difference": sub(*scores.values()),
                "low": low,
                "high": high,
            }
    return Comparison(metrics, n_stretches, seed)


def _shared_breaks(system_steps: Iterator[int], other_steps: Iterator[int]) -> Iterator[None]:
    """Yield whenever both scorers have reached the same gold sentence."""
    reached = 0
    for target in system_steps:
        while reached < target:
            reached = next(other_steps)
        if reached == target:
            yield
    # One more step raises the error if the other file is longer than gold.
    next(other_steps, None)


def _interval(outcomes: Outcomes, seed: int) -> tuple[float, float]:
    """Resample by drawing how often each outcome occurs: the cost ignores the corpus's size."""
    if all(outcome[:3] == outcome[3:] for outcome in outcomes):
        return 0.0, 0.0
    import numpy as np

    kinds, times = zip(*sorted(outcomes.items()), strict=True)
    counts, shares = np.array(kinds), np.array(times) / sum(times)
    random = np.random.default_rng(seed)
    differences = [
        Counts(*totals[:3]).f1 - Counts(*totals[3:]).f1
        for _ in range(N_RESAMPLES // RESAMPLES_AT_ONCE)
        for totals in (random.multinomial(sum(times), shares, RESAMPLES_AT_ONCE) @ counts).tolist()
    ]
    low, high = np.percentile(differences, [(100 - CONFIDENCE) / 2, (100 + CONFIDENCE) / 2])
    return float(low), float(high)

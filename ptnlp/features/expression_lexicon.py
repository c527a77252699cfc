"""The expressions of a training corpus as sets of lemmas, and where else those lemmas meet."""

from bisect import bisect
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from ptnlp.corpus.spans import Span

# How far from an expression's rarest word its others are looked for.
REACH = 12
GAP_CLASSES = (1, 2, 3, 5, 8)
CLOSE_GAP = 2
RATE_CLASSES = (0.15, 0.4, 0.65, 0.85)
COUNT_CLASSES = (2, 4, 10)
MARKS = ("lexicon role", "lexicon trust", "lexicon shape")


class Entry(NamedTuple):
    # Rarest first.
    lemmas: Sequence[str]
    category: str
    n_annotated: int
    # For each order of the lemmas, close together or not: times annotated, and times found.
    shapes: dict[str, Sequence[int]]


class Candidate(NamedTuple):
    entry: Entry
    positions: tuple[int, ...]
    shape: str

    @property
    def gap(self) -> int:
        return _gap(self.positions)

    @property
    def rate(self) -> float:
        """How often the lemmas in this shape were an expression, smoothed towards any shape."""
        annotated, found = self.entry.shapes.get(self.shape, (0, 0))
        prior = _overall_rate(self.entry) * (0.9 if self.gap <= CLOSE_GAP else 0.4)
        return (annotated + prior) / (found + 1)


class Lexicon:
    def __init__(self, entries: Iterable[Sequence[Any]]) -> None:
        self.entries = [Entry(*entry) for entry in entries]
        self._by_rarest: dict[str, list[Entry]] = {}
        for entry in self.entries:
            self._by_rarest.setdefault(entry.lemmas[0], []).append(entry)

    @classmethod
    def learn(
        cls, corpus: Sequence[tuple[list[str], list[Span]]], known: Sequence[Entry] = ()
    ) -> "Lexicon":
        """From each sentence's lemmas and expressions, on top of the entries already known."""
        frequency = Counter(lemma for lemmas, _ in corpus for lemma in lemmas)
        categories: dict[tuple[str, ...], Counter[str]] = defaultdict(Counter)
        for lemmas, spans in corpus:
            for span in spans:
                key = sorted((lemmas[i] for i in span.positions), key=lambda x: (frequency[x], x))
                categories[tuple(key)][span.label] += 1
        entries = {tuple(sorted(x.lemmas)): x._replace(shapes=dict(x.shapes)) for x in known}
        for rarest_first, counts in categories.items():
            old = entries.get(name := tuple(sorted(rarest_first)), Entry(rarest_first, "", 0, {}))
            entries[name] = old._replace(
                category=counts.most_common(1)[0][0], n_annotated=old.n_annotated + counts.total()
            )
        lexicon = cls(entries.values())
        for lemmas, spans in corpus:
            gold = {span.positions for span in spans}
            for entry, positions, shape in lexicon.find(lemmas):
                annotated, found = entry.shapes.get(shape, (0, 0))
                entry.shapes[shape] = (annotated + (positions in gold), found + 1)
        return lexicon

    def find(self, lemmas: list[str]) -> list[Candidate]:
        """Wherever an entry's rarest lemma stands, with the nearest of each of its others."""
        candidates = []
        for anchor in [i for i, lemma in enumerate(lemmas) if lemma in self._by_rarest]:
            start = max(anchor - REACH, 0)
            near = lemmas[start : anchor + REACH + 1]
            for entry in self._by_rarest[lemmas[anchor]]:
                if entry.lemmas[-1] in near and (found := _nearest(entry, near, anchor - start)):
                    positions = tuple(sorted(start + i for i in found))
                    order = "".join(str(entry.lemmas.index(lemmas[i])) for i in positions)
                    closeness = "near" if _gap(positions) <= CLOSE_GAP else "far"
                    candidates.append(Candidate(entry, positions, f"{order} {closeness}"))
        return candidates


def mark_words(candidates: list[Candidate], length: int) -> dict[str, list[str]]:
    """Describe to the network the likeliest candidate that each word is part of."""
    roles, trusts, shapes = (["-"] * length for _ in MARKS)
    for candidate in sorted(candidates, key=lambda c: (c.rate, -c.gap)):
        entry, positions, shape = candidate
        rate = bisect(RATE_CLASSES, candidate.rate)
        trust = f"{rate} {bisect(COUNT_CLASSES, entry.n_annotated)}"
        gap = f"{bisect(GAP_CLASSES, candidate.gap)} {entry.shapes.get(shape, (0, 0))[0] > 0}"
        for position in positions:
            place = f"{position == positions[0]:d}{position == positions[-1]:d}"
            roles[position] = f"{entry.category} {place} {rate >= 2:d}"
            trusts[position], shapes[position] = trust, gap
    return dict(zip(MARKS, (roles, trusts, shapes), strict=True))


def _gap(positions: tuple[int, ...]) -> int:
    return positions[-1] - positions[0] + 1 - len(positions)


def _overall_rate(entry: Entry) -> float:
    counts = [counts for shape, counts in entry.shapes.items() if shape.endswith("near")]
    return (sum(c[0] for c in counts) + 0.5) / (sum(c[1] for c in counts) + 1)


def _nearest(entry: Entry, lemmas: list[str], anchor: int) -> list[int]:
    found = [anchor]
    for wanted in entry.lemmas[1:]:
        places = [i for i, lemma in enumerate(lemmas) if lemma == wanted and i not in found]
        if not places:
            return []
        found.append(min(places, key=lambda i: sum(abs(i - other) for other in found)))
    return found

"""The base class of all scorers: it aligns two files, adds up counts and gives tables."""

from abc import ABC, abstractmethod
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from ptnlp.corpus.labels import ClassNames
from ptnlp.corpus.normalisation import composed
from ptnlp.corpus.sentence import Sentence
from ptnlp.scoring.alignment import align
from ptnlp.scoring.counts import ClassCounts, Counts, Figures
from ptnlp.scoring.scored_file import ScoredFile
from ptnlp.scoring.settings import Note, Settings
from ptnlp.scoring.shared_offsets import PlacedSpan
from ptnlp.scoring.stretch import Stretch, all_values

OVERALL, SEEN, UNSEEN = "overall", "seen", "unseen"
NO_SPAN = "(none)"


class ScoreTable(NamedTuple):
    """`name` is the table's key in JSON, and `heading` is the title of its first column."""

    name: str
    heading: str
    totals: dict[str, Figures]
    classes: dict[str, Figures] | None = None


class Scorer(ABC):
    """Scores one system against gold. If one file holds both, `system` is `gold` itself."""

    # A scorer that lets --field choose what it reads sets both of these.
    has_fixed_fields = True
    gold_field: str | None = None

    def __init__(self, gold: ScoredFile, system: ScoredFile, settings: Settings, note: Note):
        self.gold, self.system, self.settings, self.note = gold, system, settings, note
        self.class_names = ClassNames()
        # Running totals, under names that the subclass chooses.
        self.counts: defaultdict[str, ClassCounts] = defaultdict(ClassCounts)
        # For each field, how often each gold label was given each other label.
        self.confusions: defaultdict[str, Counter[tuple[str, str]]] = defaultdict(Counter)
        self.training_forms: set[str] = set()

    @abstractmethod
    def count(self, stretch: Stretch) -> None:
        """Add one stretch to `counts`."""

    @abstractmethod
    def tables(self) -> list[ScoreTable]:
        """Return the scores after the last stretch, or refuse files with nothing to score."""

    def headline(self) -> dict[str, Counts]:
        """Return the counts so far of each metric by whose F1 two systems are compared."""
        return {"F1": self.counts["classes"].overall()}

    def learn(self, train: ScoredFile) -> None:
        """Read the system's training data, to score seen and unseen items separately."""
        forms = {form for sentence in train for form in sentence.forms()}
        self.training_forms = set(map(composed, forms))

    def steps(self) -> Iterator[int]:
        """Count one stretch at a time, and yield how many gold sentences are done."""
        stretches: Iterable[Stretch] = (
            (Stretch([sentence], [sentence]) for sentence in self.gold)
            if self.system is self.gold
            else align(iter(self.gold), iter(self.system))
        )
        done = 0
        for stretch in stretches:
            self.count(stretch)
            done += len(stretch.gold)
            yield done

    def unseen_words(self, stretch: Stretch) -> list[int]:
        """Return the positions of gold words absent from training. Case matters, as to a tagger."""
        forms = map(composed, all_values(stretch.gold, Sentence.forms))
        return [i for i, form in enumerate(forms) if form not in self.training_forms]

    def count_exact_spans(
        self, gold: Sequence[PlacedSpan], system: Sequence[PlacedSpan]
    ) -> list[PlacedSpan]:
        """Count spans by class, and return the gold ones that the system matched."""
        if gold == system:
            self.counts["classes"].add_labels(*[[span.label for span in gold]] * 3)
            return list(gold)
        # Two spans can have one place, if they share a token that the other file keeps whole.
        unmatched = Counter(span[:2] for span in system)
        correct = []
        for span in gold:
            unmatched[span[:2]] -= 1
            if unmatched[span[:2]] >= 0:
                correct.append(span)
        labels = ([span.label for span in spans] for spans in (gold, system, correct))
        self.counts["classes"].add_labels(*labels)
        return correct

    def add_confusions(self, field: str, gold: Iterable[str], system: Iterable[str]) -> None:
        if self.settings.n_confusions:
            self.confusions[field].update(p for p in zip(gold, system, strict=True) if p[0] != p[1])

    def add_span_confusions(
        self, field: str, gold: Sequence[PlacedSpan], system: Sequence[PlacedSpan]
    ) -> None:
        if self.settings.n_confusions:
            same = {span[:2] for span in gold} & {span[:2] for span in system}
            missed = {span.place: span.label for span in gold if span[:2] not in same}
            wrong = {span.place: span.label for span in system if span[:2] not in same}
            pairs = ((missed.get(p, NO_SPAN), wrong.get(p, NO_SPAN)) for p in missed | wrong)
            self.confusions[field].update(pairs)


def class_table(name: str, heading: str, counts: ClassCounts) -> ScoreTable:
    return ScoreTable(
        name, heading, {OVERALL: counts.overall().figures()}, figures_of(counts.by_class())
    )


def figures_of(rows: Mapping[str, Counts]) -> dict[str, Figures]:
    return {name: counts.figures() for name, counts in rows.items()}

"""The share of gold's words that the system tags alike."""

from ptnlp.corpus.sentence import Sentence
from ptnlp.scoring.choice import Settings
from ptnlp.scoring.counts import Counts
from ptnlp.scoring.inputs import Field, Input, Note
from ptnlp.scoring.places import Places, words_by_point
from ptnlp.scoring.seen_words import SeenWords
from ptnlp.scoring.stretch import Stretch, all_values
from ptnlp.scoring.tally import OVERALL, SEEN, UNSEEN, Table, Tally, figures_of

# Stands for the system's tag where it has no one tag for exactly the letters of a gold word.
MISCUT = "(cut otherwise)"


class AccuracyScorer:
    def __init__(self, gold: Field, system: Field, settings: Settings, note: Note) -> None:
        self._map = settings.label_map
        self._gold, self._system, self._note = gold, system, note
        self._vocabulary: SeenWords | None = None

    def learn(self, train: Input) -> None:
        self._vocabulary = SeenWords(train)

    def count(self, stretch: Stretch, tally: Tally) -> None:
        gold = all_values(stretch.gold, self._gold.read)
        system = all_values(stretch.system, self._system.read)
        if self._map:
            gold, system = self._map.tags(gold), self._map.tags(system)
        if stretch.groups is not None:
            system = _onto_gold_words(system, Places(stretch))
        tally.counts["classes"].add_tags(gold, system)
        tally.add_labels("tag", gold, system)
        if self._vocabulary:
            unseen = self._vocabulary.unseen(all_values(stretch.gold, Sentence.forms))
            correct = sum(gold[position] == system[position] for position in unseen)
            tally.counts["training"].add(UNSEEN, correct, len(unseen), len(unseen))

    def headline(self, tally: Tally) -> dict[str, Counts]:
        # Each word of gold has one answer, so this F1 is the accuracy.
        return {"accuracy": tally.counts["classes"].overall()}

    def tables(self, tally: Tally) -> list[Table]:
        self._gold.require_filled()
        self._system.require_filled()
        overall, classes = tally.counts["classes"].overall(), tally.counts["classes"].by_class()
        if miscut := classes.pop(MISCUT, None):
            self._note(f"gold words that the system cuts otherwise, so wrong: {miscut.system}")
        if not any(counts.gold and counts.system for counts in classes.values()):
            self._note("gold and the system have no tag in common; see --field")
        totals = {OVERALL: overall}
        if self._vocabulary:
            unseen = tally.counts["training"].of(UNSEEN)
            seen = Counts(overall.correct - unseen.correct, overall.gold - unseen.gold)
            totals |= {SEEN: seen, UNSEEN: unseen}
        return [
            Table("tags", "tag", {}, figures_of(classes)),
            Table("accuracy", "words", {name: c.as_accuracy() for name, c in totals.items()}),
        ]


def _onto_gold_words(tags: list[str], places: Places) -> list[str]:
    system_words = words_by_point(places.system)
    projected = []
    for points in places.gold:
        inside = {position for point in points for position in system_words[point]}
        found = {tags[position] for position in inside}
        ranges = [places.system[position] for position in inside]
        fits = all(points.start <= r.start and r.stop <= points.stop for r in ranges)
        projected.append(found.pop() if fits and len(found) == 1 else MISCUT)
    return projected

"""Accuracy of one tag per word, over the words of gold."""

from ptnlp.scoring.base_scorer import OVERALL, SEEN, UNSEEN, Scorer, ScoreTable, figures_of
from ptnlp.scoring.counts import Counts
from ptnlp.scoring.label_fields import choose_fields
from ptnlp.scoring.scored_file import Field, ScoredFile
from ptnlp.scoring.settings import Note, Settings
from ptnlp.scoring.shared_offsets import SharedOffsets, words_by_point
from ptnlp.scoring.stretch import Stretch, all_values

# Replaces the system's tag where its tokenisation gives no single tag for a gold word.
MISCUT = "(cut otherwise)"


class AccuracyScorer(Scorer):
    has_fixed_fields = False

    def __init__(self, gold: ScoredFile, system: ScoredFile, settings: Settings, note: Note):
        super().__init__(gold, system, settings, note)
        self.gold_field, system_field = choose_fields(gold, system, settings, note, spans=False)
        self._gold, self._system = Field(self.gold_field, gold), Field(system_field, system)

    def count(self, stretch: Stretch) -> None:
        gold = all_values(stretch.gold, self._gold.read)
        system = all_values(stretch.system, self._system.read)
        if label_map := self.settings.label_map:
            gold, system = label_map.tags(gold), label_map.tags(system)
        if stretch.groups is not None:
            system = _onto_gold_words(system, SharedOffsets(stretch))
        self.counts["classes"].add_tags(gold, system)
        self.add_confusions("tag", gold, system)
        if self.training_forms:
            unseen = self.unseen_words(stretch)
            correct = sum(gold[position] == system[position] for position in unseen)
            self.counts["training"].add(UNSEEN, correct, len(unseen), len(unseen))

    def headline(self) -> dict[str, Counts]:
        # Each gold word gets exactly one tag, so this F1 equals the accuracy.
        return {"accuracy": self.counts["classes"].overall()}

    def tables(self) -> list[ScoreTable]:
        self._gold.require_filled()
        self._system.require_filled()
        overall, classes = self.counts["classes"].overall(), self.counts["classes"].by_class()
        if miscut := classes.pop(MISCUT, None):
            self.note(f"gold words that the system cuts otherwise, so wrong: {miscut.system}")
        if not any(counts.gold and counts.system for counts in classes.values()):
            self.note("gold and the system have no tag in common; see --field")
        totals = {OVERALL: overall}
        if self.training_forms:
            unseen = self.counts["training"].of(UNSEEN)
            seen = Counts(overall.correct - unseen.correct, overall.gold - unseen.gold)
            totals |= {SEEN: seen, UNSEEN: unseen}
        return [
            ScoreTable("tags", "tag", {}, figures_of(classes)),
            ScoreTable("accuracy", "words", {name: c.as_accuracy() for name, c in totals.items()}),
        ]


def _onto_gold_words(tags: list[str], offsets: SharedOffsets) -> list[str]:
    system_words = words_by_point(offsets.system)
    projected = []
    for points in offsets.gold:
        inside = {position for point in points for position in system_words[point]}
        found = {tags[position] for position in inside}
        ranges = [offsets.system[position] for position in inside]
        fits = all(points.start <= r.start and r.stop <= points.stop for r in ranges)
        projected.append(found.pop() if fits and len(found) == 1 else MISCUT)
    return projected

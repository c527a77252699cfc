"""Scoring a tagger on held-out sentences, through the same path that tags."""

from statistics import fmean
from typing import NamedTuple

from ptnlp.corpus.sentence import Sentence
from ptnlp.corpus.table import Table
from ptnlp.scoring.counts import ClassCounts, format_table
from ptnlp.tagging.feature_reader import FeatureReader
from ptnlp.tagging.tagger import Tagger
from ptnlp.tasks.base import AnyTask
from ptnlp.training.data.corpus import Corpus
from ptnlp.training.tagger.calibration import fit_temperature


class Score(NamedTuple):
    task: AnyTask
    counts: ClassCounts

    @property
    def value(self) -> float:
        # With one tag per word, F1 is accuracy.
        return self.counts.overall().f1


class HeldOut:
    """Read once and scored often."""

    def __init__(self, corpus: Corpus, sentences: list[Sentence], reader: FeatureReader) -> None:
        self._table = Table(sentences)
        self._given = reader.read(self._table, corpus.view.apply_to_table(self._table))
        self._gold = {t.task.field: [corpus.gold(s, t) for s in sentences] for t in corpus.targets}

    def score(self, tagger: Tagger) -> list[Score]:
        scores = []
        predictions = tagger.predict_window(self._given)[0]
        for task, annotation in zip(tagger.model.tasks, predictions, strict=True):
            if task.field in self._gold:
                scores.append(Score(task, ClassCounts()))
                annotations = task.split(self._table, annotation)
                for gold, system in zip(self._gold[task.field], annotations, strict=True):
                    task.count(scores[-1].counts, gold, system)
        return scores

    def temperature(self, tagger: Tagger) -> float | None:
        """For its first task of spans."""
        for number, task in enumerate(tagger.model.tasks):
            if task.gives_confidence and task.field in self._gold:
                return fit_temperature(tagger, number, self._given, self._gold[task.field])
        return None


def mean_score(scores: list[Score]) -> float:
    return fmean(score.value for score in scores)


def summarise(scores: list[Score]) -> str:
    return ", ".join(f"{s.task.field} {s.task.metric} {s.value:.2f}" for s in scores)


def class_tables(scores: list[Score]) -> str:
    tables = []
    for task, counts in scores:
        by_class = counts.by_class() if task.has_few_classes else {}
        tables.append(format_table([*by_class.items(), ("overall", counts.overall())], task.field))
    return "\n\n".join(tables)

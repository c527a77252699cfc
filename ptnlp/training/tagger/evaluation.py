"""Scoring a tagger on held-out sentences, through the same path that tags."""

from statistics import fmean
from typing import Any, NamedTuple

from ptnlp.corpus.sentence import Sentence
from ptnlp.scoring.counts import ClassCounts, format_table
from ptnlp.tagging.feature_reader import FeatureReader
from ptnlp.tagging.tagger import Tagger
from ptnlp.tasks.base import Head
from ptnlp.training.data.corpus import Corpus
from ptnlp.training.tagger.calibration import fit_temperature


class Score(NamedTuple):
    head: Head[Any]
    counts: ClassCounts

    @property
    def value(self) -> float:
        # With one tag per word, F1 is accuracy.
        return self.counts.overall().f1


class HeldOut:
    """Read once and scored often."""

    def __init__(self, corpus: Corpus, sentences: list[Sentence], reader: FeatureReader) -> None:
        self._readings = reader.read(sentences, list(map(corpus.view.apply, sentences)))
        self._gold = {t.head.field: [corpus.gold(s, t) for s in sentences] for t in corpus.targets}

    def score(self, tagger: Tagger) -> list[Score]:
        scores = []
        predictions = tagger.predict_readings(self._readings)[0]
        for head, annotations in zip(tagger.model.heads, predictions, strict=True):
            if head.field in self._gold:
                scores.append(Score(head, ClassCounts()))
                for gold, system in zip(self._gold[head.field], annotations, strict=True):
                    head.count(scores[-1].counts, gold, system)
        return scores

    def temperature(self, tagger: Tagger) -> float | None:
        """For its first head of spans."""
        for number, head in enumerate(tagger.model.heads):
            if head.scheme and head.field in self._gold:
                return fit_temperature(tagger, number, self._readings, self._gold[head.field])
        return None


def mean_score(scores: list[Score]) -> float:
    return fmean(score.value for score in scores)


def summarise(scores: list[Score]) -> str:
    return ", ".join(f"{s.head.field} {s.head.metric} {s.value:.2f}" for s in scores)


def class_tables(scores: list[Score]) -> str:
    """Features and lemmas have too many classes to list."""
    tables = []
    for head, counts in scores:
        by_class = {} if head.kind in ("feats", "lemmas") else counts.by_class()
        tables.append(format_table([*by_class.items(), ("overall", counts.overall())], head.field))
    return "\n\n".join(tables)

"""Out-of-vocabulary rates: how much of gold the training data or the word vectors lack."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import compress
from typing import TypeVar

from ptnlp.corpus.normalisation import composed
from ptnlp.corpus.sentence import Sentence
from ptnlp.scoring.base_scorer import ScoreTable
from ptnlp.scoring.counts import Counts, Figures
from ptnlp.scoring.span_scorer import SpanScorer

T = TypeVar("T")
# Returns, for each word, whether it has a vector.
HasVectors = Callable[[Sequence[str]], Iterable[bool]]


def oov_tables(
    gold: Counter[str], train: Counter[str], spans: SpanScorer | None, vectors: HasVectors | None
) -> Iterator[ScoreTable]:
    """`gold` and `train` are the frequencies of forms, from `counting_forms`."""
    words: Counter[str] = Counter()
    for form, times in gold.items():
        words[composed(form)] += times
    if train:
        rows = _rows(words, set(map(composed, train)), spans, by_words=False)
        yield ScoreTable("oov_train", "not in training", rows)
    if vectors:
        known = set(compress(words, vectors(list(words))))
        yield ScoreTable(
            "oov_vectors", "without a vector", _rows(words, known, spans, by_words=True)
        )


def counting_forms(sentences: Iterable[Sentence], forms: Counter[str]) -> Iterator[Sentence]:
    for sentence in sentences:
        forms.update(sentence.forms())
        yield sentence


def _rows(
    words: Counter[str], known: set[str], spans: SpanScorer | None, by_words: bool
) -> dict[str, Figures]:
    """With `by_words`, an entity is known if all its words are; else if training has it whole."""
    rows = _rates("words", words, known.__contains__)
    if spans:
        entities: Counter[tuple[str, ...]] = Counter()
        inside: Counter[str] = Counter()
        for (_, forms), times in spans.mentions[0].items():
            entities[forms] += times
            for form in forms:
                inside[form] += times
        rows |= _rates("entity_words", inside, known.__contains__)
        rows |= _rates("entities", entities, known.issuperset if by_words else spans.is_seen)
    return rows


def _rates(name: str, items: Mapping[T, int], is_known: Callable[[T], bool]) -> dict[str, Figures]:
    missing = [times for item, times in items.items() if not is_known(item)]
    rows = {
        name: (sum(missing), sum(items.values())),
        f"distinct_{name}": (len(missing), len(items)),
    }
    return {
        row: {"rate": Counts(part, whole).recall, "gold": whole, "missing": part}
        for row, (part, whole) in rows.items()
    }

"""Keeping evaluation text out of training data, however each corpus cuts it into tokens."""

import re
from collections.abc import Iterable

from ptnlp.corpus.sentence import Sentence
from ptnlp.tokenizer.views import View

COMMON_VIEW = View(contractions="whole", clitics="split", case="lower")
WORD = re.compile(r"\w+")
# Corpora also differ in where sentences end, so a run of words in common is enough.
RUN = 10
# Shorter sentences recur by chance.
SHORTEST = 4


def without_overlap(sentences: list[Sentence], held_out: Iterable[Sentence]) -> list[Sentence]:
    runs = {run for sentence in held_out for run in _runs(sentence)}
    return [s for s in sentences if runs.isdisjoint(_runs(s))] if runs else sentences


def _runs(sentence: Sentence) -> list[tuple[str, ...]]:
    words = tuple(WORD.findall(" ".join(COMMON_VIEW.apply(sentence).forms)))
    if len(words) < RUN:
        return [words] if len(words) >= SHORTEST else []
    return [words[start : start + RUN] for start in range(len(words) - RUN + 1)]

"""Semantic roles, a column per predicate, as one sentence per predicate and back."""

from collections.abc import Sequence

from ptnlp.corpus.layout import FILLPRED, IS_PREDICATE, PROPOSITIONS, Layout
from ptnlp.corpus.sentence import Sentence
from ptnlp.corpus.tag_schemes import OUTSIDE

PREDICATE = "PREDICATE"
ROLE = "ROLE"
FARTHEST = 20
N_SHARED = PROPOSITIONS.columns.index(FILLPRED)
INSTANCE = Layout("plus", (*PROPOSITIONS.columns[:N_SHARED], PREDICATE, ROLE))


def predicates(sentence: Sentence) -> list[tuple[int, str]]:
    """The position of each predicate, and the column of its roles."""
    if sentence.layout.format != PROPOSITIONS.format:
        return []
    positions = [i for i, mark in enumerate(sentence.values(FILLPRED)) if mark == IS_PREDICATE]
    return list(zip(positions, sentence.layout.columns[len(PROPOSITIONS.columns) :], strict=True))


def by_predicate(sentence: Sentence) -> list[Sentence]:
    """PREDICATE is each word's distance after the predicate, and ROLE its role as a span tag."""
    instances = []
    for position, column in predicates(sentence):
        rows = [[*row[:N_SHARED], "_", "_"] for row in sentence.rows]
        instance = Sentence(INSTANCE, [], rows, sentence.source, sentence.line)
        distances = range(-position, len(sentence.words) - position)
        instance.fill(PREDICATE, [str(max(-FARTHEST, min(d, FARTHEST))) for d in distances])
        roles = sentence.values(column)
        instance.fill(ROLE, [OUTSIDE if role in ("_", "") else f"B-{role}" for role in roles])
        instances.append(instance)
    return instances


def fill_roles(sentence: Sentence, instances: Sequence[Sentence]) -> None:
    """A column holds a role per word, so each word of a longer span gets the span's role."""
    for (_, column), instance in zip(predicates(sentence), instances, strict=True):
        sentence.fill(column, [tag[2:] or "_" for tag in instance.values(ROLE)])

"""Dependency trees as an arc for each word: reading them, and carrying them to other tokens."""

from typing import NamedTuple

from ptnlp.corpus.sentence import Sentence
from ptnlp.files.errors import excerpt

ROOT = "root"


class Arc(NamedTuple):
    # From the word to its head, so that sentences can lie end to end. The root's is 0.
    offset: int
    relation: str


def universal(relation: str) -> str:
    """Without its subtype: `nsubj` for `nsubj:pass`."""
    return relation.partition(":")[0]


def read_tree(sentence: Sentence) -> list[Arc]:
    """Refuses a sentence whose heads do not make one tree."""
    ids = {str(number): number for number in range(len(sentence.words) + 1)}
    arcs = []
    pairs = zip(sentence.values("HEAD"), sentence.values("DEPREL"), strict=True)
    for number, (head, relation) in enumerate(pairs, 1):
        if ids.get(head, number) == number:
            raise sentence.error(f"HEAD {excerpt(head)} is not 0 or another word's ID", number - 1)
        arcs.append(Arc(ids[head] and ids[head] - number, relation))
    depths = _depths(arcs)
    if None in depths:
        raise sentence.error("the heads form a cycle", depths.index(None))
    if depths.count(0) > 1:
        raise sentence.error("a second word has HEAD 0", depths.index(0, depths.index(0) + 1))
    return arcs


def carry_tree(arcs: list[Arc], places: list[int], length: int) -> list[Arc]:
    """The same trees over `length` other tokens, where `places` says which takes each word.

    A token for several words has the arc of the highest, which rules out cycles. A token for none
    is the rest of a word that was cut, and hangs from the token before it.
    """
    if places == list(range(length)):
        return arcs
    carried, depths = [Arc(-1, "dep")] * length, _depths(arcs)
    for word in sorted(range(len(arcs)), key=lambda word: (-(depths[word] or 0), word)):
        offset, relation = arcs[word]
        carried[places[word]] = Arc(places[word + offset] - places[word], relation)
    return carried


def _depths(arcs: list[Arc]) -> list[int | None]:
    """How many arcs lie between each word and its root, or None if it reaches none."""
    children: list[list[int]] = [[] for _ in arcs]
    depths: list[int | None] = [None] * len(arcs)
    for word, (offset, _) in enumerate(arcs):
        if offset:
            children[word + offset].append(word)
    level, depth = [word for word, arc in enumerate(arcs) if not arc.offset], 0
    while level:
        for word in level:
            depths[word] = depth
        level, depth = [child for word in level for child in children[word]], depth + 1
    return depths

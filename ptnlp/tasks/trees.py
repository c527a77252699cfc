"""Dependency trees: a head and a relation for each word."""

from collections.abc import Mapping, Sequence
from functools import partial
from itertools import pairwise
from typing import TYPE_CHECKING, Self

import numpy as np
from numpy.typing import NDArray

from ptnlp.corpus.labels import ClassNames, plain_label
from ptnlp.corpus.layout import Layout
from ptnlp.corpus.sentence import Sentence
from ptnlp.corpus.table import Table
from ptnlp.corpus.trees import ROOT, Arc, carry_tree, read_tree, universal
from ptnlp.decoding.spanning_tree import best_tree
from ptnlp.features.model_input import ModelInput
from ptnlp.features.vectors import Vectors
from ptnlp.files.errors import UserError
from ptnlp.files.model_file import Arrays
from ptnlp.network.config import HeadConfig
from ptnlp.scoring.counts import ClassCounts
from ptnlp.tasks.base import Columns, Decision, Decoder, Scores, Task, filled_columns
from ptnlp.tokenizer.units import Units

if TYPE_CHECKING:
    from ptnlp.network.head import Head

HEAD, DEPREL = "HEAD", "DEPREL"
ARC_WIDTH = 96
# A longer sentence is parsed in pieces, whose roots hang from the first one's.
LONGEST_TREE = 400


class TreeTask(Task[list[Arc]]):
    """A unit's label is its arc as text: the head's offset, a space, and the relation."""

    name, options, columns, metric = "trees", ("parse",), (HEAD,), "LAS"
    has_label_scores = False

    @classmethod
    def default_columns(cls, option: str, sentences: Sequence[Sentence]) -> list[str]:
        filled = filled_columns(["UPOS", "FEATS", "LEMMA", HEAD], sentences)
        return filled if HEAD in filled else []

    def annotated(
        self, column: str, sentences: list[Sentence], option: str | None
    ) -> list[Sentence]:
        return [x for x in sentences if "_" not in x.values(HEAD) + x.values(DEPREL)]

    def read(self, sentence: Sentence, field: str) -> list[Arc]:
        return [] if "_" in sentence.values(HEAD) else read_tree(sentence)

    def standardised(
        self, gold: list[Arc], classes: ClassNames, renames: Mapping[str, str]
    ) -> list[Arc]:
        return [Arc(offset, self.renamed(plain_label(name), renames)) for offset, name in gold]

    def check_field(self, field: str) -> None:
        if field != HEAD:
            raise UserError(f"a tree goes in {HEAD} and {DEPREL}, not in {field!r}")

    def field_in(self, layout: Layout, field: str) -> str | None:
        return None

    def values(self, annotation: list[Arc]) -> Columns:
        return {DEPREL: [arc.relation for arc in annotation]}

    def write(self, table: Table, field: str, annotation: list[Arc]) -> None:
        first = table.sentences[0]
        if not {"ID", HEAD, DEPREL} <= {*first.layout.columns}:
            remedy = "pipe it through ptnlp-convert --to conllu first"
            raise first.error(f"a tree needs the columns ID, {HEAD} and {DEPREL}; {remedy}")
        ids = (number for length in table.lengths for number in range(1, length + 1))
        pairs = zip(ids, annotation, strict=True)
        table.fill(HEAD, [str(number + offset) if offset else "0" for number, (offset, _) in pairs])
        table.fill(DEPREL, [arc.relation for arc in annotation])

    def to_labels(self, annotation: list[Arc], units: Units) -> list[str]:
        n_units = len(units.forms)
        arcs = carry_tree(annotation, units.to_words(list(range(n_units))), n_units)
        return [f"{offset} {relation}" for offset, relation in arcs]

    def from_labels(self, labels: list[str], given: ModelInput) -> list[Arc]:
        n_words = given.units.word_bounds[-1]
        places = given.units.from_words(list(range(n_words)))
        return carry_tree(_arcs(labels), places, n_words)

    def learn(self, gold: list[Columns], taught: list[Columns], parent: Self | None) -> None:
        self.inherit(parent)
        arcs = (arc for columns in gold + taught for arc in _arcs(columns[self.field]))
        # With `dep`, a corpus of one-word sentences still has a relation for other words.
        self.labels = self.labels or [ROOT, "dep"]
        self.add_labels([{self.field: [arc.relation for arc in arcs]}])

    def gold_arrays(self, labels: list[str]) -> Arrays:
        offsets, relations = zip(*_arcs(labels), strict=True)
        return super().gold_arrays(list(relations)) | {"offsets": np.array(offsets, np.int64)}

    def check_head(self, config: HeadConfig) -> None:
        if config.decoder != "softmax":
            raise UserError(f"heads.{self.name}.decoder must be softmax: a tree is no sequence")

    def build_head(self, config: HeadConfig, for_training: bool, input_width: int) -> "Head":
        from ptnlp.network.biaffine import BiaffineHead

        width = config.hidden_width or ARC_WIDTH
        return BiaffineHead(input_width=input_width, arc_width=width, n_relations=len(self.labels))

    def decoder(self, weights: Arrays, vectors: Vectors | None) -> Decoder:
        return partial(self._parse, weights)

    def _parse(
        self, weights: Arrays, scores: Scores, lengths: NDArray[np.int64], columns: Columns
    ) -> Decision:
        """A sentence at a time, so that the rounding of the products cannot depend on the batch."""
        labels: list[str] = []
        for start, end in pairwise([0, *lengths.cumsum().tolist()]):
            offsets, relations = _best_arcs(scores[start:end], weights)
            labels += map("{} {}".format, offsets, map(self.labels.__getitem__, relations))
        return Decision(labels, scores, lengths)

    def count(self, counts: ClassCounts, gold: list[Arc], system: list[Arc]) -> None:
        for (offset, name), (found_offset, found_name) in zip(gold, system, strict=True):
            is_right = offset == found_offset and universal(name) == universal(found_name)
            counts.add(universal(name), is_right, 1, 0)
            counts.add(universal(found_name), 0, 0, 1)


def _arcs(labels: list[str]) -> list[Arc]:
    parts = (label.partition(" ") for label in labels)
    return [Arc(int(offset), relation) for offset, _, relation in parts]


def _best_arcs(vectors: Scores, weights: Arrays) -> tuple[list[int], list[int]]:
    """The offset of each word's head and the id of its relation, from a `BiaffineHead`."""
    n, side, reach = len(vectors), len(weights["relations"]), len(weights["distances"]) // 2
    width = (vectors.shape[1] + 1) // 2 - side
    heads = np.empty(n, np.int64)
    for start in range(0, n, LONGEST_TREE):
        piece = vectors[start : start + LONGEST_TREE]
        steps = np.arange(len(piece))
        arcs = piece[:, :width] @ piece[:, width : 2 * width].T
        arcs += weights["distances"].take(steps - steps[:, None] + reach, mode="clip")
        np.fill_diagonal(arcs, piece[:, -1])
        heads[start : start + LONGEST_TREE] = start + best_tree(arcs)
    roots = np.flatnonzero(heads == np.arange(n))
    heads[roots] = roots[0]
    below, above = np.ones((2, n, side), np.float32)
    below[:, :-1] = vectors[:, 2 * width : 2 * width + side - 1]
    above[:, :-1] = vectors[heads, 2 * width + side - 1 : -1]
    relations = np.einsum("nrs,ns->nr", (below @ weights["relations"]).reshape(n, -1, side), above)
    # The first relation is the root's, and no other word's.
    chosen = relations[:, 1:].argmax(axis=1) + 1
    chosen[roots[0]] = 0
    return (heads - np.arange(n)).tolist(), chosen.tolist()

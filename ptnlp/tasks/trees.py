"""Dependency trees: a head and a relation for each word."""

from collections.abc import Mapping, Sequence
from functools import partial
from operator import itemgetter
from typing import TYPE_CHECKING, Self

import numpy as np
from numpy.typing import NDArray

from ptnlp.corpus.labels import ClassNames, plain_label
from ptnlp.corpus.layout import Layout
from ptnlp.corpus.sentence import Sentence
from ptnlp.corpus.table import Table
from ptnlp.corpus.trees import ROOT, Arc, carry_tree, read_tree, universal
from ptnlp.decoding.arcs import best_arcs
from ptnlp.features.categorical import Categorical, combine, spread
from ptnlp.features.model_input import ModelInput
from ptnlp.features.vectors import Vectors
from ptnlp.files.errors import UserError
from ptnlp.files.model_file import Arrays
from ptnlp.network.config import HeadConfig
from ptnlp.scoring.counts import ClassCounts
from ptnlp.tasks.base import Columns, Decided, Decision, Decoder, Scores, Task, filled_columns
from ptnlp.tokenizer.units import Units

if TYPE_CHECKING:
    from ptnlp.network.head import Head

HEAD, DEPREL = "HEAD", "DEPREL"
ARC_WIDTH = 96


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
        if not (table.layout and {"ID", HEAD, DEPREL} <= {*table.layout.columns}):
            first = table.sentences[0]
            remedy = "pipe it through ptnlp-convert --to conllu first"
            raise first.error(f"a tree needs the columns ID, {HEAD} and {DEPREL}; {remedy}")
        offsets = np.fromiter(map(itemgetter(0), annotation), np.intp)
        ids = np.arange(1, len(offsets) + 1) - np.repeat(table.bounds[:-1], table.lengths)
        names = list(map(str, range(max(table.lengths) + 1)))
        table.fill(HEAD, spread(names, np.where(offsets, ids + offsets, 0)).tolist())
        table.fill(DEPREL, list(map(itemgetter(1), annotation)))

    def to_labels(self, annotation: list[Arc], units: Units) -> list[str]:
        n_units = len(units.forms)
        arcs = carry_tree(annotation, units.to_words(list(range(n_units))), n_units)
        return [f"{offset} {relation}" for offset, relation in arcs]

    def from_labels(self, labels: list[str], given: ModelInput) -> list[Arc]:
        if given.units.are_words:
            return _arcs(labels)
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
        self, weights: Arrays, scores: Scores, lengths: NDArray[np.int64], columns: Decided
    ) -> Decision:
        offsets, relations = best_arcs(scores, lengths, weights["distances"], weights["relations"])
        reach = int(lengths.max())
        offsets_and_relations = (
            Categorical(range(-reach, reach), offsets + reach),
            Categorical(self.labels, relations),
        )
        pairs, ids = combine(*offsets_and_relations)
        return Decision(Categorical(list(map("{} {}".format, *pairs)), ids), scores, lengths)

    def count(self, counts: ClassCounts, gold: list[Arc], system: list[Arc]) -> None:
        for (offset, name), (found_offset, found_name) in zip(gold, system, strict=True):
            is_right = offset == found_offset and universal(name) == universal(found_name)
            counts.add(universal(name), is_right, 1, 0)
            counts.add(universal(found_name), 0, 0, 1)


def _arcs(labels: list[str]) -> list[Arc]:
    parts = {label: label.partition(" ") for label in set(labels)}
    arcs = {label: Arc(int(offset), relation) for label, (offset, _, relation) in parts.items()}
    return list(map(arcs.__getitem__, labels))

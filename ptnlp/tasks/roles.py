"""Semantic roles: spans over a copy of the sentence for each of its predicates."""

from collections.abc import Sequence
from typing import Any

from ptnlp.corpus.layout import FILLPRED, PROPOSITIONS, Layout
from ptnlp.corpus.sentence import Sentence
from ptnlp.corpus.tag_schemes import OUTSIDE
from ptnlp.files.errors import UserError
from ptnlp.formats.propositions import predicates
from ptnlp.tasks.spans import SpanTask

# An instance's columns: each word's distance after the predicate, and its role as a span tag.
PREDICATE, ROLE = "PREDICATE", "ROLE"
MAX_DISTANCE = 20
N_SHARED = PROPOSITIONS.columns.index(FILLPRED)
INSTANCE = Layout("plus", (*PROPOSITIONS.columns[:N_SHARED], PREDICATE, ROLE))


class RoleTask(SpanTask):
    name, head_settings, own_inputs = "roles", "spans", (PREDICATE,)
    gives_confidence = False

    def __init__(self, field: str, labels: list[str], memory: dict[str, Any]) -> None:
        super().__init__(field, labels, memory)
        # Up to format 3, `--task tags` learned roles as one free tag for each word.
        if labels and not any(label.startswith("S-") for label in labels):
            self.scheme = None

    @classmethod
    def default_columns(cls, option: str, sentences: Sequence[Sentence]) -> list[str]:
        return [ROLE] if cls.claims(ROLE, option, sentences) else []

    @classmethod
    def claims(cls, column: str, option: str | None, sentences: Sequence[Sentence]) -> bool:
        return column == ROLE and any(x.layout.format == PROPOSITIONS.format for x in sentences)

    @classmethod
    def instances(cls, sentence: Sentence) -> list[Sentence]:
        instances = []
        for position, column in predicates(sentence):
            rows = [[*row[:N_SHARED], "_", "_"] for row in sentence.rows]
            instance = Sentence(INSTANCE, [], rows, sentence.source, sentence.line)
            distances = range(-position, len(sentence.words) - position)
            clipped = (max(-MAX_DISTANCE, min(x, MAX_DISTANCE)) for x in distances)
            instance.fill(PREDICATE, list(map(str, clipped)))
            roles = sentence.values(column)
            instance.fill(ROLE, [OUTSIDE if role in ("_", "") else f"B-{role}" for role in roles])
            instances.append(instance)
        return instances

    def gather(self, sentence: Sentence, instances: list[Sentence], model_name: str) -> None:
        """A column holds a role per word, so each word of a longer span gets the span's role."""
        if sentence.words and sentence.layout.format != PROPOSITIONS.format:
            need = "which needs predicates marked as in Universal Propositions"
            raise sentence.error(f"{model_name} labels semantic roles, {need}; see --format")
        for (_, column), instance in zip(predicates(sentence), instances, strict=True):
            sentence.fill(column, [tag[2:] or "_" for tag in instance.values(self.field)])

    def add_own_inputs(self, sentence: Sentence) -> None:
        sentence.fill(PREDICATE, ["none"] * len(sentence.words))

    def check_field(self, field: str) -> None:
        if field != self.field:
            raise UserError(
                "this model fills a column for each predicate; leave out --output-field"
            )

"""Which fields of a corpus a model learns, and as what task."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from ptnlp.corpus.fields import field_named
from ptnlp.corpus.layout import TAG
from ptnlp.corpus.sentence import Sentence
from ptnlp.files.errors import UserError
from ptnlp.tasks.base import AnyTask, filled_columns
from ptnlp.tasks.membership import MEMBERSHIP_FIELD, MembershipTask
from ptnlp.tasks.registry import default_columns, task_of, task_options
from ptnlp.training.config import CorpusConfig


class Target(NamedTuple):
    # Where the labels are in the corpus. The task names where the model will write them.
    column: str
    task: AnyTask
    is_only: bool
    # Otherwise its head only helps to train the rest.
    is_kept: bool = True
    # The field that stands for the column in a further file of CoNLL-U, if not the task's own.
    counterpart: str = ""

    def column_in(self, sentence: Sentence) -> str:
        """A further file, such as dev, may be in another format than the first."""
        column, layout = self.column, sentence.layout
        if layout.is_plain and self.is_only and column not in layout.columns:
            column = TAG
        elif not layout.is_plain and column == TAG:
            column = self.counterpart or self.task.field
        return self.task.locate(column, sentence)

    def annotated(self, sentences: list[Sentence], option: str | None) -> list[Sentence]:
        """A file's sentences that have these labels. Any faulty label is reported."""
        column = self.column_in(sentences[0])
        kept = self.task.annotated(column, sentences, option)
        _require_labels(column, sentences)
        for sentence in sentences:
            self.task.read(sentence, self.column_in(sentence))
        if not kept:
            raise sentences[0].error(f"no sentence has a {column} on every word")
        return kept


def choose_targets(
    config: CorpusConfig, sentences: list[Sentence], settings: Mapping[str, Any]
) -> list[Target]:
    """From the sentences of a corpus's first file, and the run's top-level settings."""
    if config.task not in (None, *task_options()):
        raise UserError(f"the setting task must be one of {', '.join(task_options())}")
    columns = list(map(field_named, config.target)) or default_columns(config.task, sentences)
    if config.output_field and len(columns) > 1:
        raise UserError(f"output_field needs a single target, not {', '.join(columns)}")
    targets, first = [], sentences[0]
    # Features and lemmas are chosen to fit the part of speech, so that comes first.
    for column in sorted(dict.fromkeys(columns), key=lambda column: column != "UPOS"):
        kind, field = task_of(column, config.task, sentences), column
        is_plain = first.layout.is_plain and column not in ("ID", "FORM")
        if is_plain and (len(columns) == 1 or column == TAG):
            field = kind.plain_field or column
        task = kind.untrained(field_named(config.output_field or field), first, settings)
        task.check_field(task.field)
        if is_plain:
            # Only in a further file may the last column stand for one that is missing.
            _require_labels(task.locate(column, first), sentences)
        targets.append(Target(column, task, len(columns) == 1, not config.auxiliary))
    return targets


def _require_labels(column: str, sentences: list[Sentence]) -> None:
    if not filled_columns([column], sentences):
        raise sentences[0].error(f"no word has a {column}; see --target and --task")


def membership_target(spans: Target) -> Target:
    task = MembershipTask(MEMBERSHIP_FIELD, [], {})
    return spans._replace(task=task, counterpart=spans.task.field)

"""The known tasks, and which of them a corpus poses."""

from collections.abc import Sequence

from ptnlp.corpus.sentence import Sentence
from ptnlp.tasks.base import AnyTask
from ptnlp.tasks.expressions import ExpressionTask
from ptnlp.tasks.lemmas import LemmaTask
from ptnlp.tasks.membership import MembershipTask
from ptnlp.tasks.morphology import MorphologyTask
from ptnlp.tasks.roles import RoleTask
from ptnlp.tasks.spans import SpanTask
from ptnlp.tasks.tags import TagTask
from ptnlp.tasks.trees import TreeTask

# In the order in which they are tried on a corpus. TagTask takes any column, so it comes last.
TASKS: list[type[AnyTask]] = [
    ExpressionTask,
    RoleTask,
    SpanTask,
    MorphologyTask,
    LemmaTask,
    TreeTask,
    MembershipTask,
    TagTask,
]


def task_named(name: str) -> type[AnyTask]:
    return {task.name: task for task in TASKS}[name]


def task_options() -> list[str]:
    """The values of --task."""
    return list(dict.fromkeys(option for task in TASKS for option in task.options))


def default_columns(option: str | None, sentences: Sequence[Sentence]) -> list[str]:
    for tried in [option] if option else task_options():
        tasks = (task for task in TASKS if tried in task.options)
        if columns := [x for task in tasks for x in task.default_columns(tried, sentences)]:
            return columns
    wanted = f"labels for the task {option}" if option else "labels"
    raise sentences[0].error(f"found no {wanted}; name their field with --target or --columns")


def task_of(column: str, option: str | None, sentences: Sequence[Sentence]) -> type[AnyTask]:
    owners = [task for task in TASKS if column in task.columns]
    return owners[0] if owners else next(x for x in TASKS if x.claims(column, option, sentences))

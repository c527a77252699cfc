"""The table of scorers, and the choice of one for a pair of files."""

from ptnlp.corpus.layout import FILLPRED, MWE, NER
from ptnlp.files.errors import UserError
from ptnlp.scoring.accuracy_scorer import AccuracyScorer
from ptnlp.scoring.base_scorer import Scorer
from ptnlp.scoring.label_fields import field_of_gold, holds_spans, last_label_column, tag_column
from ptnlp.scoring.role_scorer import RoleScorer
from ptnlp.scoring.scored_file import ScoredFile
from ptnlp.scoring.settings import Note, Settings
from ptnlp.scoring.span_scorer import SpanScorer
from ptnlp.scoring.ud_scorer import UDScorer
from ptnlp.scoring.vmwe_scorer import VMWEScorer

# The keys are the values of --task. A new metric is a subclass of Scorer and a row here.
SCORERS: dict[str, type[Scorer]] = {
    "spans": SpanScorer,
    "accuracy": AccuracyScorer,
    "ud": UDScorer,
    "vmwe": VMWEScorer,
    "roles": RoleScorer,
}
TASKS = tuple(SCORERS)


def choose_scorer(
    gold: ScoredFile, system: ScoredFile, settings: Settings, note: Note
) -> tuple[str, Scorer]:
    """Return the task and its scorer. Options that the scorer would ignore are refused."""
    if not (gold.sample and system.sample):
        role, full = ("the system's file", gold) if gold.sample else ("gold", system)
        raise full.first.error(f"the texts differ: this file has words, but {role} has none")
    task = settings.task or _infer_task(gold, system, settings, note)
    scorer = SCORERS[task]
    if scorer is not SpanScorer and (settings.strict or settings.surface):
        option = "--strict" if settings.strict else "--surface"
        raise UserError(f"{option} is for spans, and the task here is {task}; see --task")
    if scorer.has_fixed_fields and (settings.system_field or settings.field not in (None, MWE)):
        raise UserError(f"the task {task} has fields of its own; leave out --field or --task")
    return task, scorer(gold, system, settings, note)


def _infer_task(gold: ScoredFile, system: ScoredFile, settings: Settings, note: Note) -> str:
    if settings.field == MWE:
        return "vmwe"
    if field := field_of_gold(gold, system, settings.field):
        return _task_of(gold, field)
    if settings.system_field:
        return _task_of(system, settings.system_field)
    if gold.has(FILLPRED) or system.has(FILLPRED):
        return "roles"
    if system.is_plain:
        return _task_of(system, tag_column(system) if gold.has(NER) else last_label_column(system))
    if MWE in gold.columns:
        return "vmwe"
    if not gold.has(NER):
        return "ud"
    if gold.has("UPOS") and system.has("UPOS"):
        note(f"scoring the spans in {NER}; --task ud scores tags and lemmas")
    return "spans"


def _task_of(file: ScoredFile, field: str) -> str:
    return "spans" if holds_spans(file, field) else "accuracy"

"""From two streams of sentences, or conlleval's one, to a report."""

from collections.abc import Callable, Iterable

from ptnlp.text.errors import UserError
from ptnlp.text.layout import MWE
from ptnlp.text.scoring.accuracy_scorer import AccuracyScorer
from ptnlp.text.scoring.alignment import align
from ptnlp.text.scoring.choice import (
    ROLES,
    SPANS,
    UD,
    VMWE,
    Settings,
    choose_fields,
    choose_task,
    combined_fields,
)
from ptnlp.text.scoring.inputs import Field, Input, Note
from ptnlp.text.scoring.passage import Passage
from ptnlp.text.scoring.report import Confusion, Report
from ptnlp.text.scoring.role_scorer import RoleScorer
from ptnlp.text.scoring.span_scorer import SpanScorer
from ptnlp.text.scoring.tally import Scorer, Tally
from ptnlp.text.scoring.ud_scorer import UDScorer
from ptnlp.text.scoring.vmwe_scorer import VMWEScorer
from ptnlp.text.sentence import Sentence

# The scorers of the tasks whose fields are fixed.
OWN_FIELDS: dict[str, Callable[[Input, Input, Note], Scorer]] = {
    UD: UDScorer,
    VMWE: VMWEScorer,
    ROLES: RoleScorer,
}


def evaluate(
    gold: Iterable[Sentence],
    system: Iterable[Sentence] | None,
    settings: Settings,
    note: Note,
    train: Iterable[Sentence] | None = None,
) -> Report | None:
    """Without `system`, gold's last column is the prediction. Empty input has no report."""
    ours = Input(gold)
    theirs = ours if system is None else Input(system)
    if not (ours.sample or theirs.sample):
        return None
    if not (ours.sample and theirs.sample):
        role, other = ("the system's file", ours) if ours.sample else ("gold", theirs)
        raise other.first.error(f"the texts differ: this file has words, but {role} has none")
    if system is None:
        settings = combined_fields(ours, settings, note)
        passages: Iterable[Passage] = (Passage([sentence], [sentence]) for sentence in ours)
    else:
        passages = align(iter(ours), iter(theirs))
    task = choose_task(ours, theirs, settings, note)
    scorer = _make_scorer(task, ours, theirs, settings, note)
    if train is not None:
        if not (known := Input(train)).sample:
            raise UserError("the training data has no words")
        scorer.learn(known)
    tally = Tally(with_confusions=settings.n_confusions > 0)
    for passage in passages:
        scorer.count(passage, tally)
    tables = scorer.tables(tally)
    confusions = {
        field: [Confusion(*labels, times) for labels, times in found]
        for field, counter in tally.confusions.items()
        if (found := counter.most_common(settings.n_confusions))
    }
    return Report(task, settings.strict, tables, confusions if tally.with_confusions else None)


def _make_scorer(task: str, gold: Input, system: Input, settings: Settings, note: Note) -> Scorer:
    if settings.strict and task != SPANS:
        raise UserError(f"--strict is for spans, and the task here is {task}; see --task")
    if task in OWN_FIELDS:
        if settings.system_field or settings.field not in (None, MWE):
            raise UserError(f"the task {task} has fields of its own; leave out --field or --task")
        return OWN_FIELDS[task](gold, system, note)
    names = choose_fields(task, gold, system, settings, note)
    fields = Field(names[0], gold), Field(names[1], system)
    return SpanScorer(*fields, settings, note) if task == SPANS else AccuracyScorer(*fields, note)

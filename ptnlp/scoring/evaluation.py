"""From streams of sentences to a report."""

from collections import deque
from collections.abc import Iterable
from itertools import tee

from ptnlp.corpus.sentence import Sentence
from ptnlp.files.errors import UserError
from ptnlp.scoring.choice import Settings, combined_fields
from ptnlp.scoring.comparison import compare, run_in_step
from ptnlp.scoring.coverage import Coverage, HasVectors, counting_forms
from ptnlp.scoring.inputs import Input, Note
from ptnlp.scoring.report import Confusion, Report
from ptnlp.scoring.run import Run
from ptnlp.scoring.span_scorer import SpanScorer

INFERRED = Settings()


def evaluate(
    gold: Iterable[Sentence],
    system: Iterable[Sentence] | None,
    settings: Settings = INFERRED,
    note: Note = lambda remark: None,
    train: Iterable[Sentence] | None = None,
    *,
    other: Iterable[Sentence] | None = None,
    has_vectors: HasVectors | None = None,
) -> Report | None:
    """Without `system`, gold's last column is the prediction. Empty input has no report.

    `other` is a second system, to compare with. `settings.oov` asks for out-of-vocabulary rates,
    against `train` and against `has_vectors`. Each stream is read once, and no sentence is changed.
    """
    coverage = Coverage()
    if settings.oov:
        gold = counting_forms(gold, coverage.gold)
        train = None if train is None else counting_forms(train, coverage.train)
    gold, gold_again = (gold, ()) if other is None else tee(gold)
    ours = Input(gold)
    theirs = ours if system is None else Input(system)
    if not (ours.sample or theirs.sample):
        return None
    chosen = combined_fields(ours, settings, note) if system is None else settings
    run = Run(ours, theirs, chosen, note)
    if train is not None:
        if not (known := Input(train)).sample:
            raise UserError("the training data has no words")
        run.scorer.learn(known)

    comparison = None
    if other is None:
        deque(run.steps(), maxlen=0)
        tables = run.tables()
    else:
        others = Input(other)
        if others.sample and others.columns != theirs.columns:
            # The prediction is then elsewhere than in conlleval's one file.
            chosen = chosen._replace(system_field=settings.system_field)
        rival = _rival(run, Input(gold_again), others, chosen, note)
        outcomes = run_in_step(run, rival)
        tables = run.tables()
        rival.tables()  # Refuses a file with nothing to score.
        comparison = compare(run, rival, outcomes, settings.seed)
    if settings.oov:
        spans = run.scorer if isinstance(run.scorer, SpanScorer) else None
        tables += coverage.tables(spans, has_vectors)
    for remark in settings.label_map.remarks() if settings.label_map else ():
        note(remark)
    return Report(run.task, settings.strict, tables, _confusions(run, settings), comparison)


def _rival(run: Run, gold: Input, other: Input, settings: Settings, note: Note) -> Run:
    if not other.sample:
        raise gold.first.error("the texts differ: this file has words, but --compare's has none")
    settings = settings._replace(task=run.task, n_confusions=0, surface=False, oov=False)
    rival = Run(gold, other, settings, lambda remark: note(f"--compare: {remark}"))
    if rival.gold_field != run.gold_field:
        message = (
            f"has tags like gold's {rival.gold_field}, and the system like its {run.gold_field}"
        )
        raise UserError(f"{message}; see --field", other.first.source)
    return rival


def _confusions(run: Run, settings: Settings) -> dict[str, list[Confusion]] | None:
    if not settings.n_confusions:
        return None
    return {
        field: [Confusion(*labels, times) for labels, times in found]
        for field, counter in run.tally.confusions.items()
        if (found := counter.most_common(settings.n_confusions))
    }

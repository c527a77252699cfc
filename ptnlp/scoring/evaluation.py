"""The entry point of scoring: gold and system sentences in, a report out."""

from collections import Counter, deque
from collections.abc import Iterable
from itertools import tee

from ptnlp.corpus.sentence import Sentence
from ptnlp.files.errors import UserError
from ptnlp.scoring.base_scorer import Scorer
from ptnlp.scoring.bootstrap import compare, run_in_step
from ptnlp.scoring.label_fields import combined_fields
from ptnlp.scoring.oov_rates import HasVectors, counting_forms, oov_tables
from ptnlp.scoring.report import Confusion, Report
from ptnlp.scoring.scored_file import ScoredFile
from ptnlp.scoring.scorers import choose_scorer
from ptnlp.scoring.settings import Note, Settings
from ptnlp.scoring.span_scorer import SpanScorer


def evaluate(
    gold: Iterable[Sentence],
    system: Iterable[Sentence] | None,
    settings: Settings,
    note: Note,
    train: Iterable[Sentence] | None = None,
    *,
    other: Iterable[Sentence] | None = None,
    has_vectors: HasVectors | None = None,
) -> Report | None:
    """Without `system`, gold's last column is the prediction. Empty input gives None.

    `other` is a second system, to compare with. `settings.oov` asks for out-of-vocabulary rates,
    against `train` and against `has_vectors`. Each stream is read once, and no sentence is changed.
    """
    gold_forms, train_forms = Counter[str](), Counter[str]()
    if settings.oov:
        gold = counting_forms(gold, gold_forms)
        train = None if train is None else counting_forms(train, train_forms)
    gold, gold_again = (gold, ()) if other is None else tee(gold)
    gold_file = ScoredFile(gold)
    system_file = gold_file if system is None else ScoredFile(system)
    if not (gold_file.sample or system_file.sample):
        return None
    chosen = combined_fields(gold_file, settings, note) if system is None else settings
    task, scorer = choose_scorer(gold_file, system_file, chosen, note)
    if train is not None:
        if not (train_file := ScoredFile(train)).sample:
            raise UserError("the training data has no words")
        scorer.learn(train_file)

    comparison = None
    if other is None:
        deque(scorer.steps(), maxlen=0)
        tables = scorer.tables()
    else:
        other_file = ScoredFile(other)
        if other_file.sample and other_file.columns != system_file.columns:
            # The column inferred for the first system does not apply to a file with other columns.
            chosen = chosen._replace(system_field=settings.system_field)
        chosen = chosen._replace(task=task, n_confusions=0, surface=False, oov=False)
        rival = _rival(scorer, ScoredFile(gold_again), other_file, chosen, note)
        outcomes = run_in_step(scorer, rival)
        tables = scorer.tables()
        rival.tables()  # Refuses a file with nothing to score.
        comparison = compare(scorer, rival, outcomes, settings.seed)
    if settings.oov:
        spans = scorer if isinstance(scorer, SpanScorer) else None
        tables += oov_tables(gold_forms, train_forms, spans, has_vectors)
    for remark in settings.label_map.remarks() if settings.label_map else ():
        note(remark)
    return Report(task, settings.strict, tables, _confusions(scorer, settings), comparison)


def _rival(
    scorer: Scorer, gold: ScoredFile, other: ScoredFile, settings: Settings, note: Note
) -> Scorer:
    if not other.sample:
        raise gold.first.error("the texts differ: this file has words, but --compare's has none")
    _, rival = choose_scorer(gold, other, settings, lambda remark: note(f"--compare: {remark}"))
    if rival.gold_field != scorer.gold_field:
        message = (
            f"has tags like gold's {rival.gold_field}, and the system like its {scorer.gold_field}"
        )
        raise UserError(f"{message}; see --field", other.first.source)
    return rival


def _confusions(scorer: Scorer, settings: Settings) -> dict[str, list[Confusion]] | None:
    if not settings.n_confusions:
        return None
    return {
        field: [Confusion(*labels, times) for labels, times in found]
        for field, counter in scorer.confusions.items()
        if (found := counter.most_common(settings.n_confusions))
    }

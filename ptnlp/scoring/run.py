"""One system going through gold, with the scorer that its task calls for."""

from collections.abc import Callable, Iterable, Iterator

from ptnlp.corpus.layout import MWE
from ptnlp.files.errors import UserError
from ptnlp.scoring.accuracy_scorer import AccuracyScorer
from ptnlp.scoring.alignment import align
from ptnlp.scoring.choice import ROLES, SPANS, UD, VMWE, Settings, choose_fields, choose_task
from ptnlp.scoring.counts import Counts
from ptnlp.scoring.inputs import Field, Input, Note
from ptnlp.scoring.role_scorer import RoleScorer
from ptnlp.scoring.span_scorer import SpanScorer
from ptnlp.scoring.stretch import Stretch
from ptnlp.scoring.tally import Scorer, Table, Tally
from ptnlp.scoring.ud_scorer import UDScorer
from ptnlp.scoring.vmwe_scorer import VMWEScorer

# The scorers of the tasks whose fields are fixed.
OWN_FIELDS: dict[str, Callable[[Input, Input, Settings, Note], Scorer]] = {
    UD: UDScorer,
    VMWE: VMWEScorer,
    ROLES: RoleScorer,
}


class Run:
    """In conlleval's one file, `system` is `gold` itself."""

    def __init__(self, gold: Input, system: Input, settings: Settings, note: Note) -> None:
        if not (gold.sample and system.sample):
            role, full = ("the system's file", gold) if gold.sample else ("gold", system)
            raise full.first.error(f"the texts differ: this file has words, but {role} has none")
        self._gold, self._system = gold, system
        self.task = choose_task(gold, system, settings, note)
        self.gold_field: str | None = None
        self.scorer = self._make_scorer(settings, note)
        self.tally = Tally(with_confusions=settings.n_confusions > 0)

    def steps(self) -> Iterator[int]:
        """Count a stretch at a time, and say how many of gold's sentences are done."""
        stretches: Iterable[Stretch] = (
            (Stretch([sentence], [sentence]) for sentence in self._gold)
            if self._system is self._gold
            else align(iter(self._gold), iter(self._system))
        )
        done = 0
        for stretch in stretches:
            self.scorer.count(stretch, self.tally)
            done += len(stretch.gold)
            yield done

    def headline(self) -> dict[str, Counts]:
        return self.scorer.headline(self.tally)

    def tables(self) -> list[Table]:
        return self.scorer.tables(self.tally)

    def _make_scorer(self, settings: Settings, note: Note) -> Scorer:
        task, gold, system = self.task, self._gold, self._system
        if task != SPANS and (settings.strict or settings.surface):
            option = "--strict" if settings.strict else "--surface"
            raise UserError(f"{option} is for spans, and the task here is {task}; see --task")
        if task in OWN_FIELDS:
            if settings.system_field or settings.field not in (None, MWE):
                message = f"the task {task} has fields of its own; leave out --field or --task"
                raise UserError(message)
            return OWN_FIELDS[task](gold, system, settings, note)
        self.gold_field, system_field = choose_fields(task, gold, system, settings, note)
        scorer = SpanScorer if task == SPANS else AccuracyScorer
        return scorer(Field(self.gold_field, gold), Field(system_field, system), settings, note)

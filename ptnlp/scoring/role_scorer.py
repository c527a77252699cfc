"""Labelled precision, recall and F1 of semantic roles, given the predicates."""

from collections import Counter, deque
from itertools import zip_longest

from ptnlp.corpus.labels import ClassNames
from ptnlp.corpus.sentence import Sentence
from ptnlp.corpus.spans import Span
from ptnlp.files.errors import UserError, excerpt
from ptnlp.formats.propositions import predicates
from ptnlp.scoring.choice import Settings
from ptnlp.scoring.counts import Counts
from ptnlp.scoring.inputs import Input, Note
from ptnlp.scoring.places import place_spans
from ptnlp.scoring.stretch import Stretch
from ptnlp.scoring.tally import OVERALL, Table, Tally, figures_of


class RoleScorer:
    def __init__(self, gold: Input, system: Input, settings: Settings, note: Note) -> None:
        self._gold, self._map, self._note = gold, settings.label_map, note
        self._classes = ClassNames()

    def learn(self, train: Input) -> None:
        """Roles have no seen and unseen, but --oov counts the words as they are read."""
        deque(train, maxlen=0)

    def count(self, stretch: Stretch, tally: Tally) -> None:
        gold, system = _propositions(stretch.gold), _propositions(stretch.system)
        _require_same_predicates(stretch, list(gold), list(system))
        classes = tally.counts["classes"]
        for pair in zip(gold.values(), system.values(), strict=True):
            roles = map(self._classes.spans, pair)
            ours, theirs = place_spans(
                stretch, *(map(self._map.spans, roles) if self._map else roles)
            )
            correct = Counter(s[:2] for s in ours) & Counter(s[:2] for s in theirs)
            classes.gold.update(span.label for span in ours)
            classes.system.update(span.label for span in theirs)
            classes.correct.update(label for label, _ in correct.elements())
            tally.add_span_labels("role", ours, theirs)

    def headline(self, tally: Tally) -> dict[str, Counts]:
        return {"F1": tally.counts["classes"].overall()}

    def tables(self, tally: Tally) -> list[Table]:
        classes = tally.counts["classes"]
        overall = classes.overall()
        if not overall.gold:
            message = "no word has a semantic role; give the annotated file as gold"
            raise UserError(message, self._gold.first.source)
        if not overall.system:
            self._note("the system gives no role at all; is it the blind file?")
        return [
            Table("roles", "role", {OVERALL: overall.figures()}, figures_of(classes.by_class()))
        ]


def _propositions(sentences: list[Sentence]) -> dict[Span, list[Span]]:
    """Each predicate of one side of a stretch, with its arguments."""
    found, offset = {}, 0
    for sentence in sentences:
        for position, column in predicates(sentence):
            roles = enumerate(sentence.values(column), offset)
            arguments = [Span(role, (i,)) for i, role in roles if role not in ("_", "")]
            found[Span("", (offset + position,))] = arguments
        offset += len(sentence.words)
    return found


def _require_same_predicates(stretch: Stretch, gold: list[Span], system: list[Span]) -> None:
    placed = place_spans(stretch, gold, system)
    for index, (ours, theirs) in enumerate(zip_longest(*placed)):
        if ours and theirs and ours.place == theirs.place:
            continue
        is_gold = not theirs or (ours and ours.place < theirs.place)
        own, other = stretch[:2] if is_gold else (stretch.system, stretch.gold)
        position = (gold if is_gold else system)[index].start
        for sentence in own:
            if position < len(sentence.words):
                raise sentence.error(
                    f"the predicates differ: {excerpt(sentence.forms()[position])} is one here, "
                    f"but not in the sentence at {other[0].source}:{other[0].line}; "
                    "run the system on gold's predicates",
                    position,
                )
            position -= len(sentence.words)

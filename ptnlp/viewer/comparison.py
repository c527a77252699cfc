"""Gold's text, marked with what a system got right and wrong."""

from collections import defaultdict, deque
from collections.abc import Iterable, Iterator

from ptnlp.corpus.labels import ClassNames
from ptnlp.corpus.sentence import Sentence
from ptnlp.corpus.spans import Span
from ptnlp.files.errors import UserError
from ptnlp.query.finding import REMEDY, Found, SpanFinder
from ptnlp.query.selection import Selection
from ptnlp.query.whereabouts import Located, located
from ptnlp.query.written import Written
from ptnlp.scoring.alignment import align
from ptnlp.scoring.inputs import Input
from ptnlp.scoring.places import place_spans
from ptnlp.scoring.stretch import Stretch
from ptnlp.viewer.marks import CORRECT, MISLABELLED, MISSED, SPURIOUS, Line, Mark, extents


def compared_lines(
    gold: Iterable[Sentence],
    system: Iterable[Sentence],
    gold_field: str | None,
    system_field: str | None,
    selection: Selection,
) -> Iterator[Line]:
    """Entities and expressions are each compared only if both sides have them."""
    places: deque[Located] = deque()
    ours, theirs = Input(_remembering(gold, places)), Input(system)
    if not (ours.sample or theirs.sample):
        return
    if not (ours.sample and theirs.sample):
        first = (ours if ours.sample else theirs).first
        raise first.error("the texts differ: this file has words, but the other has none")
    if not gold_field and system_field and not ours.is_plain and ours.has(system_field):
        gold_field = system_field
    classes = ClassNames()
    gold_finder, system_finder = SpanFinder(gold_field, classes), SpanFinder(system_field, classes)
    our_kinds, their_kinds = _first_kinds(ours, gold_finder, theirs, system_finder)
    for stretch in align(iter(ours), iter(theirs)):
        place, *_ = [places.popleft() for _ in stretch.gold]
        expected = _found_in(stretch.gold, gold_finder, Selection())
        predicted = _found_in(stretch.system, system_finder, selection)
        # A file that writes nothing outside entities may show its first one late.
        our_kinds.update(filter(expected.get, expected))
        their_kinds.update(filter(predicted.get, predicted))
        written = Written(stretch.gold)
        marks = [
            mark
            for kind in sorted(our_kinds & their_kinds)
            for mark in _judge(stretch, written, expected[kind], predicted[kind])
            if selection.wants(mark.label) | selection.wants(mark.expected or mark.label)
        ]
        marks.sort(key=lambda mark: mark.parts)
        yield Line(place.document, place.sentence_id, written.text, marks)


def _remembering(sentences: Iterable[Sentence], places: deque[Located]) -> Iterator[Sentence]:
    for place in located(sentences):
        places.append(place)
        yield place.sentence


def _first_kinds(
    gold: Input, gold_finder: SpanFinder, system: Input, system_finder: SpanFinder
) -> tuple[set[bool], set[bool]]:
    ours = {kind for sentence in gold.sample for kind in gold_finder.kinds(sentence)}
    theirs = {kind for sentence in system.sample for kind in system_finder.kinds(sentence)}
    if not ours:
        message = (
            "gold has no entities or expressions; give the annotated file, or see --gold-field"
        )
        raise UserError(message, gold.first.source)
    if not ours & theirs:
        what = "expressions" if all(ours) else "entities"
        raise UserError(f"no {what} to compare with gold's; {REMEDY}", system.first.source)
    return ours, theirs


def _found_in(
    sentences: list[Sentence], finder: SpanFinder, selection: Selection
) -> dict[bool, list[Found]]:
    """The trusted spans of each kind, with words counted from the start of the stretch."""
    by_kind: dict[bool, list[Found]] = {False: [], True: []}
    offset = 0
    for sentence in sentences:
        for found in finder.find(sentence):
            if selection.trusts(found, sentence):
                span = Span(found.span.label, tuple(offset + p for p in found.span.positions))
                by_kind[found.is_expression].append(found._replace(span=span))
        offset += len(sentence.words)
    return by_kind


def _judge(
    stretch: Stretch, written: Written, expected: list[Found], predicted: list[Found]
) -> Iterator[Mark]:
    gold, system = place_spans(stretch, [f.span for f in expected], [f.span for f in predicted])
    unmatched = defaultdict(list)
    for span in gold:
        unmatched[span.place].append(span)
    # Equal classes pair off first, in case several spans have one place.
    wrong = []
    for span, found in zip(system, predicted, strict=True):
        mark = Mark(span.label, extents(written, span.gold_words), found.confidence, CORRECT)
        rivals = unmatched[span.place]
        if twin := next((rival for rival in rivals if rival.label == span.label), None):
            rivals.remove(twin)
            yield mark
        else:
            wrong.append((mark, rivals))
    for mark, rivals in wrong:
        if rivals:
            yield mark._replace(verdict=MISLABELLED, expected=rivals.pop().label)
        else:
            yield mark._replace(verdict=SPURIOUS)
    for rivals in unmatched.values():
        for span in rivals:
            yield Mark(span.label, extents(written, span.gold_words), verdict=MISSED)

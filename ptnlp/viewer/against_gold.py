"""Gold's text, marked with what a system got right and wrong."""

from collections import defaultdict, deque
from collections.abc import Iterable, Iterator

from ptnlp.corpus.labels import ClassNames
from ptnlp.corpus.sentence import Sentence
from ptnlp.corpus.spans import Span
from ptnlp.files.errors import UserError
from ptnlp.query.selection import Selection
from ptnlp.query.sentence_ids import LocatedSentence, located
from ptnlp.query.sentence_text import SentenceText
from ptnlp.query.span_finder import REMEDY, FoundSpan, SpanFinder
from ptnlp.scoring.alignment import align
from ptnlp.scoring.scored_file import ScoredFile
from ptnlp.scoring.shared_offsets import place_spans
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
    ids: deque[LocatedSentence] = deque()
    gold_file, system_file = ScoredFile(_recording_ids(gold, ids)), ScoredFile(system)
    if not (gold_file.sample or system_file.sample):
        return
    if not (gold_file.sample and system_file.sample):
        first = (gold_file if gold_file.sample else system_file).first
        raise first.error("the texts differ: this file has words, but the other has none")
    if not gold_field and system_field and not gold_file.is_plain and gold_file.has(system_field):
        gold_field = system_field
    classes = ClassNames()
    gold_finder, system_finder = SpanFinder(gold_field, classes), SpanFinder(system_field, classes)
    gold_kinds, system_kinds = _kinds_in_samples(gold_file, gold_finder, system_file, system_finder)
    for stretch in align(iter(gold_file), iter(system_file)):
        where, *_ = [ids.popleft() for _ in stretch.gold]
        expected = _found_in(stretch.gold, gold_finder, Selection())
        predicted = _found_in(stretch.system, system_finder, selection)
        # A file that writes nothing outside entities may have had none in its sample.
        gold_kinds.update(filter(expected.get, expected))
        system_kinds.update(filter(predicted.get, predicted))
        written = SentenceText(stretch.gold)
        marks = [
            mark
            for kind in sorted(gold_kinds & system_kinds)
            for mark in _judge(stretch, written, expected[kind], predicted[kind])
            if selection.wants(mark.label) | selection.wants(mark.expected or mark.label)
        ]
        marks.sort(key=lambda mark: mark.parts)
        yield Line(where.document, where.sentence_id, written.text, marks)


def _recording_ids(
    sentences: Iterable[Sentence], ids: deque[LocatedSentence]
) -> Iterator[Sentence]:
    for where in located(sentences):
        ids.append(where)
        yield where.sentence


def _kinds_in_samples(
    gold: ScoredFile, gold_finder: SpanFinder, system: ScoredFile, system_finder: SpanFinder
) -> tuple[set[bool], set[bool]]:
    gold_kinds = {kind for sentence in gold.sample for kind in gold_finder.kinds(sentence)}
    system_kinds = {kind for sentence in system.sample for kind in system_finder.kinds(sentence)}
    if not gold_kinds:
        message = (
            "gold has no entities or expressions; give the annotated file, or see --gold-field"
        )
        raise UserError(message, gold.first.source)
    if not gold_kinds & system_kinds:
        what = "expressions" if all(gold_kinds) else "entities"
        raise UserError(f"no {what} to compare with gold's; {REMEDY}", system.first.source)
    return gold_kinds, system_kinds


def _found_in(
    sentences: list[Sentence], finder: SpanFinder, selection: Selection
) -> dict[bool, list[FoundSpan]]:
    """Return the confident enough spans of each kind, positioned within the stretch."""
    by_kind: dict[bool, list[FoundSpan]] = {False: [], True: []}
    offset = 0
    for sentence in sentences:
        for found in finder.find(sentence):
            if selection.trusts(found, sentence):
                span = Span(found.span.label, tuple(offset + p for p in found.span.positions))
                by_kind[found.is_expression].append(found._replace(span=span))
        offset += len(sentence.words)
    return by_kind


def _judge(
    stretch: Stretch, written: SentenceText, expected: list[FoundSpan], predicted: list[FoundSpan]
) -> Iterator[Mark]:
    gold, system = place_spans(stretch, [f.span for f in expected], [f.span for f in predicted])
    unmatched = defaultdict(list)
    for span in gold:
        unmatched[span.place].append(span)
    # Spans of the same class are matched first, in case several cover the same text.
    wrong = []
    for span, found in zip(system, predicted, strict=True):
        mark = Mark(span.label, extents(written, span.gold_words), found.confidence, CORRECT)
        candidates = unmatched[span.place]
        if match := next(
            (candidate for candidate in candidates if candidate.label == span.label), None
        ):
            candidates.remove(match)
            yield mark
        else:
            wrong.append((mark, candidates))
    for mark, candidates in wrong:
        if candidates:
            yield mark._replace(verdict=MISLABELLED, expected=candidates.pop().label)
        else:
            yield mark._replace(verdict=SPURIOUS)
    for candidates in unmatched.values():
        for span in candidates:
            yield Mark(span.label, extents(written, span.gold_words), verdict=MISSED)

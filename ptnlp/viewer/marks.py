"""What is shown, whatever the medium: lines of text with marks over them."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from ptnlp.corpus.sentence import Sentence
from ptnlp.files.streams import STDIN, source_name
from ptnlp.query.finding import SpanFinder
from ptnlp.query.selection import Selection
from ptnlp.query.whereabouts import located
from ptnlp.query.written import Written

VERDICTS = CORRECT, MISSED, SPURIOUS, MISLABELLED = "correct", "missed", "spurious", "mislabelled"
NAMELESS = source_name(STDIN)

# Where a stretch of a line starts and ends, in characters.
Extent = tuple[int, int]


class Mark(NamedTuple):
    label: str
    parts: list[Extent]
    confidence: float | None = None
    # Only beside gold.
    verdict: str | None = None
    # Gold's class for a span that is mislabelled.
    expected: str | None = None

    @property
    def is_error(self) -> bool:
        return self.verdict not in (None, CORRECT)


class Line(NamedTuple):
    """A sentence or, where gold and system break them differently, a few."""

    document: str
    sentence: str
    text: str
    marks: list[Mark]

    @property
    def has_errors(self) -> bool:
        return any(mark.is_error for mark in self.marks)


class Headings:
    """A document's name stands before the first of its lines that is shown."""

    def __init__(self) -> None:
        self._document = NAMELESS

    def before(self, line: Line) -> str | None:
        previous, self._document = self._document, line.document
        return None if line.document == previous else line.document


def marked_lines(
    sentences: Iterable[Sentence], field: str | None, selection: Selection
) -> Iterator[Line]:
    finder = SpanFinder(field)
    for place in located(finder.requiring_spans(sentences)):
        written = Written([place.sentence])
        marks = [
            Mark(found.span.label, extents(written, found.span.positions), found.confidence)
            for found in finder.find(place.sentence)
            if selection.wants(found.span.label) and selection.trusts(found, place.sentence)
        ]
        yield Line(place.document, place.sentence_id, written.text, marks)


def extents(written: Written, positions: Sequence[int]) -> list[Extent]:
    runs = written.runs(positions) if positions else []
    return [(written.starts[first], written.ends[last]) for first, last in runs]

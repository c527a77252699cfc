"""What both the terminal and the page show: lines of text with marked spans."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from ptnlp.corpus.sentence import Sentence
from ptnlp.files.streams import STDIN, source_name
from ptnlp.query.selection import Selection
from ptnlp.query.sentence_ids import located
from ptnlp.query.sentence_text import SentenceText
from ptnlp.query.span_finder import SpanFinder

VERDICTS = CORRECT, MISSED, SPURIOUS, MISLABELLED = "correct", "missed", "spurious", "mislabelled"
NAMELESS = source_name(STDIN)

# The start and end of a part of a line, in characters.
Extent = tuple[int, int]


class Mark(NamedTuple):
    label: str
    parts: list[Extent]
    confidence: float | None = None
    # Set only when comparing with gold.
    verdict: str | None = None
    # Gold's class for a span that is mislabelled.
    expected: str | None = None

    @property
    def is_error(self) -> bool:
        return self.verdict not in (None, CORRECT)


class Line(NamedTuple):
    """One sentence, or several where gold and the system break sentences differently."""

    document: str
    sentence: str
    text: str
    marks: list[Mark]

    @property
    def has_errors(self) -> bool:
        return any(mark.is_error for mark in self.marks)


class Headings:
    """Gives a document's name once, for the first of its lines that is shown."""

    def __init__(self) -> None:
        self._document = NAMELESS

    def before(self, line: Line) -> str | None:
        previous, self._document = self._document, line.document
        return None if line.document == previous else line.document


def marked_lines(
    sentences: Iterable[Sentence], field: str | None, selection: Selection
) -> Iterator[Line]:
    finder = SpanFinder(field)
    for where in located(finder.requiring_spans(sentences)):
        written = SentenceText([where.sentence])
        marks = [
            Mark(found.span.label, extents(written, found.span.positions), found.confidence)
            for found in selection.choose(finder.find(where.sentence), where.sentence)
        ]
        yield Line(where.document, where.sentence_id, written.text, marks)


def extents(written: SentenceText, positions: Sequence[int]) -> list[Extent]:
    runs = written.runs(positions) if positions else []
    return [(written.starts[first], written.ends[last]) for first, last in runs]

"""One record for each entity or expression in a stream of sentences."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from ptnlp.corpus.documents import Meta
from ptnlp.corpus.sentence import Sentence
from ptnlp.query.citation_forms import citation_form
from ptnlp.query.selection import Selection
from ptnlp.query.sentence_ids import LocatedSentence, located
from ptnlp.query.sentence_text import SentenceText, WordRun
from ptnlp.query.span_finder import FoundSpan, SpanFinder

CONTEXT_CHARACTERS = 60
ELLIPSIS = "…"


class MentionPart(NamedTuple):
    """A continuous part of a mention."""

    start: int | None
    end: int | None
    text: str


class Mention(NamedTuple):
    """Offsets count characters of the original, and are None where the input has no TokenRange."""

    document: str
    sentence: str
    start: int | None
    end: int | None
    label: str
    # The text from `start` to `end`, gaps included.
    text: str
    # The lemmas of the span's words; None if the sentence has no lemmas.
    lemmas: tuple[str, ...] | None
    confidence: float | None
    # One line of the sentence around the span, with each part in square brackets.
    context: str
    parts: tuple[MentionPart, ...]
    # The positions of the span's words in their sentence, counted from 0.
    positions: tuple[int, ...]
    # An expression's lemmas as a dictionary lists it, verb first; None for any other span.
    citation_form: str | None = None
    # The fields of the document.
    meta: Meta = Meta()


def find_mentions(
    sentences: Iterable[Sentence],
    *,
    field: str | None = None,
    selection: Selection | None = None,
    context: int = CONTEXT_CHARACTERS,
) -> Iterator[Mention]:
    """The spans of `field`, or else all entities and expressions, in the order of the text.

    `context` is the most characters shown on either side. The sentences are left as they are.
    """
    finder, selection = SpanFinder(field), selection or Selection()
    for where in located(finder.requiring_spans(sentences)):
        if chosen := selection.choose(finder.find(where.sentence), where.sentence):
            yield from mentions_of(where, chosen, context)


def mentions_of(
    where: LocatedSentence, spans: Iterable[FoundSpan], context: int
) -> Iterator[Mention]:
    """The records of some spans of one sentence."""
    sentence = where.sentence
    written, name, lemmas = SentenceText([sentence]), where.sentence_id, _lemmas(sentence)
    for span, is_expression, confidence in spans:
        label, positions = span
        runs = written.runs(positions)
        parts = tuple([_part(written, sentence, run) for run in runs])
        yield Mention(
            where.document,
            name,
            parts[0].start,
            parts[-1].end,
            label,
            written.text[written.starts[positions[0]] : written.ends[positions[-1]]],
            tuple([lemmas[position] for position in positions]) if lemmas else None,
            confidence,
            _context(written, runs, context),
            parts,
            positions,
            citation_form(sentence, span, lemmas) if lemmas and is_expression else None,
            where.meta,
        )


def _lemmas(sentence: Sentence) -> list[str] | None:
    """Return the sentence's lemmas, if it has any, with the form in place of a missing one."""
    lemmas = sentence.values("LEMMA") if "LEMMA" in sentence.layout.columns else []
    if (n_missing := lemmas.count("_")) in (0, len(lemmas)):
        return None if n_missing == len(lemmas) else lemmas
    pairs = zip(sentence.forms(), lemmas, strict=True)
    return [form if lemma == "_" else lemma for form, lemma in pairs]


def _part(written: SentenceText, sentence: Sentence, run: WordRun) -> MentionPart:
    first, last = run
    text = written.text[written.starts[first] : written.ends[last]]
    start, end = written.offsets(sentence, first)
    return MentionPart(start, end if first == last else written.offsets(sentence, last)[1], text)


def _context(written: SentenceText, runs: Sequence[WordRun], width: int) -> str:
    text = written.text
    start = end = written.starts[runs[0][0]]
    middle = ""
    for first, last in runs:
        left, right = written.starts[first], written.ends[last]
        middle, end = f"{middle}{text[end:left]}[{text[left:right]}]", right
    before, after = text[max(start - width, 0) : start], text[end : end + width]
    if start > width:
        before = f"{ELLIPSIS} {text[start - width - 1 : start].partition(' ')[2]}"
    if end + width < len(text):
        after = f"{text[end : end + width + 1].rpartition(' ')[0]} {ELLIPSIS}"
    line = f"{before}{middle}{after}"
    return line.strip() if line.isprintable() and "  " not in line else " ".join(line.split())

"""A pattern's matches in a passage or a stream of sentences, and the ways to show them."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, islice
from operator import itemgetter
from typing import NamedTuple

from ptnlp.corpus.sentence import Sentence
from ptnlp.corpus.spans import Span
from ptnlp.files.errors import UserError
from ptnlp.files.escaping import on_one_line
from ptnlp.formats.passages import Passage
from ptnlp.formats.reader import parse_passage
from ptnlp.query.mentions import Mention, mentions_of
from ptnlp.query.patterns.keys import describe_missing, has_field
from ptnlp.query.patterns.pattern import WordPattern
from ptnlp.query.patterns.sieve import Sieve
from ptnlp.query.sentence_ids import LocatedSentence, located
from ptnlp.query.sentence_text import SentenceText
from ptnlp.query.span_finder import FoundSpan

WINDOW_SENTENCES = 200


class Searched(NamedTuple):
    # Of a sentence that cannot match, there may be only the comments, or nothing.
    sentences: list[Sentence | list[str]]
    # The fields that the pattern needs and no word has; None if there are no words.
    missing: list[str] | None
    # What ended the sentences early.
    error: UserError | None


class Search:
    def __init__(self, pattern: str) -> None:
        self._pattern = WordPattern(pattern)
        self._sieve = Sieve(self._pattern.tree)

    def read(self, passage: Passage) -> Searched:
        """The sentences worth matching. If they do not show every field needed, it takes all."""
        if self._sieve.can_sift(passage):
            searched = self._collect(self._sieve.sift(passage))
            if searched.missing == []:
                return searched
        return self._collect(parse_passage(passage))

    def spans(self, sentences: Sequence[Sentence]) -> dict[Sentence, list[Span]]:
        """The sentences that match, in order, with their matches. These have no class."""
        return {
            sentences[number]: [Span.over("", start, end) for _, start, end in ranges]
            for number, ranges in groupby(self._pattern.find(sentences), itemgetter(0))
        }

    def mentions(self, sentences: Iterable[Sentence], context: int) -> Iterator[Mention]:
        places, missing = located(sentences), None
        while window := list(islice(places, WINDOW_SENTENCES)):
            given = [where.sentence for where in window]
            missing = still_missing(missing, self._missing(given))
            found = self.spans(given)
            for where in window:
                if where.sentence in found:
                    yield from as_mentions(where, found[where.sentence], context)
        if missing:
            raise UserError(describe_missing(missing[0]))

    def _collect(self, given: Iterable[Sentence | list[str]]) -> Searched:
        sentences, error = [], None
        try:
            for sentence in given:
                sentences.append(sentence)
        except UserError as caught:
            error = caught
        parsed = [sentence for sentence in sentences if isinstance(sentence, Sentence)]
        return Searched(sentences, self._missing(parsed), error)

    def _missing(self, sentences: Sequence[Sentence]) -> list[str] | None:
        if not any(sentence.words for sentence in sentences):
            return None
        return [field for field in self._pattern.needs if not has_field(sentences, field)]


def still_missing(before: list[str] | None, now: list[str] | None) -> list[str] | None:
    """The fields that two pieces of text both lack, as `Searched` has them."""
    return before if now is None else [x for x in now if before is None or x in before]


def as_mentions(where: LocatedSentence, spans: list[Span], context: int) -> list[Mention]:
    return list(mentions_of(where, [FoundSpan(span, False, None) for span in spans], context))


def concordance_lines(sentence: Sentence, spans: list[Span], width: int) -> Iterator[str]:
    """Keyword in context: every match starts in one column, and the sentence's id ends the line."""
    written = SentenceText([sentence])
    name = on_one_line(LocatedSentence(sentence, "").sentence_id)
    text = written.text
    for span in spans:
        start, end = written.starts[span.start], written.ends[span.end - 1]
        before = on_one_line(text[max(start - width, 0) : start])
        match, after = on_one_line(text[start:end]), on_one_line(text[end : end + width])
        rest = f"[{match}]{after[: max(width - len(match), 0)]}"
        yield f"{before[max(len(before) - width, 0) :]:>{width}}{rest:<{width + 2}}  {name}\n"

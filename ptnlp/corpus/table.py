"""A window's sentences end to end, so that a field is read or filled in a few builtin calls."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import accumulate, chain, pairwise
from typing import TypeVar

from ptnlp.corpus.layout import NER, Layout
from ptnlp.corpus.sentence import Range, Sentence
from ptnlp.corpus.spans import Span

Values = TypeVar("Values", bound=Sequence[object])


class Table:
    """It shares its rows with the sentences. Positions count the words of them all, from 0."""

    def __init__(self, sentences: Sequence[Sentence]) -> None:
        self.sentences = sentences
        self.lengths = [len(sentence.words) for sentence in sentences]
        # Where each sentence starts, and then where the last one ends.
        self.bounds = [0, *accumulate(self.lengths)]

    def split(self, values: Values) -> Iterator[Values]:
        """A value for each word, cut into sentences."""
        return (values[start:end] for start, end in pairwise(self.bounds))  # type: ignore[misc]

    def split_spans(self, spans: Iterable[Span]) -> list[list[Span]]:
        """Each sentence's spans, with positions in that sentence."""
        by_sentence: list[list[Span]] = [[] for _ in self.sentences]
        for span in spans:
            number = bisect_right(self.bounds, span.start) - 1
            by_sentence[number].append(span.shifted(-self.bounds[number]))
        return by_sentence

    def ranges(self) -> list[Range]:
        pairs = zip(self.sentences, self.bounds, strict=False)
        return [
            (at + start, at + end, token) for x, at in pairs for start, end, token in x.ranges()
        ]

    def text_of(self, number: int) -> Sentence:
        """A sentence, for reading its words and their spacing. It may lack new labels."""
        return self.sentences[number]

    def values(self, field: str) -> list[str]:
        """As `Sentence.values`."""
        if (whole := self._whole(field)) is not None:
            values = whole.stated_values(field)
            # Entities may also stand under other keys, or on a multiword token.
            if field != NER or "_" not in values:
                return values
        return [value for x in self.sentences if x.words for value in x.values(field)]

    def fill(self, field: str, values: Sequence[str]) -> None:
        """As `Sentence.fill`."""
        if (whole := self._whole(field)) is not None:
            whole.fill(field, values)
        else:
            for sentence, some in zip(self.sentences, self.split(values), strict=True):
                sentence.fill(field, some)

    def remove_from_misc(self, prefixes: tuple[str, ...]) -> None:
        whole = self._whole("MISC")
        for sentence in self.sentences if whole is None else [whole]:
            sentence.remove_from_misc(prefixes)

    @property
    def layout(self) -> Layout | None:
        """The layout of all the sentences, if they have the same."""
        layouts = [sentence.layout for sentence in self.sentences]
        return layouts[0] if layouts and layouts.count(layouts[0]) == len(layouts) else None

    def _whole(self, field: str) -> Sentence | None:
        """All the rows as one sentence, if their layout has a place for the field."""
        if (layout := self.layout) and layout.holds(field):
            self._joined.layout = layout
            return self._joined
        return None

    @cached_property
    def _joined(self) -> Sentence:
        joined = Sentence(self.sentences[0].layout, [], [])
        joined.rows = list(chain.from_iterable([x.rows for x in self.sentences]))
        joined.words = list(chain.from_iterable([x.words for x in self.sentences]))
        return joined

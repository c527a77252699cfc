"""A window's sentences end to end, so that a field is read or filled in a few builtin calls."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import accumulate, chain, pairwise
from typing import TypeVar

from ptnlp.corpus.layout import NER
from ptnlp.corpus.sentence import Sentence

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

    def values(self, field: str) -> list[str]:
        """As `Sentence.values`."""
        if whole := self._whole(field):
            values = whole.stated_values(field)
            # Entities may also stand under other keys, or on a multiword token.
            if field != NER or "_" not in values:
                return values
        return [value for x in self.sentences if x.words for value in x.values(field)]

    def fill(self, field: str, values: Sequence[str]) -> None:
        """As `Sentence.fill`."""
        if whole := self._whole(field):
            whole.fill(field, values)
        else:
            for sentence, some in zip(self.sentences, self.split(values), strict=True):
                sentence.fill(field, some)

    def remove_from_misc(self, prefixes: tuple[str, ...]) -> None:
        whole = self._whole("MISC")
        for sentence in [whole] if whole else self.sentences:
            sentence.remove_from_misc(prefixes)

    def _whole(self, field: str) -> Sentence | None:
        """All the rows as one sentence, if they have one layout with a place for the field."""
        layouts = [sentence.layout for sentence in self.sentences]
        if layouts and layouts.count(layouts[0]) == len(layouts) and layouts[0].holds(field):
            self._joined.layout = layouts[0]
            return self._joined
        return None

    @cached_property
    def _joined(self) -> Sentence:
        joined = Sentence(self.sentences[0].layout, [], [])
        joined.rows = list(chain.from_iterable([x.rows for x in self.sentences]))
        joined.words = list(chain.from_iterable([x.words for x in self.sentences]))
        return joined

"""A file to score, with a sample of its first sentences from which to infer its contents."""

from collections.abc import Iterable, Iterator
from itertools import chain

from ptnlp.corpus.labels import plain_labels
from ptnlp.corpus.sentence import Sentence
from ptnlp.files.errors import UserError

SAMPLE_WORDS = 5000


class ScoredFile:
    """Iterates, once only, over the sentences that have words."""

    def __init__(self, sentences: Iterable[Sentence]) -> None:
        self._rest = (sentence for sentence in sentences if sentence.words)
        self.sample: list[Sentence] = []
        n_words = 0
        while n_words < SAMPLE_WORDS and (sentence := next(self._rest, None)):
            self.sample.append(sentence)
            n_words += len(sentence.words)

    def __iter__(self) -> Iterator[Sentence]:
        return chain(self.sample, self._rest)

    @property
    def first(self) -> Sentence:
        return self.sample[0]

    @property
    def columns(self) -> tuple[str, ...]:
        return self.first.layout.columns

    @property
    def is_plain(self) -> bool:
        return self.first.layout.format in ("columns", "wordtag")

    def has(self, field: str) -> bool:
        return any(sentence.has(field) for sentence in self.sample)

    def labels(self, field: str) -> list[str]:
        return [value for sentence in self.sample for value in sentence.values(field)]


class Field:
    """Reads one field of a file, and records whether any word had a value in it."""

    def __init__(self, name: str, file: ScoredFile) -> None:
        self.name = name
        self.file = file
        self.is_filled = False

    def read(self, sentence: Sentence) -> list[str]:
        values = sentence.values(self.name)
        self.is_filled = self.is_filled or values.count("_") < len(values)
        return plain_labels(values)

    def require_filled(self) -> None:
        if not self.is_filled:
            message = (
                f"no word has a value in {self.name}, so there is nothing to score; "
                "run a model that fills it, or see --task and --field"
            )
            raise UserError(message, self.file.first.source)

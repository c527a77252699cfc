"""The spans that a user asks for, by class and by confidence."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache

from ptnlp.corpus.labels import class_key
from ptnlp.corpus.sentence import Sentence
from ptnlp.files.errors import UserError
from ptnlp.query.span_finder import FoundSpan


class Selection:
    """A class name matches in any case, with or without accents, and includes its subclasses."""

    def __init__(self, classes: Iterable[str] = (), min_confidence: float | None = None) -> None:
        if min_confidence is not None and not 0 <= min_confidence <= 1:
            raise UserError(f"a confidence is from 0 to 1, not {min_confidence}")
        names = (name.strip() for listed in classes for name in listed.split(","))
        self._names = list(filter(None, names))
        self._min_confidence = min_confidence
        # Each class met so far, and whether it is wanted.
        self.seen: dict[str, bool] = {}

    def choose(self, spans: list[FoundSpan], sentence: Sentence) -> list[FoundSpan]:
        if self._min_confidence is None:
            return [found for found in spans if self.wants(found.span.label)]
        return [s for s in spans if self.wants(s.span.label) and self.trusts(s, sentence)]

    def wants(self, label: str) -> bool:
        if label not in self.seen:
            self.seen[label] = not self._names or any(_matches(name, label) for name in self._names)
        return self.seen[label]

    def trusts(self, found: FoundSpan, sentence: Sentence) -> bool:
        if self._min_confidence is None:
            return True
        if found.confidence is None:
            message = "a span has no confidence to filter by; add it with ptnlp-tag --confidence"
            raise sentence.error(message, found.span.start)
        return found.confidence >= self._min_confidence

    def unmatched(self) -> list[str]:
        """Return the requested names that have matched no class so far."""
        return [name for name in self._names if not any(_matches(name, c) for c in self.seen)]


@lru_cache(maxsize=1024)
def is_of_class(label: str, names: tuple[str, ...]) -> bool:
    return any(_matches(name, label) for name in names)


def _matches(name: str, label: str) -> bool:
    name, label = folded(name), folded(label)
    return label == name or label.startswith((f"{name}.", f"{name}-"))


def folded(name: str) -> str:
    """The name without case or accents."""
    if name.isascii() and name.isalnum():
        return name.lower()
    return re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", class_key(name)))

"""Normalising labels, so that different spellings of one label compare equal."""

from collections.abc import Iterable
from functools import lru_cache

from ptnlp.corpus.normalisation import is_plain, plain_spelling
from ptnlp.corpus.spans import Span


@lru_cache(maxsize=1000)
def plain_label(label: str) -> str:
    """The label in NFC, without invisible characters or surrounding white space."""
    return plain_spelling(label).strip() or label


def plain_labels(labels: list[str]) -> list[str]:
    joined = "".join(labels)
    if " " not in joined and (joined.isascii() or is_plain(joined)):
        return labels
    return list(map(plain_label, labels))


def class_key(label: str) -> str:
    """The key by which span classes are compared. It ignores case, unlike plain tags."""
    return plain_label(label).casefold()


class ClassNames:
    """Maps every spelling of a class to the first one seen."""

    def __init__(self) -> None:
        self._by_key: dict[str, str] = {}
        self._by_spelling: dict[str, str] = {}

    def name(self, label: str) -> str:
        if label not in self._by_spelling:
            self._by_spelling[label] = self._by_key.setdefault(class_key(label), plain_label(label))
        return self._by_spelling[label]

    def spans(self, spans: Iterable[Span]) -> list[Span]:
        return [Span(self.name(label), positions) for label, positions in spans]

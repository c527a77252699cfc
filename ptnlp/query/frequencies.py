"""How often each entity or expression occurs, with examples."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import Literal, NamedTuple

from ptnlp.corpus.normalisation import plain_spelling
from ptnlp.files.errors import UserError
from ptnlp.query.mentions import ELLIPSIS, Mention

EXAMPLES_EACH = 3


class MentionExample(NamedTuple):
    document: str
    sentence: str
    context: str


class Frequency(NamedTuple):
    occurrences: int
    documents: int
    label: str
    # The commonest of the spellings that were counted together.
    name: str
    examples: tuple[MentionExample, ...]


class _Occurrences:
    __slots__ = ("examples", "last_document", "n_documents", "spellings")

    def __init__(self) -> None:
        self.spellings: Counter[str] = Counter()
        self.examples: list[MentionExample] = []
        self.last_document: str | None = None
        self.n_documents = 0

    def add(self, spelling: str, mention: Mention, n_examples: int) -> None:
        self.spellings[spelling] += 1
        self.n_documents += mention.document != self.last_document
        self.last_document = mention.document
        examples = self.examples
        if len(examples) < n_examples and all(mention.context != e.context for e in examples):
            examples.append(MentionExample(mention.document, mention.sentence, mention.context))

    def frequency(self, label: str) -> Frequency:
        name = self.spellings.most_common(1)[0][0]
        return Frequency(self.spellings.total(), self.n_documents, label, name, (*self.examples,))


class MentionCounter:
    """Counts mentions, ignoring case and the order of lemmas, which a passive reverses."""

    def __init__(self, by: Literal["text", "lemma"], n_examples: int = EXAMPLES_EACH) -> None:
        self._by_text = by == "text"
        self._n_examples = n_examples
        self._tallies: dict[tuple[str, str], _Occurrences] = defaultdict(_Occurrences)

    def add(self, mentions: Iterable[Mention]) -> None:
        for mention in mentions:
            spelling = _text(mention) if self._by_text else _lemmas(mention)
            words = spelling.casefold().split()
            key = mention.label, " ".join(words if self._by_text else sorted(words))
            self._tallies[key].add(spelling, mention, self._n_examples)

    def frequencies(self) -> list[Frequency]:
        """Return the frequencies, the highest first."""
        found = (tally.frequency(label) for (label, _), tally in self._tallies.items())
        return sorted(found, key=lambda item: (-item.occurrences, item.name, item.label))


def _text(mention: Mention) -> str:
    text = f" {ELLIPSIS} ".join(part.text for part in mention.parts)
    return plain_spelling(" ".join(text.split()))


def _lemmas(mention: Mention) -> str:
    if mention.lemmas is None:
        message = f"sentence {mention.sentence!r} has no lemmas to count"
        raise UserError(f"{message}; add them with ptnlp-tag --model pos")
    return plain_spelling(" ".join(mention.lemmas))

"""How often each entity or expression occurs, with examples."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import groupby
from typing import Literal, NamedTuple

from ptnlp.corpus.documents import Meta
from ptnlp.corpus.normalisation import plain_spelling
from ptnlp.files.errors import UserError, excerpt
from ptnlp.query.mentions import ELLIPSIS, Mention
from ptnlp.query.name_variants import full_names

EXAMPLES_EACH = 3
# Counts can be split by this, as by a field.
DOCUMENT = "document"

Counted = Literal["text", "lemma", "name"]
# The values of the fields that split the counts.
Group = tuple[str, ...]


class MentionExample(NamedTuple):
    document: str
    sentence: str
    context: str


class Frequency(NamedTuple):
    occurrences: int
    documents: int
    label: str
    # The commonest of the spellings that were counted together, or of the full name's.
    name: str
    examples: tuple[MentionExample, ...]
    # Every spelling, the commonest first.
    variants: tuple[str, ...]
    group: Group


class _Spelling:
    """The occurrences of one spelling in one document."""

    __slots__ = ("count", "examples")

    def __init__(self) -> None:
        self.count = 0
        # By context, since two equal examples show no more than one.
        self.examples: dict[str, MentionExample] = {}


class _Tally:
    """The occurrences on one line of the table."""

    __slots__ = ("examples", "last_document", "n_documents", "names", "spellings")

    def __init__(self) -> None:
        self.spellings: dict[str, int] = {}
        self.names: dict[str, int] = {}
        self.examples: dict[str, MentionExample] = {}
        self.last_document = 0
        self.n_documents = 0

    def add(self, document: int, spelling: str, name: str, count: int) -> None:
        self.spellings[spelling] = self.spellings.get(spelling, 0) + count
        self.names[name] = self.names.get(name, 0) + count
        self.n_documents += document != self.last_document
        self.last_document = document

    def frequency(self, group: Group, label: str) -> Frequency:
        name = max(self.names, key=self.names.__getitem__)
        variants = tuple(sorted(self.spellings, key=self.spellings.__getitem__, reverse=True))
        count, examples = sum(self.spellings.values()), tuple(self.examples.values())
        return Frequency(count, self.n_documents, label, name, examples, variants, group)


class MentionCounter:
    """Counts mentions, ignoring case and the order of lemmas, which a passive reverses."""

    def __init__(
        self, counted: Counted, n_examples: int = EXAMPLES_EACH, by: Sequence[str] = ()
    ) -> None:
        """`by` names the fields of documents whose values split the counts."""
        self._counted, self._n_examples, self._by = counted, n_examples, by
        self._tallies: dict[tuple[Group, str, tuple[str, ...]], _Tally] = defaultdict(_Tally)
        self._fields = {DOCUMENT: None}
        self._n_documents = 0

    def add(self, mentions: Iterable[Mention]) -> None:
        for (document, meta, _), run in groupby(mentions, _document):
            self._n_documents += 1
            self._fields |= dict.fromkeys(meta)
            group = tuple({DOCUMENT: document, **meta}.get(key, "") for key in self._by)
            if self._counted == "name":
                self._add_names(run, group)
                continue
            for mention in run:
                spelling = _text(mention) if self._counted == "text" else _lemmas(mention)
                words = spelling.casefold().split()
                # The matches of a pattern have no class, and their order is part of them.
                keeps_order = self._counted == "text" or not mention.label
                key = tuple(words if keeps_order else sorted(words))
                tally = self._tallies[group, mention.label, key]
                tally.add(self._n_documents, spelling, spelling, 1)
                self._note_example(tally.examples, mention)

    def frequencies(self) -> list[Frequency]:
        """Return the frequencies of each group in turn, the highest first."""
        for key in self._by:
            if self._tallies and key not in self._fields:
                known = f"{', '.join(self._fields)}; ptnlp-tokenize --keep adds others"
                raise UserError(f"no field {excerpt(key)} to split by; there are only {known}")
        found = (tally.frequency(*key[:2]) for key, tally in self._tallies.items())
        return sorted(found, key=lambda x: (x.group, -x.occurrences, x.name, x.label))

    def _add_names(self, mentions: Iterable[Mention], group: Group) -> None:
        """A short name cannot be placed before the end of its document."""
        by_class: dict[str, dict[str, _Spelling]] = defaultdict(lambda: defaultdict(_Spelling))
        for mention in mentions:
            met = by_class[mention.label][_text(mention)]
            met.count += 1
            self._note_example(met.examples, mention)
        for label, spellings in by_class.items():
            names = full_names(list(spellings), label)
            for (spelling, met), name in zip(spellings.items(), names, strict=True):
                tally = self._tallies[group, label, name.key]
                tally.add(self._n_documents, spelling, name.spelling, met.count)
                for example in met.examples.values():
                    self._note_example(tally.examples, example)

    def _note_example(
        self, examples: dict[str, MentionExample], found: Mention | MentionExample
    ) -> None:
        if len(examples) < self._n_examples and found.context not in examples:
            examples[found.context] = MentionExample(found.document, found.sentence, found.context)


def _document(mention: Mention) -> tuple[str, Meta, int]:
    """Ids may repeat, as the row numbers of two sheets do, but each document has its own Meta."""
    return mention.document, mention.meta, id(mention.meta)


def _text(mention: Mention) -> str:
    text = f" {ELLIPSIS} ".join([part.text for part in mention.parts])
    return plain_spelling(" ".join(text.split()))


def _lemmas(mention: Mention) -> str:
    if mention.lemmas is None:
        message = f"sentence {mention.sentence!r} has no lemmas to count"
        raise UserError(f"{message}; add them with ptnlp-tag --model pos")
    return plain_spelling(mention.citation_form or " ".join(mention.lemmas))

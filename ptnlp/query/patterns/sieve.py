"""Picking, without parsing, the sentences of a passage that hold the words a pattern needs."""

import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache

from ptnlp.corpus.documents import META
from ptnlp.corpus.layout import HEADER, NER
from ptnlp.corpus.normalisation import plain_spelling
from ptnlp.corpus.sentence import Sentence
from ptnlp.formats.passages import Passage
from ptnlp.formats.reader import parse_passage
from ptnlp.query.patterns.syntax import (
    Alternatives,
    Condition,
    FieldTest,
    Junction,
    Node,
    OneWord,
    Repetition,
    Series,
)

# Each costs a pass over the text, so with more it is quicker to parse.
MOST_WORDS_SOUGHT = 8
_ASCII = bytes(range(128))
_COMMENTS = re.compile(rb"\n*+((?:#.*\n)++)")
_ON_DOCUMENT = re.compile(f"# ?(?:newdoc|{META})".encode())

# Tests of which a matching sentence passes at least one.
Clause = list[FieldTest]


class Sieve:
    def __init__(self, tree: Node) -> None:
        clauses = sorted(_clauses(tree), key=_rarity, reverse=True)[:3]
        self._lowers = any(map(_ignores_case, (test for clause in clauses for test in clause)))
        self._clauses = [[x for test in clause for x in self._needles(test)] for clause in clauses]

    def can_sift(self, passage: Passage) -> bool:
        return bool(self._clauses) and passage.layout.is_conllu and HEADER not in passage.text

    def sift(self, passage: Passage) -> Iterator[Sentence | list[str]]:
        """The first sentence and those that may match. Of others, the comments on a document."""
        data = passage.text.encode()
        text = data.lower() if self._lowers else data
        rarest, *others = self._clauses
        kept = {
            block
            for block in _blocks_with(rarest, text)
            if all(any(needle.search(text, *block) for needle in clause) for clause in others)
        }
        respelt = filter(_may_be_respelt, set(data.translate(None, _ASCII).decode()))
        kept.update(_blocks_with([re.compile(letter.encode()) for letter in respelt], data))
        kept.add(_block_at(0, data))
        line, done = passage.line, 0
        for start, end in sorted(kept.union(_blocks_with([_ON_DOCUMENT], data))):
            comments = None if (start, end) in kept else _COMMENTS.match(data, start, end)
            if comments and (rows := comments.end()) < end and data.find(b"\n#", rows - 1, end) < 0:
                yield comments[1][:-1].decode().split("\n")
                continue
            line, done = line + data.count(b"\n", done, start), start
            yield from parse_passage(passage._replace(text=data[start:end].decode(), line=line))

    def _needles(self, test: FieldTest) -> Iterator[re.Pattern[bytes]]:
        for word in test.value.words or [test.value.fragment]:
            written = word.encode().lower() if self._lowers else word.encode()
            needle = re.escape(written)
            if _ignores_case(test) and not word.isascii():
                # Only ASCII was lowered, so any other letter may stand for these.
                needle = re.sub(rb"[\x80-\xff]+", b"[\x80-\xff]{1,%d}" % (4 * len(word)), needle)
            elif test.value.words:
                needle += b"(?<![A-Za-z]%b)(?![A-Za-z])" % needle
            yield re.compile(needle)


def _clauses(node: Node | Condition) -> list[Clause]:
    """What every match must hold. An empty list says nothing."""
    if isinstance(node, FieldTest):
        return [[node]] if 0 < _n_words([node]) <= MOST_WORDS_SOUGHT and _shortest([node]) else []
    if isinstance(node, OneWord):
        return _clauses(node.condition)
    if isinstance(node, Repetition):
        return _clauses(node.part) if node.least else []
    if not isinstance(node, Series | Alternatives | Junction):
        return []
    found = list(map(_clauses, node.conditions if isinstance(node, Junction) else node.parts))
    if isinstance(node, Series) or (isinstance(node, Junction) and node.needs_all):
        return [clause for clauses in found for clause in clauses]
    either = [x for clauses in found for x in max(clauses, key=_rarity)] if all(found) else []
    return [either] if 0 < _n_words(either) <= MOST_WORDS_SOUGHT else []


def _n_words(clause: Clause) -> int:
    return sum(len(test.value.words) or 1 for test in clause)


def _shortest(clause: Clause) -> int:
    return min(len(word) for test in clause for word in test.value.words or [test.value.fragment])


def _rarity(clause: Clause) -> tuple[bool, int]:
    """A guess: words are rarer than tags, and long words than short ones."""
    return all(test.key.field in ("FORM", "LEMMA") for test in clause), _shortest(clause)


def _ignores_case(test: FieldTest) -> bool:
    """An entity's tag in lower case is read as upper case."""
    return test.value.ignores_case or test.key.field == NER


@lru_cache(maxsize=4096)
def _may_be_respelt(letter: str) -> bool:
    """Whether a word with this character may match without being written as in the pattern."""
    is_mark = unicodedata.category(letter)[0] == "M"
    return is_mark or plain_spelling(letter) != letter or letter in "İſ"


def _blocks_with(needles: list[re.Pattern[bytes]], text: bytes) -> Iterator[tuple[int, int]]:
    for needle in needles:
        end = 0
        while found := needle.search(text, end):
            start, end = _block_at(found.start(), text)
            yield start, end
            end += 1


def _block_at(place: int, text: bytes) -> tuple[int, int]:
    """The lines between two empty ones, without the last line break."""
    before, after = text.rfind(b"\n\n", 0, place), text.find(b"\n\n", place)
    return before + 2 if before >= 0 else 0, after if after >= 0 else len(text)

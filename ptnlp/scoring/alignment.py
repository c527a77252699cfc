"""Aligning gold with a system's output by their letters, whatever their tokens and sentences."""

from collections.abc import Iterator
from typing import NamedTuple

from ptnlp.corpus.sentence import Sentence
from ptnlp.files.errors import UserError, excerpt
from ptnlp.scoring.spellings import Piece, letters_of, spellings, tokens_of
from ptnlp.scoring.stretch import Group, Stretch, locate_word

GOLD, SYSTEM = 0, 1


class TextsDiffer(UserError):
    """Gold and the system's output are not the same text."""


def align(gold: Iterator[Sentence], system: Iterator[Sentence]) -> Iterator[Stretch]:
    """Yield a stretch wherever both files end a sentence. No file or sentence may be empty."""
    last_gold, last_system = next(gold), next(system)
    next_gold: Sentence | None = last_gold
    next_system: Sentence | None = last_system
    while next_gold or next_system:
        if next_gold and next_system and _have_same_words(next_gold, next_system):
            last_gold, last_system = next_gold, next_system
            yield Stretch([next_gold], [next_system])
        else:
            sides = _Side(next_gold, gold, last_gold), _Side(next_system, system, last_system)
            yield _align_tokens(*sides)
            last_gold, last_system = sides[GOLD].last, sides[SYSTEM].last
        next_gold, next_system = next(gold, None), next(system, None)


def _have_same_words(gold: Sentence, system: Sentence) -> bool:
    if len(gold.words) != len(system.words):
        return False
    left, right = gold.forms(), system.forms()
    return left == right or "\t".join(left).lower() == "\t".join(right).lower()


class _Side:
    """One file's part of a stretch, which grows by a sentence when its tokens run out."""

    def __init__(self, first: Sentence | None, rest: Iterator[Sentence], before: Sentence) -> None:
        self.sentences: list[Sentence] = []
        self.words: list[str] = []
        self.tokens: list[Piece] = []
        self._rest, self.last = rest, before
        if first:
            self._add(first)

    def reaches(self, index: int) -> bool:
        if index == len(self.tokens) and (sentence := next(self._rest, None)):
            self._add(sentence)
        return index < len(self.tokens)

    def is_blank(self, index: int) -> bool:
        return index < len(self.tokens) and not self.tokens[index].letters

    def locate(self, index: int) -> tuple[str, int, str]:
        """Return a token's file and line, and a phrase that quotes it for an error message."""
        if self.reaches(index):
            sentence, position = locate_word(self.sentences, self.tokens[index].start)
            text = " ".join(sentence.forms()[position : position + 5])
            return sentence.source, sentence.line_of(position), f"has {excerpt(text)}"
        return self.last.source, self.last.line_of(-1), "is the last word of its file"

    def _add(self, sentence: Sentence) -> None:
        words = list(map(letters_of, sentence.forms()))
        self.tokens += tokens_of(sentence, words, len(self.words))
        self.words += words
        self.sentences.append(sentence)
        self.last = sentence


class _Step(NamedTuple):
    """A state of the search for a group: the side `ahead` has `text[offset:]` still to match."""

    indices: tuple[int, int]
    ahead: int
    text: str = ""
    offset: int = 0
    # The previous step, and the piece that led from it to this one.
    trail: "tuple[_Step, Piece] | None" = None


def _align_tokens(gold: _Side, system: _Side) -> Stretch:
    groups: list[Group] = []
    i = j = 0
    while i < len(gold.tokens) or j < len(system.tokens):
        gold_token, system_token = gold.tokens[i : i + 1], system.tokens[j : j + 1]
        if gold_token and system_token and gold_token[0].letters == system_token[0].letters:
            group, i, j = (gold_token, system_token), i + 1, j + 1
        elif gold.is_blank(i):
            group, i = (gold_token, []), i + 1
        elif system.is_blank(j):
            group, j = ([], system_token), j + 1
        else:
            step = _search((gold, system), (i, j))
            group, (i, j) = _retrace(step), step.indices
        groups.append(group)
    return Stretch(gold.sentences, system.sentences, groups)


def _search(sides: tuple[_Side, _Side], start: tuple[int, int]) -> _Step:
    """Search depth first, so that other spellings are tried only where the letters differ."""
    stack = [_next_steps(sides, _Step(start, SYSTEM))]
    visited = set()
    furthest = start
    while stack:
        step = next(stack[-1], None)
        if step is None:
            stack.pop()
        elif step.offset == len(step.text):
            return step
        elif step[:4] not in visited:
            visited.add(step[:4])
            stack.append(_next_steps(sides, step))
            i, j = step.indices
            furthest = max(furthest, (i - 1, j) if step.ahead == GOLD else (i, j - 1), key=sum)
    source, line, found = sides[SYSTEM].locate(furthest[SYSTEM])
    gold_source, gold_line, expected = sides[GOLD].locate(furthest[GOLD])
    message = (
        f"the texts differ: this line {found}, but {gold_source}:{gold_line} {expected}; "
        "run the system on gold's text"
    )
    raise TextsDiffer(message, source, line)


def _next_steps(sides: tuple[_Side, _Side], step: _Step) -> Iterator[_Step]:
    behind = 1 - step.ahead
    side, (i, j) = sides[behind], step.indices
    if not side.reaches(step.indices[behind]):
        return
    waiting = len(step.text) - step.offset
    for piece in spellings(side.tokens, step.indices[behind], side.words):
        shared = piece.letters[:waiting]
        if step.text.startswith(shared, step.offset):
            indices = (i + piece.n_tokens, j) if behind == GOLD else (i, j + piece.n_tokens)
            if len(piece.letters) > waiting:
                yield _Step(indices, behind, piece.letters, waiting, (step, piece))
            else:
                offset = step.offset + len(shared)
                yield _Step(indices, step.ahead, step.text, offset, (step, piece))


def _retrace(step: _Step) -> Group:
    group: Group = ([], [])
    while step.trail:
        step, piece = step.trail
        group[1 - step.ahead].append(piece)
    return group[GOLD][::-1], group[SYSTEM][::-1]

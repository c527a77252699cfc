"""Pairing words by the rule of the CoNLL 2018 shared task, which the UD scorer follows."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ptnlp.corpus.sentence import Sentence
from ptnlp.scoring.spellings import Piece, letters_of
from ptnlp.scoring.stretch import Stretch, all_values

Pair = tuple[int, int]


class _Extent(NamedTuple):
    """Where a word's token starts and ends, in letters from the start of the stretch."""

    start: float
    end: float
    is_fused: bool


_BEYOND = _Extent(float("inf"), float("inf"), False)


def pair_words(stretch: Stretch) -> Iterator[Pair]:
    """Pair words that cover the same letters or, in multiword tokens, have the same form."""
    groups = stretch.groups or []
    gold = _extents([piece for pieces, _ in groups for piece in pieces])
    system = _extents([piece for _, pieces in groups for piece in pieces])
    gold_forms, system_forms = (all_values(side, Sentence.forms) for side in stretch[:2])
    g = s = 0
    while gold[g] is not _BEYOND and system[s] is not _BEYOND:
        gold_word, system_word = gold[g], system[s]
        if gold_word.is_fused or system_word.is_fused:
            reach = gold_word.end if gold_word.is_fused else system_word.end
            g += not gold_word.is_fused and gold_word.start < system_word.start
            s += not system_word.is_fused and system_word.start < gold_word.start
            g_end, s_end = _end_of_ranges(gold, system, g, s, reach)
            pairs = _common_subsequence(gold_forms[g:g_end], system_forms[s:s_end])
            yield from ((g + i, s + j) for i, j in pairs)
            g, s = g_end, s_end
        elif gold_word == system_word:
            yield g, s
            g, s = g + 1, s + 1
        elif gold_word.start <= system_word.start:
            g += 1
        else:
            s += 1


def _extents(pieces: list[Piece]) -> list[_Extent]:
    extents, offset = [], 0
    for letters, start, end, is_fused, _ in pieces:
        extents += [_Extent(offset, offset + len(letters), is_fused)] * (end - start)
        offset += len(letters)
    return [*extents, _BEYOND]


def _end_of_ranges(
    gold: list[_Extent], system: list[_Extent], g: int, s: int, reach: float
) -> Pair:
    """Advance in both files until no multiword token crosses the boundary."""
    while any(w.start < reach if w.is_fused else w.end <= reach for w in (gold[g], system[s])):
        if gold[g].start <= system[s].start:
            word, g = gold[g], g + 1
        else:
            word, s = system[s], s + 1
        if word.is_fused:
            reach = max(reach, word.end)
    return g, s


def _common_subsequence(gold: Sequence[str], system: Sequence[str]) -> Iterator[Pair]:
    if gold == system:
        yield from ((i, i) for i in range(len(gold)))
        return
    gold, system = list(map(letters_of, gold)), list(map(letters_of, system))
    longest = [[0] * (len(system) + 1) for _ in range(len(gold) + 1)]
    for i in reversed(range(len(gold))):
        for j in reversed(range(len(system))):
            paired = longest[i + 1][j + 1] + (gold[i] == system[j])
            longest[i][j] = max(paired, longest[i + 1][j], longest[i][j + 1])
    i = j = 0
    while i < len(gold) and j < len(system):
        if gold[i] == system[j]:
            yield i, j
            i, j = i + 1, j + 1
        elif longest[i][j] == longest[i + 1][j]:
            i += 1
        else:
            j += 1

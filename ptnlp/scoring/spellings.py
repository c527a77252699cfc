"""The letters of a token, and the other ways in which corpora write the same text."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from ptnlp.corpus.normalisation import plain_spelling
from ptnlp.corpus.sentence import Sentence
from ptnlp.tokenizer.multiword_tokens import CLITICS, join_contraction, possible_words

INNER_HYPHEN = re.compile(r"(?<=[^\W\d])-(?=[^\W\d])")
AFTER_LOST_CONSONANT = ("lo", "la", "los", "las")
STRESSED = {"a": "á", "e": "ê", "i": "í", "o": "ô"}
# How other corpora split tokens that ptnlp's tokenizer leaves whole or splits differently.
OTHER_SPLITS = {
    "dentre": "de entre",
    "donde": "de onde",
    **{f"pr{article}": f"para {article}" for article in ("o", "a", "os", "as")},
}


class Piece(NamedTuple):
    """The letters of a token, or of two joined, which holds the words `start` to `end`."""

    letters: str
    start: int
    end: int
    # True of a multiword token or a respelled one, whose letters cannot be divided among words.
    is_fused: bool = False
    n_tokens: int = 1


@lru_cache(maxsize=1 << 15)
def letters_of(form: str) -> str:
    """Return a form without its case and white space, in one Unicode spelling."""
    return plain_spelling("".join(form.casefold().split()))


def tokens_of(sentence: Sentence, words: Sequence[str], offset: int) -> list[Piece]:
    """`words` are the letters of the sentence's words, the first of which is at `offset`."""
    tokens: list[Piece] = []
    done = 0
    for start, end, form in [*sentence.ranges(), (len(words), len(words), "")]:
        tokens += [Piece(words[i], offset + i, offset + i + 1) for i in range(done, start)]
        if start < end:
            tokens.append(Piece(letters_of(form), offset + start, offset + end, is_fused=True))
        done = end
    return tokens


def spellings(tokens: Sequence[Piece], index: int, words: Sequence[str]) -> Iterator[Piece]:
    """Yield the token as written, and then as each other convention would write it."""
    token = tokens[index]
    yield token
    others = [
        "".join(words[token.start : token.end]),
        "".join(possible_words(token.letters)),
        letters_of(OTHER_SPLITS.get(token.letters, "")),
        INNER_HYPHEN.sub("", token.letters),
    ]
    if token.letters in CLITICS and index and tokens[index - 1].letters[-1:].isalpha():
        others.append(f"-{token.letters}")
    if index + 1 < len(tokens):
        following = tokens[index + 1]
        if following.letters in AFTER_LOST_CONSONANT:
            others += _without_last_consonant(token.letters)
        # PARSEME 1.1 has a sentence's first `No` as `En` and `o`.
        preposition = "em" if token.letters == "en" else token.letters
        if joined := join_contraction(preposition, following.letters):
            yield Piece(joined, token.start, following.end, is_fused=True, n_tokens=2)
    for letters in others:
        if letters and letters != token.letters:
            yield Piece(letters, token.start, token.end, is_fused=True)


def _without_last_consonant(verb: str) -> list[str]:
    """Mac-Morpho and others write `conhecê-lo` as `conhecer` and `lo`."""
    if len(verb) < 2 or verb[-1] not in "rsz":
        return []
    return [verb[:-1], verb[:-2] + STRESSED.get(verb[-2], verb[-2])]

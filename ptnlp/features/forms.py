"""What a word's form alone tells the network, as one array per embedding."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from ptnlp.features.alphabet import Alphabet
from ptnlp.features.vectors import Vectors
from ptnlp.features.vocabulary import Vocabulary
from ptnlp.files.model_file import Arrays

# The character CNN reads this many, counting a mark at each end; longer words lose their middle.
N_CHARACTERS = 20
LONGEST_FORM = 64
N_AFFIX_BUCKETS = 16_384
N_CAPITAL_KINDS = 4
# Corpora and users differ in typography, which says nothing about a word.
PLAIN_MARKS = {
    **dict.fromkeys(["«", "»", "“", "”", "„", "``", "''"], '"'),
    **dict.fromkeys(["‘", "’"], "'"),
    **dict.fromkeys(["—", "–", "―", "--"], "-"),
    "…": "...",
}
DIGITS_AS_ZERO = str.maketrans("123456789", "0" * 9)
LONG_RUN = re.compile(r"(.)\1{2,}")


class _ShapeTable(dict[int, str]):
    def __missing__(self, code: int) -> str:
        letter = chr(code)
        kind = "X" if letter.isupper() else "x" if letter.isalpha() else letter
        return self.setdefault(code, "d" if letter.isdigit() else kind)


SHAPES = _ShapeTable()


@dataclass
class FormFeatures:
    """Whatever is None, or 0, stands for an embedding that the network lacks."""

    alphabet: Alphabet | None
    words: Vocabulary | None
    n_buckets: int
    vectors: Vectors | None
    # The lengths of prefixes and, negated, of suffixes.
    affixes: Sequence[int] = ()
    has_capitals: bool = False
    has_name_vectors: bool = False

    def __bool__(self) -> bool:
        return any(vars(self).values())

    def learn(self, forms: Counter[str], min_count: int) -> None:
        """Extend the vocabularies by what a corpus holds."""
        letters: Counter[str] = Counter()
        words: Counter[str] = Counter()
        for form, count in forms.items():
            letters.update(_framed(plain_form(form)))
            words[_word_key(plain_form(form))] += count
        self.alphabet = self.alphabet and self.alphabet.extended(letters, 2)
        self.words = self.words and self.words.extended(words, min_count)

    def describe(self, forms: Sequence[str]) -> Arrays:
        """Arrays with a row per form, under the names of the embeddings that read them."""
        forms = list(map(plain_form, forms))
        arrays: Arrays = {}
        if self.alphabet:
            arrays["characters"] = _character_ids(forms, self.alphabet)
        if self.words:
            arrays["words"] = self.words.ids(map(_word_key, forms))
        if self.n_buckets:
            arrays["spelling"] = np.array(list(map(_spelling, forms)), np.int64) % self.n_buckets
        if self.vectors:
            arrays["vectors"] = self.vectors.describe(forms, self.has_name_vectors)
        if self.affixes:
            hashes = [_affixes(form, self.affixes) for form in forms]
            arrays["affixes"] = np.array(hashes, np.int64) % N_AFFIX_BUCKETS
        if self.has_capitals:
            arrays["capitals"] = np.array(list(map(_capitals, forms)), np.int64)
        return arrays


def _clipped(form: str, length: int) -> str:
    return form if len(form) <= length else form[: length // 2] + form[-length // 2 :]


def plain_form(form: str) -> str:
    return PLAIN_MARKS.get(form) or _clipped(form, LONGEST_FORM)


def _framed(form: str) -> str:
    return _clipped(f"\x02{form}\x03", N_CHARACTERS)


def _word_key(form: str) -> str:
    return form.lower() if form.isalpha() else form.lower().translate(DIGITS_AS_ZERO)


def _character_ids(forms: Sequence[str], alphabet: Alphabet) -> NDArray[np.int64]:
    codes = np.array(list(map(_framed, forms)), f"U{N_CHARACTERS}").view(np.uint32)
    return alphabet.of_codes(codes).reshape(len(forms), N_CHARACTERS)


def _affixes(form: str, lengths: Sequence[int]) -> list[int]:
    key = _word_key(form)
    return [crc32((key[:n] if n > 0 else key[n:]).encode(), n % 256) for n in lengths]


def _capitals(form: str) -> int:
    """None, all, the first, or some other (Collobert et al. 2011)."""
    return 0 if form == form.lower() else 1 if form.isupper() else 2 if form[0].isupper() else 3


@lru_cache(4096)
def _shape_hashes(shape: str) -> tuple[int, int]:
    """Of the shape with its runs shortened, and of its start with the word's length."""
    short = LONG_RUN.sub(r"\1\1", shape)
    return crc32(short.encode(), 1), crc32(short[:2].encode(), 6 + min(len(shape), 12))


def _spelling(form: str) -> tuple[int, ...]:
    """Hashes of the shape, the affixes and the length. The seeds keep the kinds apart."""
    is_lower = form.isalpha() and form.islower()
    shape, length = _shape_hashes("x" * len(form) if is_lower else form.translate(SHAPES))
    key = _word_key(form)
    return (
        shape,
        crc32(key[:3].encode(), 2),
        crc32(key[-2:].encode(), 3),
        crc32(key[-3:].encode(), 4),
        crc32(key[-4:].encode(), 5),
        length,
    )

"""Pretrained word vectors: a table of bytes, found through the hashes of its words."""

from collections.abc import Sequence
from hashlib import blake2b

import numpy as np
from numpy.typing import NDArray

from ptnlp.files.model_file import Part

MISSING = -1
RAREST = 254


def hash_words(words: Sequence[str]) -> NDArray[np.uint64]:
    """Half a million hashes load at once, where as many strings would take a tenth of a second."""
    digests = [blake2b(word.encode(), digest_size=8).digest() for word in words]
    return np.frombuffer(b"".join(digests), "<u8")


def quantise(table: NDArray[np.float32]) -> tuple[NDArray[np.int8], NDArray[np.float32]]:
    """A byte for each number, and a scale for each row."""
    peaks = np.maximum(np.abs(table).max(axis=1), 1e-20)
    # Every row gets the same length, so that the network sees any table at one scale.
    norms = np.maximum(np.linalg.norm(table, axis=1), 1e-20) / np.sqrt(table.shape[1])
    scales = (peaks / 127 / norms).astype(np.float32)
    return np.round(table * (127 / peaks[:, None])).astype(np.int8), scales


class Vectors:
    def __init__(self, part: Part) -> None:
        self.part = part

    @classmethod
    def build(
        cls,
        words: Sequence[str],
        rows: NDArray[np.integer],
        table: NDArray[np.float32],
        card: dict[str, str],
    ) -> "Vectors":
        """`words` come most frequent first, and several may share a row of the table."""
        return cls.from_quantised(hash_words(words), rows, *quantise(table), card)

    @classmethod
    def from_quantised(
        cls,
        hashes: NDArray[np.uint64],
        rows: NDArray[np.integer],
        table: NDArray[np.int8],
        scales: NDArray[np.float32],
        card: dict[str, str],
    ) -> "Vectors":
        """The same from `hash_words` and `quantise`, which can be applied a block at a time."""
        keys, ranks = np.unique(hashes, return_index=True)
        arrays = {
            "keys": keys,
            "rows": rows[ranks].astype(np.min_scalar_type(len(table))),
            "rarity": np.round(RAREST * np.log1p(ranks) / np.log1p(len(hashes))).astype(np.uint8),
            "table": table,
            "scales": scales,
        }
        return cls(Part({"kind": "vectors", "card": card}, arrays))

    def find(self, words: Sequence[str]) -> NDArray[np.intp]:
        """The entry of each word as it is spelled, or MISSING."""
        keys, hashes = self.part.arrays["keys"], hash_words(words)
        # In order, each search follows much of the last one's path, which is still in the cache.
        order, entries = hashes.argsort(), np.empty(len(hashes), np.intp)
        entries[order] = np.minimum(keys.searchsorted(hashes[order]), len(keys) - 1)
        return np.where(keys[entries] == hashes, entries, MISSING)

    def commonness(self, words: Sequence[str]) -> NDArray[np.float32]:
        """From 1 for the commonest word down to 0 for the rarest, and for one that is missing."""
        entries = self.find(words)
        rarity = np.where(entries == MISSING, RAREST, self.part.arrays["rarity"][entries])
        return (1 - rarity / RAREST).astype(np.float32)

    def describe(self, words: Sequence[str], as_names: bool = False) -> NDArray[np.float32]:
        """A row for each word: its vector, then how common it is in three casings.

        That a word is commoner with a capital than without is a strong sign of a name. `as_names`
        adds what is known of `guimarães` or `onu` as `Guimarães` or `ONU`: the vector of the
        commoner of those casings, and how common the word is in capitals.
        """
        casings = [*words, *map(str.lower, words), *map(str.capitalize, words)]
        if as_names:
            casings += map(str.upper, words)
        entries = self.find(casings).reshape(3 + as_names, -1)
        commonness = np.where(entries != MISSING, 8 - self.part.arrays["rarity"][entries] / 36, 0)
        given, lower, capital = entries[:3]
        best = np.where(given != MISSING, given, np.where(capital != MISSING, capital, lower))
        columns = [self._vectors_at(best), commonness[:3].T]
        if as_names:
            name = np.where(commonness[3] > commonness[2], entries[3], capital)
            columns += [self._vectors_at(name), commonness[3:].T]
        return np.concatenate(columns, axis=1, dtype=np.float32)

    def _vectors_at(self, entries: NDArray[np.intp]) -> NDArray[np.float32]:
        arrays = self.part.arrays
        rows = arrays["rows"][entries]
        scales = arrays["scales"][rows] * (entries != MISSING)
        vectors: NDArray[np.float32] = arrays["table"][rows] * scales[:, None]
        return vectors

"""Pretrained word vectors: a table of bytes, found through the hashes of its words."""

from collections.abc import Sequence
from hashlib import blake2b

import numpy as np
from numpy.typing import NDArray

from ptnlp.arrays.model_file import Part

MISSING = -1
RAREST = 254


def hash_words(words: Sequence[str]) -> NDArray[np.uint64]:
    """Half a million hashes load at once, where as many strings would take a tenth of a second."""
    digests = [blake2b(word.encode(), digest_size=8).digest() for word in words]
    return np.frombuffer(b"".join(digests), "<u8")


class Vectors:
    def __init__(self, part: Part) -> None:
        self.part = part
        self.width: int = part.arrays["table"].shape[1]

    @classmethod
    def build(
        cls,
        words: Sequence[str],
        rows: NDArray[np.integer],
        table: NDArray[np.float32],
        card: dict[str, str],
    ) -> "Vectors":
        """`words` come most frequent first, and several may share a row of the table."""
        keys, ranks = np.unique(hash_words(words), return_index=True)
        peaks = np.maximum(np.abs(table).max(axis=1), 1e-20)
        # Every row gets the same length, so that the network sees any table at one scale.
        norms = np.maximum(np.linalg.norm(table, axis=1), 1e-20) / np.sqrt(table.shape[1])
        arrays = {
            "keys": keys,
            "rows": rows[ranks].astype(np.min_scalar_type(len(table))),
            "rarity": np.round(RAREST * np.log1p(ranks) / np.log1p(len(words))).astype(np.uint8),
            "table": np.round(table * (127 / peaks[:, None])).astype(np.int8),
            "scales": (peaks / 127 / norms).astype(np.float32),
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

    def describe(self, words: Sequence[str]) -> NDArray[np.float32]:
        """[n_words, width + 3]: the vector, then how common the word is in three casings.

        That a word is commoner with a capital than without is a strong sign of a name.
        """
        arrays = self.part.arrays
        casings = [*words, *map(str.lower, words), *map(str.capitalize, words)]
        entries = self.find(casings).reshape(3, -1)
        given, lower, capital = entries
        best = np.where(given != MISSING, given, np.where(capital != MISSING, capital, lower))
        rows = arrays["rows"][best]
        result = np.empty((len(words), self.width + 3), np.float32)
        scales = arrays["scales"][rows] * (best != MISSING)
        np.multiply(arrays["table"][rows], scales[:, None], out=result[:, :-3])
        result[:, -3:] = np.where(entries != MISSING, 8 - arrays["rarity"][entries] / 36, 0).T
        return result

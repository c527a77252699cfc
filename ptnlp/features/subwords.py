"""Words as a transformer's subwords, in rows that fit it."""

from collections.abc import Sequence
from itertools import accumulate, pairwise

import numpy as np
from numpy.typing import NDArray

from ptnlp.decoding.batching import segments
from ptnlp.features.forms import plain_form
from ptnlp.files.extras import require_extra
from ptnlp.files.model_file import Arrays, Part

# The encoder learned from running text, where these touch their neighbours.
CLOSING, OPENING = frozenset([*",.;:!?%)]", "..."]), frozenset("([")


class Subwords:
    """Its part holds the tokenizer, and the encoder's architecture in the header."""

    def __init__(self, part: Part) -> None:
        require_extra("transformer", "a transformer")
        from tokenizers import Tokenizer

        self.part = part
        self._tokenizer = Tokenizer.from_buffer(part.arrays["tokenizer"].tobytes())
        self._tokenizer.no_truncation()
        self._tokenizer.no_padding()
        # A text that spells `</s>` is only text.
        self._tokenizer.encode_special_tokens = True
        sample = self._tokenizer.encode("a")
        inside = [i for i, number in enumerate(sample.sequence_ids) if number is not None]
        self._before, self._after = sample.ids[: inside[0]], sample.ids[inside[-1] + 1 :]
        self._segment_length = part.header["window"] - len(self._before) - len(self._after)

    def describe(self, texts: Sequence[Sequence[str]]) -> Arrays:
        """`subwords` and `is_subword` [n_rows, n_steps], and each word's cell in those."""
        rows: list[list[int]] = []
        places = []
        for forms in texts:
            ids, firsts = self._encode(forms)
            for start, end, first, last in segments(
                len(ids), self._segment_length, self._segment_length // 6
            ):
                owned = firsts[slice(*np.searchsorted(firsts, [first, last]))]
                places.append((len(rows), owned - start + len(self._before)))
                rows.append([*self._before, *ids[start:end], *self._after])
        lengths = np.array(list(map(len, rows)))
        is_subword = np.arange(lengths.max()) < lengths[:, None]
        subwords = np.full(is_subword.shape, self.part.header["padding"], np.int64)
        subwords[is_subword] = np.concatenate(rows)
        cells = np.concatenate([row * lengths.max() + steps for row, steps in places])
        return {
            "subwords": subwords,
            "is_subword": is_subword.astype(np.int64),
            "first_subwords": cells,
        }

    def _encode(self, forms: Sequence[str]) -> tuple[list[int], NDArray[np.int64]]:
        forms = list(map(plain_form, forms))
        is_spaced = np.array(
            [a not in OPENING and b not in CLOSING for a, b in pairwise([*forms, "."])]
        )
        while True:
            pieces = [
                form + " " * space for form, space in zip(forms, is_spaced.tolist(), strict=True)
            ]
            encoding = self._tokenizer.encode("".join(pieces), add_special_tokens=False)
            # A tokenizer may drop every character of a text.
            ids = encoding.ids or [self.part.header["padding"]]
            lefts, rights = np.array(encoding.offsets or [(0, 0)]).T
            starts = np.array([0, *accumulate(map(len, pieces[:-1]))])
            firsts = np.minimum(np.searchsorted(rights, starts, side="right"), len(ids) - 1)
            # `2019.` may be one subword, which cannot stand for both a date and a full stop.
            is_fused = (lefts[firsts] < starts)[1:] & ~is_spaced[:-1]
            if not is_fused.any():
                return ids, firsts
            is_spaced[:-1] |= is_fused

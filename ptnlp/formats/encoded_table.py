"""A window of CoNLL-U that is read and filled by offsets into its bytes, with no object for a row.

It takes only text that `parse_sentence` would accept and write back unchanged. So that reader alone
tidies and refuses, and it takes over here too as soon as anything asks for the sentences.
"""

import re
from collections.abc import Sequence
from functools import cached_property
from itertools import accumulate, islice, pairwise
from typing import Self

import numpy as np
from numpy.typing import NDArray

from ptnlp.corpus.layout import Layout
from ptnlp.corpus.misc import key_spellings
from ptnlp.corpus.ragged import ragged_range
from ptnlp.corpus.sentence import Range, Sentence
from ptnlp.corpus.table import Table
from ptnlp.formats.conllu import parse_sentence
from ptnlp.formats.passages import Passage
from ptnlp.formats.reader import parse_passage
from ptnlp.formats.writer import Rendered, render_all

Offsets = NDArray[np.intp]

TAB, NEWLINE, SPACE = b"\t\n "
# Bytes that no such text holds, to mark where its labels go.
DROPPED, CELL, FIRST_ITEM, LAST_ITEM = b"\0\1\2\3"
RANGES = re.compile(r"(?:[0-9]{1,4}-[0-9]{1,4}\t)*+")


class IrregularError(Exception):
    """The text needs the reader of sentences."""


class EncodedTable(Table):
    def __init__(self, passages: Sequence[Passage], encoded: Sequence[bytes]) -> None:
        """The passages' own text is not read."""
        self._passages, self._layout = passages, passages[0].layout
        _require(self._layout.is_conllu and self._layout.columns[0] == "ID")
        _require(all(x.layout == self._layout for x in passages))
        _require(all(data.endswith(b"\n\n") for data in encoded))
        self._data = b"".join(encoded)
        self._bytes = np.frombuffer(self._data, np.uint8)
        self._passage_bounds = [0, *accumulate(map(len, encoded))]
        self._find_rows()
        self._find_words()
        self.bounds = [0, *accumulate(self.lengths)]
        # New values for the words: by the number of a column, and by a new key of MISC.
        self._columns: dict[int, Sequence[str]] = {}
        self._keys: dict[str, Sequence[str]] = {}

    @classmethod
    def read(cls, passages: Sequence[Passage], encoded: Sequence[bytes]) -> Self | None:
        try:
            return cls(passages, encoded)
        except IrregularError:
            return None

    def _find_rows(self) -> None:
        """Every sentence has to be comments, rows of the full width, and one blank line."""
        gaps = np.flatnonzero(self._bytes <= SPACE)
        kinds = self._bytes[gaps]
        last_gaps = np.flatnonzero(kinds == NEWLINE)
        ends = gaps[last_gaps]
        starts = np.concatenate([[0], ends[:-1] + 1])
        is_blank, is_comment = starts == ends, self._bytes[starts] == ord("#")
        is_row = ~(is_blank | is_comment)
        _require(kinds.min() >= TAB and not is_blank[0])
        _require((is_row[:-1] >= is_blank[1:]).all() and not (is_row[:-1] & is_comment[1:]).any())
        width, lines = len(self._layout.columns), np.flatnonzero(is_row)
        _require((np.diff(last_gaps, prepend=-1)[lines] == width).all())
        # [width + 1, n_rows]: the byte before each cell, and the one after the last.
        places = last_gaps[lines] + np.arange(-width, 1)[:, None]
        self._edges = gaps[places]
        self._edges[0] = starts[lines] - 1
        _require((kinds[places[1:-1]] == TAB).all() and np.diff(self._edges, axis=0).min() > 1)
        self._sentence_of_row = is_blank.cumsum()[lines]
        self._sentence_bounds = [0, *(ends[is_blank] + 1).tolist()]

    def _find_words(self) -> None:
        """Words have to count up from 1, and any other row to be a range of those that follow."""
        starts, sizes = self._edges[0] + 1, self._edges[1] - self._edges[0] - 1
        numbers, is_word = np.zeros(len(starts), np.intp), self._bytes[starts] != ord("0")
        _require(sizes.max() < 10)
        for place in range(sizes.max()):
            digits = self._bytes.take(starts + place, mode="clip") - ord("0")
            is_word &= (digits < 10) | (place >= sizes)
            numbers = np.where(place < sizes, 10 * numbers + digits, numbers)
        self._words, others = np.flatnonzero(is_word), np.flatnonzero(~is_word)
        n_sentences = len(self._sentence_bounds) - 1
        lengths = np.bincount(self._sentence_of_row[self._words], minlength=n_sentences)
        firsts, self.lengths = lengths.cumsum() - lengths, lengths.tolist()
        counted = np.arange(len(self._words)) - firsts.repeat(lengths) + 1
        _require(lengths.all() and np.array_equal(numbers[self._words], counted))
        _require(RANGES.fullmatch(ids := self._joined_cells(0, others)))
        first, last = np.array(ids.replace("-", "\t").split(), np.intp).reshape(-1, 2).T
        sentences = self._sentence_of_row[others]
        starts, ends = firsts[sentences] + first - 1, firsts[sentences] + last
        _require(((first > 0) & (first <= last) & (last <= lengths[sentences])).all())
        _require((starts[1:] >= ends[:-1]).all())
        self._ranges = starts, ends, others

    def _joined_cells(self, column: int, rows: Offsets) -> str:
        """Each with a tab after it."""
        before, after = self._edges[column, rows], self._edges[column + 1, rows]
        cells = self._bytes[ragged_range(before + 1, after - before)]
        return cells.tobytes().replace(b"\n", b"\t").decode()

    def _cells(self, column: int, rows: Offsets) -> list[str]:
        return self._joined_cells(column, rows).split("\t")[:-1]

    @property
    def is_parsed(self) -> bool:
        return "sentences" in vars(self)

    @cached_property
    def sentences(self) -> Sequence[Sentence]:  # type: ignore[override]
        """From here on they hold the table's content."""
        pairs = zip(self._passages, self.filled(), strict=True)
        parsed = [list(parse_passage(x._replace(text=data.decode()))) for x, data in pairs]
        self._n_sentences = list(map(len, parsed))
        return [sentence for some in parsed for sentence in some]

    @property
    def layout(self) -> Layout | None:
        return super().layout if self.is_parsed else self._layout

    def text_of(self, number: int) -> Sentence:
        start, end = self._sentence_bounds[number : number + 2]
        return parse_sentence(self._data[start : end - 2].decode(), self._layout, "", 1)

    def ranges(self) -> list[Range]:
        starts, ends, rows = self._ranges
        tokens = self._cells(self._layout.columns.index("FORM"), rows)
        return list(zip(starts.tolist(), ends.tolist(), tokens, strict=True))

    def values(self, field: str) -> list[str]:
        if not self._can_reach(field):
            return super().values(field)
        if field not in self._layout.columns:
            return list(self._keys.get(field) or ["_"] * len(self._words))
        column = self._layout.columns.index(field)
        return list(self._columns.get(column) or self._cells(column, self._words))

    def fill(self, field: str, values: Sequence[str]) -> None:
        if not self._can_reach(field):
            super().fill(field, values)
        elif field in self._layout.columns:
            self._columns[self._layout.columns.index(field)] = values
        else:
            self._keys[field] = values

    def _can_reach(self, field: str) -> bool:
        """Whether it is a column, or a key that the text's MISC does not have."""
        if self.is_parsed or field == "MISC" or not self._layout.holds(field):
            return False
        is_known = field in self._layout.columns or field in self._keys
        return is_known or not self._may_have(key_spellings(field))

    def remove_from_misc(self, prefixes: tuple[str, ...]) -> None:
        if self.is_parsed or self._may_have(prefixes):
            super().remove_from_misc(prefixes)

    def _may_have(self, prefixes: Sequence[str]) -> bool:
        added = "".join(f"{key}=" for key in self._keys).encode().lower()
        wanted = (prefix.encode().lower() for prefix in prefixes)
        return any(x in added or x in self._lowered for x in wanted)

    @cached_property
    def _lowered(self) -> bytes:
        return self._data.lower()

    def rendered(self) -> list[list[Rendered]]:
        """For each passage."""
        if self.is_parsed:
            sentences = iter(self.sentences)
            return [render_all(islice(sentences, count)) for count in self._n_sentences]
        rows = self._edges[0, self._words[self._first_words[:-1]]] + 1
        places = zip(self._passages, self._passage_bounds, rows.tolist(), strict=False)
        lines = [x.line + self._data.count(b"\n", start, row) for x, start, row in places]
        return [
            [Rendered(self._layout, True, passage.source, line, data)]
            for passage, line, data in zip(self._passages, lines, self.filled(), strict=True)
        ]

    @cached_property
    def _first_words(self) -> Offsets:
        """Of each passage, and then the number of words."""
        words: Offsets = self._edges[1, self._words].searchsorted(self._passage_bounds)
        return words

    def filled(self) -> list[bytes]:
        """Each passage with the new values, by way of a template for the `%` operator."""
        marked, columns = self._bytes.copy(), self._layout.columns
        slots = {column: [values] for column, values in self._columns.items()}
        replacements = {ord("%"): b"%%", DROPPED: b"", CELL: b"%b"}
        for column in self._columns:
            before, after = self._edges[column : column + 2, self._words]
            marked[ragged_range(before + 2, after - before - 2)] = DROPPED
            marked[before + 1] = CELL
        if self._keys:
            slots[misc := columns.index("MISC")] = list(self._keys.values())
            before, after = self._edges[misc : misc + 2, self._words]
            is_blank = (after == before + 2) & (marked[before + 1] == ord("_"))
            marked[after - is_blank] = np.where(is_blank, FIRST_ITEM, LAST_ITEM)
            items = "|".join(f"{key.replace('%', '%%')}=%b" for key in self._keys).encode()
            gap = b"\n" if misc == len(columns) - 1 else b"\t"
            replacements |= {FIRST_ITEM: items, LAST_ITEM: b"|" + items + gap}
        ordered = [values for column in sorted(slots) for values in slots[column]]
        cells = [b""] * (len(ordered) * len(self._words))
        for place, values in enumerate(ordered):
            cells[place :: len(ordered)] = "\n".join(values).encode().split(b"\n")
        filled, cuts = [], (self._first_words * len(ordered)).tolist()
        for (start, end), cut in zip(pairwise(self._passage_bounds), pairwise(cuts), strict=True):
            template = marked[start:end].tobytes()
            for mark, replacement in replacements.items():
                template = template.replace(bytes([mark]), replacement)
            filled.append(template % tuple(cells[slice(*cut)]))
        return filled


def _require(condition: object) -> None:
    if not condition:
        raise IrregularError

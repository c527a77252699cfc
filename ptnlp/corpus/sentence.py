"""A sentence of any format: its lines cut into cells, and nothing parsed until asked for."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import zip_longest
from operator import itemgetter

from ptnlp.corpus.layout import DOCSTART, MWE, NER, Layout
from ptnlp.corpus.misc import (
    MISJOINED_ENTITY,
    append_item,
    misc_value,
    misc_values,
    prefixes_in,
    with_item,
    without_items,
)
from ptnlp.corpus.tag_schemes import OUTSIDE, split_tag
from ptnlp.corpus.words import FIELDS, Word, typed_words
from ptnlp.files.errors import UserError, excerpt

Row = list[str]
# A multiword token: its first word, one past its last, and its form.
Range = tuple[int, int, str]


class Sentence:
    """A field is a column of the layout or, where there is no such column, a key of MISC."""

    __slots__ = ("_text", "aligned_lines", "comments", "layout", "line", "rows", "source", "words")
    # Only for UnsplitSentence, which needs the same slots in order to turn into this class.
    _text: str

    def __init__(
        self,
        layout: Layout,
        comments: list[str],
        rows: list[Row],
        source: str = "<text>",
        line: int = 1,
    ) -> None:
        self.layout = layout
        # Whole lines before the first row, markers such as -DOCSTART- included.
        self.comments = comments
        self.rows = rows
        # The rows that are words: multiword token ranges and empty nodes are left out.
        self.words = [r for r in rows if r[0].isdigit()] if layout.columns[0] == "ID" else rows
        self.source = source
        # The line number of the first row.
        self.line = line
        # The lines as read, where columns were aligned with runs of spaces.
        self.aligned_lines: list[str] | None = None

    def __repr__(self) -> str:
        return f"<Sentence {excerpt(' '.join(self.forms()))}>"

    def __bool__(self) -> bool:
        """True even without words, unlike a list: a sentence of comments is still a sentence."""
        return True

    def __len__(self) -> int:
        return len(self.words)

    def __iter__(self) -> Iterator[Word]:
        columns = self.layout.columns
        fields = [x for x in FIELDS if x in columns or (x == NER and "MISC" in columns)]
        miscs = ["_"] * len(self.words)
        if "MISC" in columns:
            miscs = self.values("MISC")
            tokens = (row[columns.index("MISC")] for row in self.rows if "-" in row[0])
            for (start, end, _), misc in zip(self.ranges(), tokens, strict=False):
                miscs[start:end] = [f"{misc}|{own}" for own in miscs[start:end]]
        return typed_words({field: self.values(field) for field in fields}, miscs)

    def __getitem__(self, position: int) -> Word:
        """Types only the word's own token, since callers look up a head for every word."""
        if isinstance(position, slice):
            return list(self)[position]
        start = position = range(len(self))[position]
        rows = [self.words[position]]
        for number, (first, end, _) in enumerate(self.ranges()):
            if first <= position < end:
                token = [row for row in self.rows if "-" in row[0]][number]
                rows = [[str(n), *row[1:]] for n, row in enumerate(self.words[first:end], 1)]
                start, rows = first, [[f"1-{end - first}", *token[1:]], *rows]
        words = list(Sentence(self.layout, [], rows, self.source, self.line))
        return words[position - start]._replace(id=position + 1)

    def copy(self) -> "Sentence":
        rows = [row.copy() for row in self.rows]
        copied = Sentence(self.layout, self.comments.copy(), rows, self.source, self.line)
        copied.aligned_lines = self.aligned_lines
        return copied

    def forms(self) -> list[str]:
        return self.values("FORM")

    def values(self, field: str) -> list[str]:
        """One value per word, `_` where MISC lacks the key."""
        values = self.stated_values(field)
        if field == NER and "_" in values and NER not in self.layout.columns:
            return self._entity_tags(self.layout.columns.index("MISC"))
        return values

    def stated_values(self, field: str) -> list[str]:
        """The same, but only under exactly that name, and on the words themselves."""
        columns = self.layout.columns
        if field in columns:
            return list(map(itemgetter(columns.index(field)), self.words))
        if "MISC" not in columns:
            raise self.error(f"no {field} column among {' '.join(columns)}; see --columns")
        return misc_values(self.stated_values("MISC"), field)

    def has(self, field: str) -> bool:
        """Whether some word has a value in the field."""
        readable = field in self.layout.columns or "MISC" in self.layout.columns
        return readable and self.values(field).count("_") < len(self.words)

    def fill(self, field: str, values: Sequence[str]) -> None:
        """Set the field on every word, adding a column where the layout has no place for it."""
        if not self.layout.holds(field):
            self.append_column(field, values)
        elif field in self.layout.columns:
            self._set_column(self.layout.columns.index(field), values)
        else:
            self._fill_misc(field, values)

    def add_to_misc(self, key: str, values: Mapping[int, str]) -> None:
        """Add a new MISC key to the words at the given positions."""
        index = self.layout.columns.index("MISC")
        for position, value in values.items():
            word = self.words[position]
            word[index] = append_item(word[index], f"{key}={value}")

    def remove_from_misc(self, prefixes: tuple[str, ...]) -> None:
        """Remove the MISC items that start with any of the prefixes."""
        if "MISC" not in self.layout.columns:
            return
        index = self.layout.columns.index("MISC")
        if any(map("".join(self.values("MISC")).__contains__, prefixes)):
            for word in self.words:
                word[index] = without_items(word[index], prefixes)

    def append_column(self, name: str, values: Sequence[str], on_docstart: str = OUTSIDE) -> None:
        self.layout = self.layout.with_column(name)
        if self.comments and self.layout.format == "columns":
            self.fit_docstart([on_docstart])
        blank = "*" if name == MWE else "_"
        for row in self.rows:
            row.append(blank)
        self._set_column(-1, values)

    def fit_docstart(self, added: list[str]) -> None:
        """conlleval takes a -DOCSTART- line for a word, and stops unless it is as wide as one."""
        width = len(self.layout.columns)
        for index, line in enumerate(self.comments):
            if line.startswith(DOCSTART):
                cells = [*line.split()[1:], *added]
                cells = [*[OUTSIDE] * width, *cells][len(cells) + 1 :]
                self.comments[index] = self.layout.separator.join([DOCSTART, *cells])

    def spelling_of(self, field: str) -> str:
        """The field's name as this sentence has it, such as Stanza's `ner` for NER."""
        if field in self.layout.columns or "MISC" not in self.layout.columns:
            return field
        index = self.layout.columns.index("MISC")
        prefixes = prefixes_in([row[index] for row in self.rows], field)
        return prefixes[0][:-1] if prefixes else field

    def remove_column(self, name: str) -> None:
        columns = self.layout.columns
        index = columns.index(name)
        self.layout = self.layout.with_columns(columns[:index] + columns[index + 1 :])
        for row in self.rows:
            del row[index]

    def ranges(self) -> list[Range]:
        if len(self.rows) == len(self.words):
            return []
        form = self.layout.columns.index("FORM")
        bounds = [(row[0].split("-"), row[form]) for row in self.rows if "-" in row[0]]
        return [(int(first) - 1, int(last), token) for (first, last), token in bounds]

    def comment(self, key: str) -> str | None:
        """The value of `# key = value`."""
        for comment in self.comments:
            if _has_key(comment, key):
                return comment.partition("=")[2].strip()
        return None

    def take_comment(self, key: str) -> str | None:
        """Remove `# key = value`, and return the value."""
        value = self.comment(key)
        self.comments = [comment for comment in self.comments if not _has_key(comment, key)]
        return value

    def line_of(self, position: int) -> int:
        """The line number of the word at a position."""
        if self.layout.format == "wordtag" or not self.words:
            return self.line
        word = self.words[position]
        return self.line + next(i for i, row in enumerate(self.rows) if row is word)

    def error(self, message: str, position: int = 0) -> UserError:
        return UserError(message, self.source, self.line_of(position))

    def render(self) -> str:
        """The sentence as text. This is the writer of all the tabular formats."""
        lines = list(map(self.layout.separator.join, self.rows))
        if self.layout.format == "wordtag":
            return " ".join(lines) + "\n" if lines else ""
        if self.aligned_lines:
            lines = list(map(_respace, self.rows, self.aligned_lines))
        return "\n".join(self.comments + lines) + "\n\n"

    def _set_column(self, index: int, values: Sequence[str]) -> None:
        for word, value in zip(self.words, values, strict=True):
            word[index] = value

    def _entity_tags(self, index: int) -> list[str]:
        """NER under any spelling of the key. Stanza tags a multiword token, not its words."""
        miscs = [row[index] for row in self.rows]
        if MISJOINED_ENTITY.search("|".join(miscs)):
            offset = next(i for i, misc in enumerate(miscs) if MISJOINED_ENTITY.search(misc))
            message = f"part the items of MISC with `|` in {excerpt(miscs[offset])}"
            raise UserError(message, self.source, self.line + offset)
        if not (prefixes := prefixes_in(miscs, NER)):
            return ["_"] * len(self.words)
        tags = [misc_value(word[index], prefixes) for word in self.words]
        if ranges := self.ranges():
            tokens = (row for row in self.rows if "-" in row[0])
            for (start, end, _), token in zip(ranges, tokens, strict=True):
                if set(tags[start:end]) == {"_"}:
                    tags[start:end] = split_tag(misc_value(token[index], prefixes), end - start)
        return tags

    def _fill_misc(self, key: str, values: Sequence[str]) -> None:
        """Replace old values, also those under another spelling or on a multiword token."""
        index, prefix = self.layout.columns.index("MISC"), f"{key}="
        old = tuple(prefixes_in(map(itemgetter(index), self.rows), key))
        pairs = zip(self.stated_values("MISC"), values, strict=True)
        if old:
            miscs = [with_item(misc, prefix + value, old) for misc, value in pairs]
        else:
            miscs = [prefix + v if misc == "_" else f"{misc}|{prefix}{v}" for misc, v in pairs]
        self._set_column(index, miscs)
        if old and key.upper() == NER and len(self.rows) > len(self.words):
            for token in (row for row in self.rows if "-" in row[0]):
                token[index] = without_items(token[index], old)


def _has_key(comment: str, key: str) -> bool:
    return key in comment and "=" in comment and comment[1:].partition("=")[0].strip() == key


def _respace(row: Row, original: str) -> str:
    gaps = re.findall(r"( *)[^ ]+", original)[: len(row)]
    return "".join(gap + cell for gap, cell in zip_longest(gaps, row, fillvalue=" "))

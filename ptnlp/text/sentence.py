"""A sentence of any format: its lines cut into cells, and nothing parsed until asked for."""

import re
from collections.abc import Mapping, Sequence
from itertools import zip_longest

from ptnlp.text.errors import UserError, excerpt
from ptnlp.text.layout import MWE, NER, Layout

Row = list[str]
# A multiword token: its first word, one past its last, and its form.
Range = tuple[int, int, str]

MISC_SPELLINGS = {NER: ("NER=", "ner=", "NE=")}


class Sentence:
    """A field is a column of the layout or, where there is no such column, a key of MISC."""

    __slots__ = ("comments", "layout", "line", "rows", "source", "spacing", "words")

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
        # The same row objects, less ranges and empty nodes.
        self.words = [r for r in rows if r[0].isdigit()] if layout.columns[0] == "ID" else rows
        self.source = source
        # The line of the first row.
        self.line = line
        # The lines as read, where columns were aligned with runs of spaces.
        self.spacing: list[str] | None = None

    def __repr__(self) -> str:
        return f"<Sentence {excerpt(' '.join(self.forms()))}>"

    def copy(self) -> "Sentence":
        rows = [row.copy() for row in self.rows]
        copied = Sentence(self.layout, self.comments.copy(), rows, self.source, self.line)
        copied.spacing = self.spacing
        return copied

    def forms(self) -> list[str]:
        return self.values("FORM")

    def values(self, field: str) -> list[str]:
        """One value per word, `_` where MISC lacks the key."""
        columns = self.layout.columns
        if field in columns:
            index = columns.index(field)
            return [word[index] for word in self.words]
        if "MISC" not in columns:
            raise self.error(f"no {field} column among {' '.join(columns)}; see --columns")
        prefixes = MISC_SPELLINGS.get(field, (f"{field}=",))
        return [_misc_value(misc, prefixes) for misc in self.values("MISC")]

    def has(self, field: str) -> bool:
        """Whether some word has a value in the field."""
        readable = field in self.layout.columns or "MISC" in self.layout.columns
        return readable and any(value != "_" for value in self.values(field))

    def fill(self, field: str, values: Sequence[str]) -> None:
        """Set the field on every word, adding a column where the layout has no place for it.

        A name with a colon is a column by the convention of CoNLL-U Plus, never a key of MISC.
        """
        columns = self.layout.columns
        if field not in columns and (":" in field or "MISC" not in columns):
            self.append_column(field, values)
        elif field in columns:
            index = columns.index(field)
            for word, value in zip(self.words, values, strict=True):
                word[index] = value
        else:
            self._fill_misc(f"{field}=", values)

    def add_to_misc(self, key: str, values: Mapping[int, str]) -> None:
        """Give a key that MISC lacks to the words at some positions."""
        index = self.layout.columns.index("MISC")
        for position, value in values.items():
            word = self.words[position]
            word[index] = f"{key}={value}" if word[index] == "_" else f"{word[index]}|{key}={value}"

    def remove_from_misc(self, prefixes: tuple[str, ...]) -> None:
        """Remove the items that open with any of these."""
        if "MISC" not in self.layout.columns:
            return
        index = self.layout.columns.index("MISC")
        if any(map("".join(self.values("MISC")).__contains__, prefixes)):
            for word in self.words:
                kept = [item for item in word[index].split("|") if not item.startswith(prefixes)]
                word[index] = "|".join(kept) or "_"

    def append_column(self, name: str, values: Sequence[str]) -> None:
        self.layout = self.layout.with_column(name)
        blank = "*" if name == MWE else "_"
        for row in self.rows:
            row.append(blank)
        for word, value in zip(self.words, values, strict=True):
            word[-1] = value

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
        """The line that holds a word."""
        if self.layout.format == "wordtag" or not self.words:
            return self.line
        word = self.words[position]
        return self.line + next(i for i, row in enumerate(self.rows) if row is word)

    def error(self, message: str, position: int = 0) -> UserError:
        return UserError(message, self.source, self.line_of(position))

    def render(self) -> str:
        """The sentence as text, with whatever ends one in its format."""
        lines = list(map(self.layout.separator.join, self.rows))
        if self.layout.format == "wordtag":
            return " ".join(lines) + "\n" if lines else ""
        if self.spacing:
            lines = list(map(_respace, self.rows, self.spacing))
        return "\n".join(self.comments + lines) + "\n\n"

    def _fill_misc(self, prefix: str, values: Sequence[str]) -> None:
        index = self.layout.columns.index("MISC")
        for word, value in zip(self.words, values, strict=True):
            misc = word[index]
            if misc == "_":
                word[index] = prefix + value
            elif prefix not in misc or f"|{prefix}" not in f"|{misc}":
                word[index] = f"{misc}|{prefix}{value}"
            else:
                items = misc.split("|")
                word[index] = "|".join(prefix + value if i.startswith(prefix) else i for i in items)


def _has_key(comment: str, key: str) -> bool:
    return key in comment and "=" in comment and comment[1:].partition("=")[0].strip() == key


def _misc_value(misc: str, prefixes: tuple[str, ...]) -> str:
    for prefix in prefixes:
        if prefix in misc:
            _, found, rest = f"|{misc}".partition(f"|{prefix}")
            if found:
                return rest.partition("|")[0]
    return "_"


def _respace(row: Row, original: str) -> str:
    gaps = re.findall(r"( *)[^ ]+", original)[: len(row)]
    return "".join(gap + cell for gap, cell in zip_longest(gaps, row, fillvalue=" "))

"""A list of names of one or several words, and where they stand in a sentence."""

import re
from collections.abc import Iterable, Sequence

from ptnlp.corpus.spans import Span
from ptnlp.corpus.tag_schemes import BIOES
from ptnlp.features.name_index import NameIndex
from ptnlp.files.errors import UserError, excerpt
from ptnlp.formats.lists import ListRow, read_list
from ptnlp.tokenizer.stream import tokenize
from ptnlp.tokenizer.views import TOKENS, View

NAME_HEADER = re.compile(r"(?i)(?:nome|name)s?(?:_\w+)?")
# Other words that head a column of names. Each may also be an entry, in a list of common nouns.
CLASS_HEADER = re.compile(
    r"(?i)(?:nome (?:d[aeo]s? .+|completo|próprio)|\w+[ _]name|(?:nm|no)_\w+|designação"
    r"|razão social|apelido|sobrenome|prenome|pessoa|autor|cidade|munic[ií]pio|concelho|freguesia"
    r"|distrito|bairro|estado|pa[ií]s|região|local|locais|localidade|lugar|top[oóô]nimo|entidade"
    r"|empresa|organização|organizações|instituição|instituições|termo|surname|person|city|cities"
    r"|country|place|location|entity|company|organi[sz]ation|term)(?:e?s)?"
)
# A title may stand above the header.
HEADER_ROWS = 5
FEWEST_ROWS_TO_JUDGE = 3
MARKUP = re.compile(r"</?\w+>|\*\*|\x1b")


class Gazetteer:
    """Names are matched by their letters in lower case, however a corpus cuts them into words."""

    def __init__(self, names: Iterable[Sequence[str]]) -> None:
        self.names = sorted({tuple(name) for name in names})
        self._index: NameIndex[None] = NameIndex()
        for name in self.names:
            self._index.add(name, None)

    @classmethod
    def read(cls, path: str, view: View) -> "Gazetteer":
        """A name a line, in the first column or in the one headed `nome` or `name`."""
        lines = (f"{name}\n" for name in _names(list(read_list(path)), path))
        # As written too: a corpus of another language does not split its `do` or `da`.
        views = [x._replace(case="lower") for x in (view, TOKENS)]
        names = tokenize(lines, sentence_per_line=True)
        gazetteer = cls(x.apply(name).forms for name in names for x in views)
        if not gazetteer.names:
            raise UserError("holds no name", path)
        return gazetteer

    def mark(self, forms: Sequence[str]) -> list[str]:
        """BIOES tags for the longest matches, from left to right."""
        longest = {start: end for start, end, _ in self._index.find(list(map(str.lower, forms)))}
        spans: list[Span] = []
        for start, end in longest.items():
            if not spans or start >= spans[-1].end:
                spans.append(Span.over("", start, end))
        return BIOES.encode(spans, len(forms))


def _names(rows: list[ListRow], path: str) -> list[str]:
    headers = (
        (number + 1, index)
        for number, row in enumerate(rows[:HEADER_ROWS])
        for index, cell in enumerate(row.cells)
        if NAME_HEADER.fullmatch(cell) and (not number or len(row.cells) > 1)
    )
    start, index = next(headers, None) or _other_header(rows)
    if not index and not (start and NAME_HEADER.fullmatch(rows[start - 1].cells[0])):
        _check_first_column(rows[start:], path)
    if rows and len(rows[-1].cells) > 1 and rows[-1].cells[0].lower() == "total":
        rows = rows[:-1]
    for line, cells, text in rows[start:]:
        if len(cells) <= index or not cells[index]:
            raise UserError(f"no name in column {index + 1} of {excerpt(text)}", path, line)
        if MARKUP.search(cells[index]):
            raise UserError(f"{excerpt(cells[index])} holds markup; remove it", path, line)
    return [row.cells[index] for row in rows[start:]]


def _other_header(rows: list[ListRow]) -> tuple[int, int]:
    """The row after a header without `name`, or 0 if there is none, and the column of names."""
    for start, (_, cells, _) in enumerate(rows[:HEADER_ROWS], 1):
        below = [row.cells for row in rows[start:] if len(row.cells) >= len(cells)]
        columns = list(zip(*below, strict=False))
        for index, (cell, column) in enumerate(zip(cells, columns, strict=False)):
            if CLASS_HEADER.fullmatch(cell) and _are_names(column):
                return start, index
        # Words above a column of numbers.
        if len(below) > 1 and any(
            _has_letter(cell) and all(x and not _has_letter(x) for x in column)
            for cell, column in zip(cells, columns, strict=False)
        ):
            return start, 0
        # Only a title, which fills only some of the columns, may precede a header.
        if (len(cells) > 1 and all(cells)) or len(rows[-1].cells) == 1:
            break
    return 0, 0


def _are_names(cells: Sequence[str]) -> bool:
    are_proper = 2 * sum(cell != cell.lower() for cell in cells) > len(cells)
    return are_proper and 4 * sum(bool(CLASS_HEADER.fullmatch(x)) for x in cells) < len(cells)


def _check_first_column(rows: list[ListRow], path: str) -> None:
    """A list that opens with a number, a state or a class would match the wrong words, or none."""
    wide = [row for row in rows if len(row.cells) > 1]
    firsts, seconds = ({row.cells[i] for row in wide if _has_letter(row.cells[i])} for i in (0, 1))
    if 2 * len(wide) > len(rows) and 2 * len(firsts) <= len(seconds) > 0:
        remedy = "put the names in the first column, or head theirs `name`"
        message = f"{excerpt(wide[-1].cells[0])} looks like a code or a class; {remedy}"
        raise UserError(message, path, wide[-1].line)
    typed = [row for row in rows if row.cells == [row.text.strip()] and ", " in row.text]
    if len(rows) >= FEWEST_ROWS_TO_JUDGE and 2 * len(typed) > len(rows):
        remedy = "part columns with a tab, or put a name that holds a comma in quotes"
        message = f"{excerpt(typed[0].text)} may be one name or two columns; {remedy}"
        raise UserError(message, path, typed[0].line)


def _has_letter(cell: str) -> bool:
    return any(map(str.isalpha, cell))

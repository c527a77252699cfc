"""A file of rules: on each line a class, and a name or a pattern."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import chain, islice
from typing import NamedTuple

from ptnlp.corpus.labels import plain_label
from ptnlp.features.gazetteer import FEWEST_ROWS_TO_JUDGE, HEADER_ROWS, MARKUP, NAME_HEADER
from ptnlp.files.errors import UserError, excerpt
from ptnlp.files.streams import source_name
from ptnlp.formats.lists import ListRow, read_list, split_row
from ptnlp.query.patterns.syntax import PHRASE

SAMPLE_ROWS = 1_000
_CLASS_HEADER = re.compile(r"(?i)(?:class|classe|tipo|type|categoria|category|label|etiqueta)e?s?")
_RULE_HEADER = re.compile(rf"{NAME_HEADER.pattern}|patterns?|padrão|rules?|regras?|termos?|terms?")
_PATTERN = re.compile(r'[(\s]*+(?:\[|"(?:[^"\\]|\\.)*+"\s*+(?:$|[\["(|%?*+{)]))')
# A spreadsheet curls the quotes that are typed into it.
_OTHER_QUOTES = re.compile(r"""[(\s]*+['“‘«][^'”’»]*+['”’»]\s*+(?:[\['“‘«|]|%c\b)""")
# A spreadsheet that opens a typed file takes the quotes off a cell's first word.
_UNQUOTED_START = re.compile(r'[^\s"]+(?:%c\b|[?*+]? ++(?:\[\w+!?="|"[^"]*(?:\][+*{]|\\|"[?%])))')
_EXPRESSION = re.compile(r"(?=.*[|\\\[*+?{])\S+")
_REMEDY = "give a class, a tab, and a name or pattern"


class EntityRule(NamedTuple):
    label: str
    text: str
    is_pattern: bool
    line: int


def read_rules(path: str) -> Iterator[EntityRule]:
    """Under a header, the two columns may stand in any order, and among others."""
    rows, source = read_list(path), source_name(path)
    sample = list(islice(rows, SAMPLE_ROWS))
    if _has_commas(sample):
        rows = (row._replace(cells=split_row(row.text, ",")) for row in chain(sample, rows))
        rows = (row for row in rows if row.cells)
        sample = list(islice(rows, SAMPLE_ROWS))
    n_above, class_column, rule_column = _find_header(sample) or (0, 0, 1)
    if len(sample) == n_above:
        raise UserError(f"holds no rule; {_REMEDY} on each line", source)
    if not n_above:
        _check_order(sample, source)
    width = max(class_column, rule_column) + 1
    for line, cells, written in chain(sample[n_above:], rows):
        if len(cells) < width or not cells[class_column]:
            raise UserError(f"{excerpt(written)} is not a rule; {_REMEDY}", source, line)
        if len(cells) > 2 and not n_above:
            remedy = "part just two with a tab, or head them `class` and `name`"
            raise UserError(f"{excerpt(written)} has {len(cells)} columns; {remedy}", source, line)
        if not (label := _as_class(cells[class_column])):
            message = f"{excerpt(cells[class_column])} cannot be a class; {_REMEDY}"
            raise UserError(message, source, line)
        text = cells[rule_column]
        # A spreadsheet would have had no reason to quote this cell alone.
        if f'"{text}"' in written and written[0] != '"' and _EXPRESSION.fullmatch(text):
            text = f'"{text}"'
        # A title in quotes is a name: as a pattern, it would be one word.
        text = text[1:-1] if PHRASE.fullmatch(text) else text
        is_pattern = bool(_PATTERN.match(text) or _OTHER_QUOTES.match(text))
        if not is_pattern and _UNQUOTED_START.match(text):
            raise UserError(f"the pattern {excerpt(text)} needs its first quotes", source, line)
        if not is_pattern and MARKUP.search(text):
            raise UserError(f"{excerpt(text)} holds markup; remove it", source, line)
        yield EntityRule(label, text, is_pattern, line)


def _has_commas(rows: list[ListRow]) -> bool:
    """Whether commas part the whole file, which a line such as `X,Sal; Mel` cannot show alone."""
    parted = [row._replace(cells=split_row(row.text, ",")) for row in rows[:HEADER_ROWS]]
    if any(re.search("[\t;]", row.text.partition(",")[0]) for row in rows):
        return False
    return any(x.cells[1:] and x in parted for x in rows[:HEADER_ROWS]) or bool(
        _find_header(parted)
    )


def _find_header(rows: list[ListRow]) -> tuple[int, int, int] | None:
    """The number of rows down to the header, and the columns of the class and the rule."""
    for number, row in enumerate(rows[:HEADER_ROWS], 1):
        classes = [i for i, cell in enumerate(row.cells) if _CLASS_HEADER.fullmatch(cell)]
        rules = [i for i, cell in enumerate(row.cells) if _RULE_HEADER.fullmatch(cell)]
        # `TIPO` may also be a class, and then it comes again.
        is_alone = classes and not any(x.cells[0] == row.cells[classes[0]] for x in rows[1:])
        if classes and (rules or (len(row.cells) == 2 and number == 1 and is_alone)):
            return number, classes[0], rules[0] if rules else 1 - classes[0]
    return None


def _check_order(rows: list[ListRow], source: str) -> None:
    wide = [row for row in rows if len(row.cells) > 1]
    firsts, seconds = ({row.cells[column] for row in wide} for column in (0, 1))
    are_few = len(wide) >= FEWEST_ROWS_TO_JUDGE and 2 * len(seconds) <= len(firsts)
    are_capitals = all(map(str.isupper, seconds)) and not any(map(str.isupper, firsts))
    if are_few or (are_capitals and len(seconds) < len(firsts)):
        remedy = "put the class first, or head the columns `name` and `class`"
        message = f"{excerpt(wide[0].cells[1])} looks like a class; {remedy}"
        raise UserError(message, source, wide[0].line)


@lru_cache(maxsize=1024)
def _as_class(cell: str) -> str | None:
    """A tag can hold no space, and MISC no bar."""
    label = "_".join(plain_label(cell).split())
    return label if re.fullmatch(r"\w[\w.:/&+-]*", label) else None

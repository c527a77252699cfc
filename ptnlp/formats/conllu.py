"""CoNLL-U: recognising it, and its reader, which cupt, parsemetsv and propositions share.

`Sentence.render` writes a sentence back, in this format as in all the tabular ones.
"""

from collections import Counter
from itertools import filterfalse
from operator import itemgetter

from ptnlp.corpus.layout import Layout
from ptnlp.corpus.sentence import Row, Sentence
from ptnlp.files.errors import UserError, excerpt
from ptnlp.formats.rows import METADATA, ROW_ID, are_complete, split_cells, tidy_row

FIRST_CELL = itemgetter(0)
WORD_IDS = [str(number) for number in range(1, 1001)]


def lacks_a_column(rows: list[Row], widths: Counter[int]) -> bool:
    """Rows of nine cells are still meant as CoNLL-U, so reading them should report the fault."""
    return bool(widths[9]) and any("_" in row[4:6] for row in rows)


def parse_sentence(block: str, layout: Layout, source: str, number: int) -> Sentence:
    """Parse the lines between two blank ones. `number` is the number of the first."""
    lines, has_ids = block.split("\n"), layout.columns[0] == "ID"
    n_comments = start = 0
    for line in lines:
        if not line.startswith("#") or not (has_ids or _is_comment(line, layout)):
            break
        n_comments, start = n_comments + 1, start + len(line) + 1
    comments, lines, number = lines[:n_comments], lines[n_comments:], number + n_comments
    rows = [line.split("\t") for line in lines]
    if not are_complete(rows, layout) or block.find(" ", start) >= 0:
        numbered = enumerate(lines, number)
        rows = [tidy_row(split_cells(x, "\t"), x, layout, source, n) for n, x in numbered]
    sentence = Sentence(layout, comments, rows, source, number)
    if has_ids:
        check_ids(sentence)
    elif "ID" in layout.columns:
        _refuse_ranges(sentence)
    return sentence


def _is_comment(line: str, layout: Layout) -> bool:
    """Where ID is not the first column, a line that starts with `#` may be a word."""
    is_row = "\t" in line and len(split_cells(line, "\t")) == len(layout.columns)
    return not is_row or bool(METADATA.match(line))


def check_ids(sentence: Sentence) -> None:
    count = len(sentence.words)
    if list(map(FIRST_CELL, sentence.words)) != WORD_IDS[:count]:
        for position, word in enumerate(sentence.words):
            if word[0] != str(position + 1):
                hint = "; put a blank line between sentences" if word[0] == "1" else ""
                message = f"expected the ID {position + 1}, found {excerpt(word[0])}{hint}"
                raise sentence.error(message, position)
    if len(sentence.rows) == count:
        return
    covered = 0
    for name in filterfalse(str.isdigit, ids := list(map(FIRST_CELL, sentence.rows))):
        first, is_range, last = name.partition("-")
        valid = len(name) < 16 and ROW_ID.fullmatch(name) and not name.endswith(".0")
        if not valid or (is_range and not covered < int(first) <= int(last) <= count):
            message = f"{excerpt(name)} is not the ID of a word, a range of words or an empty node"
            # A range may be faulty only in coming twice.
            offset = len(ids) - 1 - ids[::-1].index(name)
            raise UserError(message, sentence.source, sentence.line + offset)
        if is_range:
            covered = int(last)


def _refuse_ranges(sentence: Sentence) -> None:
    for position, name in enumerate(sentence.values("ID")):
        if not name.isdigit() and ROW_ID.fullmatch(name):
            message = f"{excerpt(name)} is a range or an empty node; make ID the first column"
            raise sentence.error(message, position)

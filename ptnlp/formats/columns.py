"""Plain columns, as in CoNLL-2003: a word on each line. `Sentence.render` writes them."""

import re
from collections.abc import Iterator

from ptnlp.corpus.layout import Layout
from ptnlp.corpus.sentence import Row, Sentence
from ptnlp.formats.conllu import check_ids
from ptnlp.formats.rows import MARKER, METADATA, are_complete, could_be_row, split_cells, tidy_row

QUOTED = re.compile(r'"(?:[^"]|"")*+"')
# How a spreadsheet saves the token `"`.
QUOTED_QUOTE = '"' * 4


def parse_columns(block: str, layout: Layout, source: str, number: int) -> Sentence:
    """Parse the lines between two blank ones. `number` is the number of the first."""
    lines, separator = block.split("\n"), layout.separator
    n_comments = start = 0
    for line in lines:
        if not (_is_comment(line, layout) if line.startswith("#") else MARKER.match(line)):
            break
        n_comments, start = n_comments + 1, start + len(line) + 1
    comments, lines, number = lines[:n_comments], lines[n_comments:], number + n_comments
    rows = [line.split(separator) for line in lines]
    is_tabbed = separator == "\t"
    mixes_separators = block.find(" " if is_tabbed else "\t", start) >= 0
    has_quotes = is_tabbed and '"' in block and (QUOTED_QUOTE in block or '"\t"' in block)
    is_untidy = mixes_separators or has_quotes or not are_complete(rows, layout)
    for index, line in enumerate(lines if is_untidy else ()):
        row = split_cells(line, separator)
        row = unquoted(row) if is_tabbed else row
        rows[index] = tidy_row(row, line, layout, source, number + index)
    sentence = Sentence(layout, comments, rows, source, number)
    if is_untidy and not is_tabbed and not mixes_separators:
        sentence.aligned_lines = lines
    if layout.columns[0] == "ID":
        check_ids(sentence)
    return sentence


def _is_comment(line: str, layout: Layout) -> bool:
    """`#` and `#tema` may be tokens, so a comment has to look like one."""
    if layout.columns[0] == "ID" or METADATA.match(line):
        return True
    cells = split_cells(line, layout.separator)
    return line.startswith("# ") and (len(cells) != len(layout.columns) or cells[0] != "#")


def unquoted(row: Row) -> Row:
    """Remove a spreadsheet's quotes, which are on every cell or on those that hold a `"`."""
    if len(row) > 1 and all(map(QUOTED.fullmatch, row)):
        return [cell[1:-1].replace('""', '"') for cell in row]
    return ['"' if cell == QUOTED_QUOTE else cell for cell in row]


def split_by_sentence_id(
    block: str, line: int, layout: Layout
) -> Iterator[tuple[str, int, Layout]]:
    """Split a block wherever the sentence id in the first column changes."""
    lines, start, current = block.split("\n"), 0, ""
    for index, text in enumerate(lines):
        if could_be_row(text) and (name := split_cells(text, layout.separator)[0]):
            if current and name != current:
                yield "\n".join(lines[start:index]), line + start, layout
                start = index
            current = name
    yield "\n".join(lines[start:]), line + start, layout


def as_comment(line: str) -> str:
    """The CoNLL-U comment for a marker line, such as -DOCSTART-."""
    if line.startswith("#"):
        return line
    if line.startswith("-DOCSTART-"):
        return "# newdoc"
    return f"# sent_id = {line.strip().strip('_')}"

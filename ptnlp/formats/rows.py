"""Lines cut into cells: what the readers of all the tabular formats share."""

import re

from ptnlp.corpus.layout import Layout
from ptnlp.corpus.misc import tidy_misc
from ptnlp.corpus.sentence import Row
from ptnlp.files.errors import UserError
from ptnlp.formats.prose import RAW_TEXT_REMEDY

ROW_ID = re.compile(r"[0-9]+(?:[-.][0-9]+)?")
# CoNLL-2003's document breaks and PoSTWITA's tweet ids.
MARKER = re.compile(r"-DOCSTART-(?:\s|$)|_{5}[0-9]+_{5}\s*$")
METADATA = re.compile(r"# ?(?:new(?:doc|par)\b|[\w.:-]+(?: \w+)? =(?: |$))")
TITLE_REMEDY = "remove it, or open it with `# `"


def split_cells(line: str, separator: str) -> Row:
    """Only a tab or an ASCII space separates cells: a no-break space belongs to its token."""
    if separator == "\t":
        return line.rstrip(" \t").split("\t")
    return [cell for cell in line.replace("\t", " ").split(" ") if cell]


def could_be_row(line: str) -> bool:
    """Whether a line is neither blank, a comment nor a marker."""
    return bool(line.strip()) and not line.startswith("#") and not MARKER.match(line)


def are_complete(rows: list[Row], layout: Layout) -> bool:
    """Whether every row has the layout's width and no empty cell."""
    return set(map(len, rows)) <= {len(layout.columns)} and all(map(all, rows))


def tidy_row(row: Row, line: str, layout: Layout, source: str, number: int) -> Row:
    """The slow path: strip the white space that an editor left, or say why a line is wrong."""
    width = len(layout.columns)
    if layout.separator == "\t" and len(row) < width <= line.count("\t") + 1:
        row += [""] * (width - len(row))
    if len(row) == width:
        if not row[layout.columns.index("FORM")].strip(" "):
            raise UserError("the FORM column is empty", source, number)
        if layout.separator == "\t" and " " in line:
            row = [cell.strip(" ") for cell in row]
            if "MISC" in layout.columns:
                misc = layout.columns.index("MISC")
                row[misc] = tidy_misc(row[misc])
        return row
    message = f"expected {width} columns, found {len(row)}"
    if METADATA.match(line) or MARKER.match(line):
        message = "a comment inside a sentence; put a blank line before it"
    elif number == 1 and "\t" not in line.strip() and layout.separator == "\t":
        message += f"; part columns with tabs or, if this is a title, {TITLE_REMEDY}"
    elif layout.format == "propositions" and len(row) > 1:
        message += "; propositions have 10, and one more for each `Y` in the sentence's ninth"
    elif len(row) == 1 and " " in line:
        message += f"; part columns with tabs, or {RAW_TEXT_REMEDY}"
    elif layout.separator == " " and len(row) > width + 2:
        message += f"; {RAW_TEXT_REMEDY}"
    elif layout.format == "columns" and layout.separator == " " and len(row) > width:
        message += "; part columns with tabs where a word holds a space"
    raise UserError(message, source, number)

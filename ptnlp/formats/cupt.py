"""CoNLL-U Plus, whose header names its columns, and cupt, its form for PARSEME's expressions.

The sentences are read by conllu.py, and the expression codes by corpus/vmwe_codes.py.
"""

import re
from collections import Counter

from ptnlp.corpus.layout import HEADER, Layout
from ptnlp.corpus.sentence import Row
from ptnlp.files.errors import UserError

# Comments, such as a title, may stand above the header.
HEADER_LINE = re.compile(rf"((?:#.*\n)*?)({re.escape(HEADER)}.*)\n?")


def is_headerless_cupt(rows: list[Row], widths: Counter[int]) -> bool:
    return widths[11] > widths[10] and any(row[-1] == "*" for row in rows)


def parse_header(header: str, source: str, number: int) -> Layout:
    columns = tuple(header.removeprefix(HEADER).split())
    if "FORM" not in columns:
        raise UserError("global.columns names no FORM column", source, number)
    return Layout("plus", columns)


def render_header(layout: Layout) -> str:
    return f"{HEADER} {' '.join(layout.columns)}\n"

"""word_TAG lines, as in Mac-Morpho: a sentence on each line. `Sentence.render` writes them."""

import re

from ptnlp.corpus.layout import WORDTAG
from ptnlp.corpus.sentence import Sentence
from ptnlp.files.errors import UserError, excerpt
from ptnlp.formats.rows import split_cells

WORD_TAG = re.compile(r"[^\t]+_([^\s_]+)")
OTHER_SEPARATOR = re.compile(r".+[/|][^a-z/|]+")
OTHER_SEPARATOR_REMEDY = r"sed -E 's,[/|]([^/| ]+)( |$),_\1\2,g'"
# Elsewhere in a word_TAG line, a no-break space is part of a word.
SPACE_AFTER_TAG = re.compile(r"(_[A-Z][A-Z+|$-]*)\xa0+")


def are_word_tag_lines(lines: list[str]) -> bool:
    """Tags in lower case count only where no item lacks one, as `@ana_silva` is no evidence."""
    if any("\t" in line.strip() for line in lines):
        return False
    items = [WORD_TAG.fullmatch(item) for line in lines for item in split_cells(line, " ")]
    capitals = sum(item[1] == item[1].upper() for item in items if item)
    return capitals > 0.75 * len(items) or (all(items) and len(items) > 2 * len(lines))


def have_other_separator(lines: list[str]) -> bool:
    """Whether they are `word/TAG` or `word|TAG`, as NLTK and others write."""
    items = [item for line in lines for item in line.split()]
    return len(items) > len(lines) and all(map(OTHER_SEPARATOR.fullmatch, items))


def parse_line(line: str, source: str, number: int) -> Sentence:
    line = SPACE_AFTER_TAG.sub(r"\1 ", line) if "\xa0" in line else line
    rows = [item.rsplit("_", 1) for item in split_cells(line, " ")]
    for row in rows:
        if len(row) < 2 or not all(row):
            raise UserError(f"expected word_TAG, found {excerpt('_'.join(row))}", source, number)
    return Sentence(WORDTAG, [], rows, source, number)

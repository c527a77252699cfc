"""Parsemetsv, PARSEME 1.0's four columns: ID, FORM, `nsp` (no space after) and expression codes.

The sentences are read by conllu.py; convert/to_parsemetsv.py makes them from other formats.
"""

from ptnlp.corpus.sentence import Row
from ptnlp.corpus.span_tags import are_span_tags


def are_parsemetsv(rows: list[Row]) -> bool:
    fitting = sum(len(row) == 4 and row[2] in ("_", "nsp") for row in rows)
    return 2 * fitting > len(rows) and not are_span_tags(row[-1] for row in rows)

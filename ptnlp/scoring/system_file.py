"""Reading a system's output with the reading options that were given for gold."""

from collections.abc import Iterator

from ptnlp.corpus.layout import CONLLU
from ptnlp.corpus.sentence import Sentence
from ptnlp.formats.reader import ReadOptions, read_sentences


def read_system(path: str, reading: ReadOptions, encoding: str) -> Iterator[Sentence]:
    """--columns names gold's columns, and so the first ones of a copy that a tagger extended."""
    names = reading.columns or ()
    # Labels that come before the words are never recognised, so the format must be stated.
    labels_first = bool(names) and names[0] not in ("ID", "FORM")
    options = ReadOptions(encoding, "columns" if labels_first else reading.format)
    for sentence in read_sentences(path, options):
        columns = sentence.layout.columns
        if labels_first and columns[0] == "ID" and len(columns) == len(CONLLU.columns):
            sentence.layout = CONLLU
        elif names and sentence.layout.format == "columns" and len(columns) >= len(names):
            added = (f"C{n + 1}" for n in range(len(names), len(columns)))
            sentence.layout = sentence.layout._replace(columns=(*names, *added))
        yield sentence

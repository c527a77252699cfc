"""A system's output, read by what the user said about gold."""

from collections.abc import Iterator

from ptnlp.corpus.layout import CONLLU
from ptnlp.corpus.sentence import Sentence
from ptnlp.formats.reader import ReadOptions, read_sentences


def read_system(path: str, reading: ReadOptions, encoding: str) -> Iterator[Sentence]:
    """--columns describes gold, and so the first columns of a copy that a tagger has added to."""
    names = reading.columns or ()
    # Content alone is never recognised as a layout whose labels come before the words.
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

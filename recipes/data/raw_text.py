"""Raw text, one paragraph per line and a blank line between documents, without test sentences."""

import csv
from ast import literal_eval
from collections.abc import Callable, Iterator
from functools import cache

from downloads import File

from ptnlp.files.errors import UserError
from ptnlp.formats.reader import read_files
from ptnlp.training.data.overlap import COMMON_VIEW, RUN, WORD

# The documents of a file, each a list of paragraphs.
Documents = list[list[str]]


def raw(documents_of: Callable[[File], Documents], files: list[File], held_out: list[str]) -> bytes:
    quotations = _quotations(tuple(held_out))
    texts = []
    for document in (document for file in files for document in documents_of(file)):
        paragraphs = filter(None, map(str.split, document))
        kept = (words for words in paragraphs if quotations.isdisjoint(_runs(words)))
        texts.append("".join(" ".join(words) + "\n" for words in kept))
    return "\n".join(filter(None, texts)).encode()


def lines(file: File) -> Documents:
    return [file.lines()]


def wrapped(file: File) -> Documents:
    # NLTK calls Machado's files Latin-1, but their dashes and quotes are those of Windows.
    return [[" ".join(block) for block in file.blocks("cp1252")]]


def token_rows(file: File) -> Documents:
    try:
        return [[" ".join(row.split("\t")[1] for row in block) for block in file.blocks()]]
    except IndexError:
        raise UserError("expected a number, a word and a label on each line", file.name) from None


def essays(file: File) -> Documents:
    try:
        rows = csv.DictReader(f"{line}\n" for line in file.lines())
        return [[str(paragraph) for paragraph in literal_eval(row["essay"])] for row in rows]
    except (csv.Error, KeyError, SyntaxError, TypeError, ValueError):
        raise UserError("expected a column `essay` of lists of paragraphs", file.name) from None


@cache
def _quotations(paths: tuple[str, ...]) -> set[tuple[str, ...]]:
    return {run for sentence in read_files(paths) for run in _runs(sentence.forms())}


def _runs(forms: list[str]) -> Iterator[tuple[str, ...]]:
    words = WORD.findall(" ".join(COMMON_VIEW.apply_to_forms(forms).forms))
    return zip(*(words[start:] for start in range(RUN)), strict=False)

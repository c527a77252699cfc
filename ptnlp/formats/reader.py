"""Reading annotated files of any format as sentences, by way of each format's own reader."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from ptnlp.corpus.sentence import Sentence
from ptnlp.files.errors import UserError
from ptnlp.files.streams import STDIN, OnStall, read_text, source_name, text_and_stalls
from ptnlp.formats.columns import parse_columns
from ptnlp.formats.conllu import parse_sentence
from ptnlp.formats.passages import Passage, cut_passages
from ptnlp.formats.word_tag import parse_line


class ReadOptions(NamedTuple):
    """What the user said about the input; whatever is None is recognised from the content."""

    encoding: str = "utf-8"
    format: str | None = None
    columns: tuple[str, ...] | None = None


def column_names(listed: str) -> tuple[str, ...]:
    columns = tuple(listed.upper().replace(",", " ").split())
    if columns.count("FORM") != 1:
        raise UserError("name one column FORM, as in FORM,POS,TAG")
    return columns


def read_files(
    paths: Sequence[str], options: ReadOptions = ReadOptions(), on_stall: OnStall = None
) -> Iterator[Sentence]:
    """The sentences of each file in turn, or of stdin where none is named."""
    for path in paths or [STDIN]:
        yield from read_sentences(path, options, on_stall)


def read_sentences(
    path: str, options: ReadOptions = ReadOptions(), on_stall: OnStall = None
) -> Iterator[Sentence]:
    """A file's sentences. Free-standing comments come as a sentence without words."""
    return parse_text(read_text(path, options.encoding, on_stall), source_name(path), options)


def parse_text(text: Iterable[str], source: str, options: ReadOptions) -> Iterator[Sentence]:
    """The sentences of one file's decoded text, which may come in pieces of any size."""
    for passage in filter(None, cut_passages(text, source, options.format, options.columns)):
        yield from parse_passage(passage)


def read_passages(path: str, options: ReadOptions) -> Iterator[Passage | None]:
    """A file's passages, with None wherever its producer stalls."""
    text = text_and_stalls(path, options.encoding)
    return cut_passages(text, source_name(path), options.format, options.columns)


def parse_passage(passage: Passage) -> Iterator[Sentence]:
    if passage.layout.format == "wordtag":
        for number, line in passage.lines():
            yield parse_line(line, passage.source, number)
        return
    for block, number, layout in passage.blocks():
        parse = parse_columns if layout.format == "columns" else parse_sentence
        yield parse(block, layout, passage.source, number)

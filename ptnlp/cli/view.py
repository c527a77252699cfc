"""ptnlp-view: show tagged text in a terminal or as a web page."""

import os
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import BinaryIO

import click

from ptnlp.cli.command import command, note
from ptnlp.cli.file_set import FileSet, file_options
from ptnlp.cli.options import (
    names_input,
    noting_guessed_columns,
    read_options,
    system_encoding_option,
)
from ptnlp.cli.span_options import span_options
from ptnlp.files.streams import STDIN
from ptnlp.formats.reader import ReadOptions, read_sentences
from ptnlp.query.selection import Selection
from ptnlp.scoring.system_file import read_system
from ptnlp.viewer.against_gold import compared_lines
from ptnlp.viewer.arcs import TreePage
from ptnlp.viewer.marks import VERDICTS, Line, marked_lines
from ptnlp.viewer.page import Page
from ptnlp.viewer.terminal import Terminal

EXAMPLES = """
ptnlp-tokenize doc.txt | ptnlp-tag -m ner -m vmwe | ptnlp-view
ptnlp-view --colour always tagged.conllu | less -R
ptnlp-tag -m my.ptnlp test.conll | ptnlp-view --gold test.conll --html > errors.html
"""


@command("ptnlp-view", examples=EXAMPLES)
@click.option("--html", is_flag=True, help="Write one self-contained page, with a legend.")
@click.option("--trees", is_flag=True, help="With --html, draw the dependency trees instead.")
@click.option(
    "--colour",
    "--color",
    type=click.Choice(["auto", "always", "never"]),
    default="auto",
    help="When to colour the text (default: auto, which is on a terminal unless NO_COLOR is set).",
)
@click.option(
    "--gold",
    callback=names_input,
    metavar="GOLD",
    help="Compare with this annotated file, and mark what is missed, spurious or mislabelled. "
    "As in ptnlp-score, the two may differ in format, sentence breaks and tokens.",
)
@click.option("--only-errors", is_flag=True, help="With --gold, show only sentences with errors.")
@click.option("--gold-field", metavar="FIELD", help="Like --field, for GOLD.")
@system_encoding_option("With --gold, the encoding of FILE where it is not that of GOLD.")
@span_options
@file_options
@read_options
def main(
    files: FileSet,
    html: bool,
    trees: bool,
    colour: str,
    gold: str | None,
    only_errors: bool,
    gold_field: str | None,
    system_encoding: str | None,
    selection: Selection,
    field: str | None,
    reading: ReadOptions,
) -> None:
    """Show tagged text with its entities and expressions marked.

    Reads each FILE, or else stdin, and writes a sentence a line, with each span in brackets before
    its class, as in [Viana do Castelo]LOCAL. The parts of an expression with a gap share a number.

    With --gold, missed spans are shown in braces, each error is listed under its sentence, and the
    totals go to stderr. Results in --output-dir end in .txt or .html.
    """
    if not gold and (only_errors or gold_field or system_encoding):
        raise click.UsageError("--only-errors, --gold-field and --system-encoding need --gold")
    if gold and (len(files.paths) > 1 or files.output_dir):
        raise click.UsageError("--gold is compared with one file, and without --output-dir")
    if gold == STDIN and STDIN in files.paths:
        raise click.UsageError("only one of the files can be stdin")
    if trees and (gold or not html):
        raise click.UsageError("--trees needs --html, and does not go with --gold")
    verdicts: Counter[str | None] = Counter()

    def lines(path: str, stream: BinaryIO) -> Iterator[Line]:
        sentences = read_sentences(gold or path, reading, on_stall=stream.flush)
        if not (gold_field if gold else field):
            sentences = noting_guessed_columns(sentences, reading)
        if not gold:
            return marked_lines(sentences, field, selection)
        system = read_system(path, reading, system_encoding or reading.encoding)
        return compared_lines(sentences, system, gold_field, field, selection)

    def write(stream: BinaryIO, paths: Iterable[str]) -> None:
        page = Page(bool(gold), only_errors) if html else None
        renderer = page or Terminal(_is_coloured(colour, stream), only_errors)
        try:
            for path in paths:
                with files.skip_on_error():
                    for line in lines(path, stream):
                        stream.write(renderer.render(line).encode())
                        verdicts.update(mark.verdict for mark in line.marks)
        finally:
            # The page's end holds its legend and colours, so write it even after an error.
            stream.write(page.finish().encode() if page else b"")
        stream.flush()

    def draw(stream: BinaryIO, paths: Iterable[str]) -> None:
        page = TreePage()
        for path in paths:
            with files.skip_on_error():
                stream.writelines(map(str.encode, page.render(read_sentences(path, reading))))
        stream.write(page.finish().encode())

    files.run(".html" if html else ".txt", draw if trees else write)
    if gold and verdicts:
        note(", ".join(f"{verdicts[verdict]:,} {verdict}" for verdict in VERDICTS))


def _is_coloured(choice: str, stream: BinaryIO) -> bool:
    if choice != "auto":
        return choice == "always"
    return stream.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"

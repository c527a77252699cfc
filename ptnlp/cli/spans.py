"""ptnlp-spans: a table of the entities and expressions in tagged text."""

from collections.abc import Iterable, Iterator
from typing import BinaryIO, Literal

import click

from ptnlp.cli.command import command
from ptnlp.cli.file_set import FileSet, file_options
from ptnlp.cli.options import noting_guessed_columns, read_options
from ptnlp.cli.span_options import span_options
from ptnlp.corpus.sentence import Sentence
from ptnlp.formats.reader import ReadOptions, read_sentences
from ptnlp.query.frequencies import EXAMPLES_EACH, MentionCounter
from ptnlp.query.mentions import CONTEXT_CHARACTERS, find_mentions
from ptnlp.query.selection import Selection
from ptnlp.query.tables import JsonLines, TabSeparated

EXAMPLES = """
ptnlp-tokenize news/ | ptnlp-tag -m ner | ptnlp-spans --excel > names.tsv
ptnlp-tokenize book.txt | ptnlp-tag -m pos -m vmwe | ptnlp-spans --class LVC --count lemma
ptnlp-spans --json --class pessoa,local tagged.conllu
"""


@command("ptnlp-spans", examples=EXAMPLES)
@span_options
@click.option(
    "--count",
    type=click.Choice(["text", "lemma"]),
    is_flag=False,
    flag_value="text",
    help="Write a line for each different text (the default) or set of lemmas instead, the "
    "commonest first, with its count and examples. Lemmas come from ptnlp-tag --model pos.",
)
@click.option(
    "--examples",
    "n_examples",
    type=click.IntRange(0, 1000),
    metavar="N",
    help=f"With --count, the most examples on a line (default: {EXAMPLES_EACH}).",
)
@click.option(
    "--context",
    type=click.IntRange(min=0),
    default=CONTEXT_CHARACTERS,
    metavar="N",
    help=f"The most characters of the sentence on each side (default: {CONTEXT_CHARACTERS}).",
)
@click.option("--json", "as_json", is_flag=True, help="Write JSON Lines, with every value exact.")
@click.option(
    "--excel",
    is_flag=True,
    help="Begin the table with a byte order mark, without which Excel garbles accents.",
)
@file_options
@read_options
def main(
    files: FileSet,
    selection: Selection,
    field: str | None,
    count: Literal["text", "lemma"] | None,
    n_examples: int | None,
    context: int,
    as_json: bool,
    excel: bool,
    reading: ReadOptions,
) -> None:
    """List the entities and expressions of tagged text, one a line.

    Reads each FILE, or else stdin, and writes a tab-separated table with the columns document,
    sentence, start, end, class, text, lemmas, confidence and context. The text is as it was
    written, and start and end give its place in the original, in characters from 0. Columns that
    the input does not provide are empty.

    In the table, a cell that a spreadsheet would take for a formula gets an apostrophe before it,
    and line breaks become spaces. Results in --output-dir end in .tsv or .jsonl.
    """
    if as_json and excel:
        raise click.UsageError("--excel and --json exclude each other")
    if n_examples is not None and not count:
        raise click.UsageError("--examples needs --count")
    n_examples = EXAMPLES_EACH if n_examples is None else n_examples
    table = JsonLines(count) if as_json else TabSeparated(count, n_examples)

    def write(stream: BinaryIO, paths: Iterable[str]) -> None:
        counter = MentionCounter(count, n_examples) if count else None
        # The header waits for the first sentence, since empty input gives empty output.
        header = table.header.encode("utf-8-sig" if excel else "utf-8")

        def read(path: str) -> Iterator[Sentence]:
            nonlocal header
            sentences = read_sentences(path, reading, on_stall=stream.flush)
            for sentence in sentences if field else noting_guessed_columns(sentences, reading):
                stream.write(header)
                header = b""
                yield sentence

        for path in paths:
            with files.skip_on_error():
                found = find_mentions(read(path), field=field, selection=selection, context=context)
                if counter:
                    counter.add(found)
                else:
                    stream.writelines(table.mention(mention).encode() for mention in found)
        if counter:
            stream.writelines(table.frequency(item).encode() for item in counter.frequencies())

    files.run(table.suffix, write)

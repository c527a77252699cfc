"""ptnlp-spans: a table of the entities and expressions in tagged text."""

from collections.abc import Callable, Iterator

from ptnlp.cli.command import command
from ptnlp.cli.file_set import FileSet, file_options
from ptnlp.cli.options import noting_guessed_columns, read_options
from ptnlp.cli.span_options import span_options
from ptnlp.cli.table_options import table_options, write_tables
from ptnlp.corpus.sentence import Sentence
from ptnlp.formats.reader import ReadOptions, read_sentences
from ptnlp.query.mentions import Mention, find_mentions
from ptnlp.query.selection import Selection
from ptnlp.query.tables import TableOptions

EXAMPLES = """
ptnlp-tokenize news/ | ptnlp-tag -m ner | ptnlp-spans --excel > names.tsv
ptnlp-tokenize book.txt | ptnlp-tag -m pos -m vmwe | ptnlp-spans --class LVC --count lemma
ptnlp-spans --class pessoa --count name --by outlet tagged.conllu
ptnlp-spans --json --class pessoa,local tagged.conllu
"""


@command("ptnlp-spans", examples=EXAMPLES)
@span_options
@table_options
@file_options
@read_options
def main(
    files: FileSet,
    selection: Selection,
    field: str | None,
    table: TableOptions,
    reading: ReadOptions,
) -> None:
    """List the entities and expressions of tagged text, one a line.

    Reads each FILE, or else stdin, and writes a tab-separated table with the columns document,
    sentence, start, end, class, text, lemmas, confidence and context. The text is as it was
    written, and start and end give its place in the original, in characters from 0. Columns that
    the input does not provide are empty. The fields of ptnlp-tokenize --keep are further columns.

    In the table, a cell that a spreadsheet would take for a formula gets an apostrophe before it,
    and line breaks become spaces. Results in --output-dir end in .tsv or .jsonl.
    """

    def find(sentences: Iterator[Sentence]) -> Iterator[Mention]:
        sentences = sentences if field else noting_guessed_columns(sentences, reading)
        return find_mentions(sentences, field=field, selection=selection, context=table.context)

    def read(path: str, on_stall: Callable[[], None]) -> Iterator[Sentence]:
        return read_sentences(path, reading, on_stall)

    write_tables(files, table, read, find)

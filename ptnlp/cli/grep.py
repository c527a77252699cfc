"""ptnlp-grep: the places in tagged text that match a pattern of words."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from functools import partial
from itertools import chain
from typing import Any, BinaryIO

import click
from click.core import ParameterSource

from ptnlp.cli.command import command
from ptnlp.cli.file_set import FileSet, file_options
from ptnlp.cli.options import jobs_option, note_guessed_columns, read_options
from ptnlp.cli.table_options import table_options, write_tables
from ptnlp.corpus.sentence import Sentence
from ptnlp.corpus.spans import Span
from ptnlp.engine.files import map_files
from ptnlp.engine.search import Render, SearchResult, checked, search_job
from ptnlp.formats.reader import ReadOptions
from ptnlp.formats.writer import SentenceWriter
from ptnlp.query.patterns.outline import OutlinedSentence, in_their_documents, outlines
from ptnlp.query.patterns.search import Search, concordance_lines
from ptnlp.query.patterns.selected import select, with_their_documents
from ptnlp.query.tables import TableOptions

KWIC_CHARACTERS, WIDEST_KWIC = 36, 1000
EXAMPLES = """
ptnlp-tokenize book.txt | ptnlp-tag -m pos | ptnlp-grep --kwic '[lemma="dar"] []{0,2} [upos="NOUN"]'
ptnlp-tag -m parse tokens/ | ptnlp-grep '[deprel="obj" & head.lemma="tomar"]' --count lemma
ptnlp-grep --sentences '"banco"%c "do" [ner=".+"]' tagged/ | ptnlp-view
"""

Results = Iterable[SearchResult]


@command("ptnlp-grep", examples=EXAMPLES)
@click.argument("pattern")
@click.option(
    "--kwic",
    is_flag=True,
    help=f"Write a concordance instead: the matches aligned for reading, with {KWIC_CHARACTERS} "
    "characters on each side unless --context gives another number.",
)
@click.option("--sentences", is_flag=True, help="Write the matching sentences instead, unchanged.")
@table_options
@jobs_option()
@file_options
@read_options
def main(
    pattern: str,
    files: FileSet,
    kwic: bool,
    sentences: bool,
    table: TableOptions,
    jobs: int | None,
    reading: ReadOptions,
) -> None:
    """Find a pattern of words in tokenised or tagged text.

    PATTERN is a token query of CQL, such as '[lemma="dar"] []{0,2} [upos="NOUN" & Number="Plur"]'.
    Each pair of square brackets is a word. The keys are word, lemma, upos, xpos, deprel, ner, mwe,
    any feature and any key of MISC; head.KEY tests the word's head. A value is a regular expression
    for the whole field, and %c after it ignores case. "casa" alone is a word, and "do" finds the
    contraction. Tests take !=, &, | and !; words take groups, |, ?, *, + and {m,n}.

    Matches stay inside a sentence, and are the leftmost and longest, without overlaps. Reads each
    FILE, or else stdin, and writes the table of ptnlp-spans. No match is not an error.
    """
    context = click.get_current_context()
    if kwic + sentences + (table._replace(context=0) != TableOptions(context=0)) > 1:
        raise click.UsageError("--kwic, --sentences and the table's options exclude each other")
    search = Search(pattern)

    def run(render: Render, paths: list[str]) -> Iterable[Results]:
        job = search_job(search, render, reading)
        return context.with_resource(closing(map_files(job, paths, jobs)))

    def outputs(results: Results, flush: Callable[[], None]) -> Iterator[tuple[str, Any]]:
        for number, result in enumerate(checked(results)):
            if number == 0:
                note_guessed_columns(result.layout, result.source, reading)
            yield result.source, result.output
            # The next result may be waiting for a slow producer.
            flush()

    def write(stream: BinaryIO, inputs: Iterable[Results]) -> None:
        writer = SentenceWriter(stream)
        for results in inputs:
            with files.skip_on_error():
                found = (output for _, output in outputs(results, stream.flush))
                if kwic:
                    stream.writelines(found)
                else:
                    writer.write_rendered(with_their_documents(chain.from_iterable(found)))

    def read(results: Results, flush: Callable[[], None]) -> Iterator[Sentence]:
        for source, output in outputs(results, flush):
            yield from (OutlinedSentence(source, outline) for outline in output)

    if sentences:
        files.run(None, write, partial(run, select))
    elif kwic:
        is_default = context.get_parameter_source("context") is ParameterSource.DEFAULT
        width = KWIC_CHARACTERS if is_default else min(table.context, WIDEST_KWIC)
        files.run(".txt", write, partial(run, lambda _, found: _concordance(found, width)))
    else:
        render = partial(outlines, context=table.context)
        write_tables(files, table, read, in_their_documents, partial(run, render))


def _concordance(found: dict[Sentence, list[Span]], width: int) -> bytes:
    lines = (line for x, spans in found.items() for line in concordance_lines(x, spans, width))
    return "".join(lines).encode()

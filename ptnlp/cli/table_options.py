"""The options and the writing of a table of spans, which ptnlp-spans and ptnlp-grep share."""

import functools
from collections.abc import Callable, Iterable, Iterator
from typing import Any, BinaryIO, get_args

import click

from ptnlp.cli.command import note
from ptnlp.cli.file_set import FileSet, Input
from ptnlp.corpus.documents import Meta, stated_meta
from ptnlp.corpus.sentence import Sentence
from ptnlp.files.escaping import on_one_line
from ptnlp.query.frequencies import EXAMPLES_EACH, Counted, MentionCounter
from ptnlp.query.mentions import CONTEXT_CHARACTERS, Mention
from ptnlp.query.tables import JsonLines, TableOptions, TabSeparated


def table_options(function: Callable[..., None]) -> Callable[..., None]:
    """Add the table's options, and pass them on as `table: TableOptions`."""

    @click.option(
        "--count",
        type=click.Choice(get_args(Counted)),
        is_flag=False,
        flag_value="text",
        help="Write a frequency list instead, with examples: a line for each distinct text (the "
        "default), set of lemmas or name, most frequent first. Lemmas come from ptnlp-tag "
        "--model pos. A name includes its variants with a title or in short form.",
    )
    @click.option(
        "--by",
        multiple=True,
        metavar="KEYS",
        help="With --count, count separately for each value of these comma-separated fields: any "
        "kept by ptnlp-tokenize --keep, or document.",
    )
    @click.option(
        "--examples",
        "n_examples",
        type=click.IntRange(0, 1000),
        metavar="N",
        help=f"With --count, the most examples on a line (default: {EXAMPLES_EACH}).",
    )
    @click.option(
        "--values",
        is_flag=True,
        help="Add a column named value, with dates as 2021-03-03, 2021-03 or 2021, and money as "
        "130000000000 BRL. It is empty where the span alone does not determine the value.",
    )
    @click.option(
        "--context",
        type=click.IntRange(min=0),
        default=CONTEXT_CHARACTERS,
        metavar="N",
        help=f"The most characters of the sentence on each side (default: {CONTEXT_CHARACTERS}).",
    )
    @click.option(
        "--json",
        "as_json",
        is_flag=True,
        help="Write JSON Lines, with no value altered for spreadsheets.",
    )
    @click.option(
        "--excel",
        is_flag=True,
        help="Begin the table with a byte order mark, without which Excel garbles accents.",
    )
    @functools.wraps(function)
    def wrapper(
        count: Counted | None, by: tuple[str, ...], n_examples: int | None, **rest: Any
    ) -> None:
        if rest["as_json"] and rest["excel"]:
            raise click.UsageError("--excel and --json exclude each other")
        if not count and (by or n_examples is not None):
            raise click.UsageError(f"{'--by' if by else '--examples'} needs --count")
        keys = dict.fromkeys(key.strip() for listed in by for key in listed.split(","))
        n_examples = EXAMPLES_EACH if n_examples is None else n_examples
        plain = {name: rest.pop(name) for name in ("context", "values", "as_json", "excel")}
        function(table=TableOptions(count, (*filter(None, keys),), n_examples, **plain), **rest)

    return wrapper


def write_tables(
    files: FileSet,
    options: TableOptions,
    read_input: Callable[[Input, Callable[[], None]], Iterable[Sentence]],
    find: Callable[[Iterator[Sentence]], Iterable[Mention]],
    inputs_of: Callable[[list[str]], Iterable[Input]] = iter,  # type: ignore[assignment]
) -> None:
    """Write the table of the mentions that `find` gives for each file's sentences.

    `read_input` takes an input of `FileSet.run`, and what to call before it waits for more.
    """
    kind = JsonLines if options.as_json else TabSeparated
    left_out: dict[str, None] = {}

    def write(stream: BinaryIO, paths: Iterable[Input]) -> None:
        table, counted = kind(options), options.counted
        counter = counted and MentionCounter(counted, options.n_examples, options.by)
        # The header waits for the first words, whose document's fields are among its columns.
        meta: Meta | None = Meta()

        def read(path: Input) -> Iterator[Sentence]:
            nonlocal meta
            for sentence in read_input(path, stream.flush):
                if meta is not None:
                    meta.update(stated_meta(sentence))
                    if sentence.words:
                        stream.write(table.header(meta).encode())
                        meta = None
                yield sentence

        for path in paths:
            with files.skip_on_error():
                if counter:
                    counter.add(find(read(path)))
                else:
                    stream.writelines(table.mention(found).encode() for found in find(read(path)))
        if counter:
            stream.writelines(table.frequency(item).encode() for item in counter.frequencies())
        left_out.update(table.left_out)

    files.run(kind.suffix, write, inputs_of)
    if left_out:
        lacked = f"the first document lacked {', '.join(left_out)}, so the table has no such column"
        note(on_one_line(f"{lacked}; --json has every field"))

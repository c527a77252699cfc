"""ptnlp-tokenize: raw text to CoNLL-U."""

import os
import stat
import sys
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import closing
from typing import BinaryIO

import click

from ptnlp.cli.command import command, note
from ptnlp.cli.file_set import FileSet, file_options
from ptnlp.cli.options import encoding_option, jobs_option, plain_option
from ptnlp.engine.cores import count_tokenizers
from ptnlp.engine.files import map_files
from ptnlp.engine.texts import Outcome, Text, text_job, write_outcomes
from ptnlp.formats.raw_text import read_raw_text
from ptnlp.formats.text_records import RecordKeys, named_format, read_text_records
from ptnlp.tokenizer.ids import field_comments, name_files
from ptnlp.tokenizer.stream import TextName, TokenizerOptions

EXAMPLES = """
echo 'Quero vê-la no sábado.' | ptnlp-tokenize
ptnlp-tokenize report.txt.gz | ptnlp-tag --model ner
ptnlp-tokenize --sentence-per-line --encoding cp1252 headlines.txt
ptnlp-tokenize news/ --output-dir tokens/ --skip-existing
ptnlp-tokenize --text-key body --id-key url articles.jsonl
ptnlp-tokenize --text-key texto --keep data,jornal noticias.csv
"""


@command("ptnlp-tokenize", examples=EXAMPLES)
@click.option(
    "--sentence-per-line",
    is_flag=True,
    help="Take each line as one sentence, and write it as soon as the line ends.",
)
@click.option(
    "--paragraph-per-line",
    is_flag=True,
    help="Take each line as a paragraph, and a blank line as the start of a document.",
)
@click.option(
    "--pretokenized",
    is_flag=True,
    help="Take each line as one sentence of tokens separated by white space. Contractions and "
    "clitics are still split into words.",
)
@click.option("--no-offsets", is_flag=True, help="Leave TokenRange out of MISC.")
@click.option(
    "--id-prefix",
    default="",
    metavar="TEXT",
    help="Put TEXT before every sentence and document id, to keep several runs apart.",
)
@click.option(
    "--jsonl",
    is_flag=True,
    help="Read JSON Lines, a document on each line (default: for .jsonl and .ndjson files).",
)
@click.option(
    "--csv",
    is_flag=True,
    help="Read CSV or TSV with a header, a document in each row "
    "(default: for .csv and .tsv files).",
)
@click.option("--text-key", metavar="KEY", help="The key or column of the text (default: text).")
@click.option(
    "--id-key",
    metavar="KEY",
    help="The key or column of the document's id (default: id, or else FILE:LINE is the id).",
)
@click.option(
    "--keep",
    multiple=True,
    metavar="KEYS",
    help="Keep these keys or columns of each record, such as date,outlet, as comments (# meta::KEY"
    " = value). ptnlp-spans and ptnlp-grep show them as columns.",
)
@plain_option
@jobs_option("up to 8; into a pipe, one for every four cores")
@file_options
@encoding_option
def main(
    files: FileSet,
    sentence_per_line: bool,
    paragraph_per_line: bool,
    pretokenized: bool,
    no_offsets: bool,
    id_prefix: str,
    jsonl: bool,
    csv: bool,
    text_key: str | None,
    id_key: str | None,
    keep: tuple[str, ...],
    plain: bool,
    jobs: int | None,
    encoding: str,
) -> None:
    """Cut raw Portuguese text into sentences, tokens and words, and write them as CoNLL-U.

    Reads each FILE (which may be .gz, .xz, .bz2, .zip or a folder), or else standard input.
    Splits follow the UD Bosque treebank: "do" is one token of the words "de" and "o", "vê-la" of
    "vê" and "la", and "guarda-chuva" stays whole.

    A blank line ends a paragraph. A single line break ends a sentence after a heading or a list
    item, but not in wrapped prose. A sentence is broken at 1,000 words.

    Nothing is lost: MISC records the white space, so "ptnlp-convert --to text" gives the text
    back, and TokenRange=START:END gives each token's place in its file, in characters. Each FILE
    opens a document, and its name is in the ids. Each record of JSON Lines or row of CSV is a
    document with its own id and offsets. Results in --output-dir end in .conllu.
    """
    if paragraph_per_line and (sentence_per_line or pretokenized):
        other = "--pretokenized" if pretokenized else "--sentence-per-line"
        raise click.UsageError(f"--paragraph-per-line and {other} exclude each other")
    options = TokenizerOptions(
        sentence_per_line, paragraph_per_line, pretokenized, not no_offsets, id_prefix
    )
    keys = RecordKeys(text_key, id_key, _kept_keys(keep))
    if jsonl and csv:
        raise click.UsageError("--jsonl and --csv exclude each other")
    stated = "csv" if csv else "jsonl" if jsonl else None
    assumed = "jsonl" if any(keys) else None
    if plain and (stated or assumed):
        raise click.UsageError("--plain does not go with the options for JSON Lines and CSV")
    n_jobs = jobs or count_tokenizers(is_piped=not files.output_dir and _is_piped())
    # Files that --skip-existing leaves out get names too, so a resumed run gives the same ids.
    names: defaultdict[str, list[TextName]] = defaultdict(list)
    for path, name in zip(files.paths, name_files(files.paths), strict=True):
        names[path].append(TextName(*name))

    def read(path: str) -> Iterator[Text | None]:
        name = names[path].pop(0)
        if plain or not (kind := stated or named_format(path) or assumed):
            yield name, read_raw_text(path, encoding, is_plain=plain)
            return
        for x in read_text_records(path, kind, encoding, keys, note):
            yield x and (TextName(x.name, None, True, field_comments(x.fields)), x.text)

    def write(stream: BinaryIO, inputs: Iterable[Iterable[Outcome]]) -> None:
        for outcomes in inputs:
            with files.skip_on_error():
                write_outcomes(outcomes, options, stream)

    job = text_job(read, options, is_shared=n_jobs > 1)
    stop_at_exit = click.get_current_context().with_resource
    files.run(".conllu", write, lambda paths: stop_at_exit(closing(map_files(job, paths, n_jobs))))


def _is_piped() -> bool:
    mode = os.fstat(sys.stdout.fileno()).st_mode
    return stat.S_ISFIFO(mode) or stat.S_ISSOCK(mode)


def _kept_keys(lists: Iterable[str]) -> tuple[str, ...]:
    keys = [key.strip() for listed in lists for key in listed.split(",")]
    if not all(keys) or "=" in "".join(keys):
        raise click.UsageError("--keep takes names parted by commas, which cannot hold `=`")
    return tuple(keys)

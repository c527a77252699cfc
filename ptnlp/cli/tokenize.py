"""ptnlp-tokenize: raw text to CoNLL-U."""

from collections.abc import Iterable
from typing import BinaryIO

import click

from ptnlp.cli.command import command, note
from ptnlp.cli.file_set import FileSet, file_options
from ptnlp.cli.options import encoding_option, plain_option
from ptnlp.formats.raw_text import read_raw_text
from ptnlp.formats.text_records import RecordKeys, named_format, read_text_records
from ptnlp.tokenizer.ids import field_comments, name_files
from ptnlp.tokenizer.stream import Tokenizer, TokenizerOptions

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
    help="Take each line as one sentence, and answer it as soon as it ends.",
)
@click.option(
    "--paragraph-per-line",
    is_flag=True,
    help="Take each line as a paragraph, and a blank line as the start of a document.",
)
@click.option(
    "--pretokenized",
    is_flag=True,
    help="Take each line as one sentence of tokens parted by white space. "
    "Contractions and clitics still get their words.",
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
    help="Carry these keys or columns of each record, such as date,outlet, as comments "
    "# meta::KEY = value. Tables get them as columns.",
)
@plain_option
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
    names = name_files(files.paths)
    # Files that --skip-existing leaves out get names too, so a resumed run gives the same ids.
    name_of = dict(zip(files.paths, names, strict=True)) if files.output_dir else {}

    def write(stream: BinaryIO, paths: Iterable[str]) -> None:
        for path in paths:
            with files.skip_on_error():
                name, stem = name_of.get(path) or next(names)
                if not plain and (kind := stated or named_format(path) or assumed):
                    for record in read_text_records(path, kind, encoding, keys, note):
                        if record is None:
                            stream.flush()
                            continue
                        comments = field_comments(record.fields)
                        tokenizer = Tokenizer(options, record.name, None, True, comments)
                        stream.writelines(map(str.encode, tokenizer.blocks([record.text])))
                else:
                    _tokenize_file(path, encoding, plain, Tokenizer(options, name, stem), stream)

    files.run(".conllu", write)


def _kept_keys(lists: Iterable[str]) -> tuple[str, ...]:
    keys = [key.strip() for listed in lists for key in listed.split(",")]
    if not all(keys) or "=" in "".join(keys):
        raise click.UsageError("--keep takes names parted by commas, which cannot hold `=`")
    return tuple(keys)


def _tokenize_file(
    path: str, encoding: str, plain: bool, tokenizer: Tokenizer, output: BinaryIO
) -> None:
    def on_stall() -> None:
        output.write(tokenizer.finished_line().encode())
        output.flush()

    chunks = read_raw_text(path, encoding, on_stall, is_plain=plain)
    output.writelines(map(str.encode, tokenizer.blocks(chunks)))

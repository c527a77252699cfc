"""ptnlp-tokenize: raw text to CoNLL-U."""

from collections.abc import Iterable, Iterator
from typing import BinaryIO

import click

from ptnlp.cli.command import command
from ptnlp.cli.file_set import FileSet, file_options
from ptnlp.cli.options import encoding_option, plain_option
from ptnlp.files.errors import UserError, excerpt
from ptnlp.files.streams import source_name
from ptnlp.formats.jsonl import is_named_jsonl, read_records, record_id, record_text
from ptnlp.formats.raw_text import read_raw_text
from ptnlp.tokenizer.ids import name_files
from ptnlp.tokenizer.stream import Tokenizer, TokenizerOptions

EXAMPLES = """
echo 'Quero vê-la no sábado.' | ptnlp-tokenize
ptnlp-tokenize report.txt.gz | ptnlp-tag --model ner
ptnlp-tokenize --sentence-per-line --encoding cp1252 headlines.txt
ptnlp-tokenize news/ --output-dir tokens/ --skip-existing
ptnlp-tokenize --text-key body --id-key url articles.jsonl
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
@click.option("--text-key", metavar="KEY", help="Where JSON Lines hold the text (default: text).")
@click.option(
    "--id-key",
    metavar="KEY",
    help="Where JSON Lines hold the document's id (default: id, or else FILE:LINE is the id).",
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
    text_key: str | None,
    id_key: str | None,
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
    opens a document, and its name is in the ids. Each record of JSON Lines is a document with its
    own id and offsets. Results in --output-dir end in .conllu.
    """
    if paragraph_per_line and (sentence_per_line or pretokenized):
        other = "--pretokenized" if pretokenized else "--sentence-per-line"
        raise click.UsageError(f"--paragraph-per-line and {other} exclude each other")
    options = TokenizerOptions(
        sentence_per_line, paragraph_per_line, pretokenized, not no_offsets, id_prefix
    )
    is_jsonl = jsonl or text_key or id_key
    if plain and is_jsonl:
        raise click.UsageError("--plain does not go with the options for JSON Lines")
    names = name_files(files.paths)
    # Files that --skip-existing leaves out get names too, so a resumed run gives the same ids.
    name_of = dict(zip(files.paths, names, strict=True)) if files.output_dir else {}

    def write(stream: BinaryIO, paths: Iterable[str]) -> None:
        for path in paths:
            with files.skip_on_error():
                name, stem = name_of.get(path) or next(names)
                if is_jsonl or (is_named_jsonl(path) and not plain):
                    for doc_id, text in _read_records(path, encoding, text_key, id_key, stream):
                        blocks = Tokenizer(options, doc_id, is_record=True).blocks([text])
                        stream.writelines(map(str.encode, blocks))
                else:
                    _tokenize_file(path, encoding, plain, Tokenizer(options, name, stem), stream)

    files.run(".conllu", write)


def _read_records(
    path: str, encoding: str, text_key: str | None, id_key: str | None, output: BinaryIO
) -> Iterator[tuple[str, str]]:
    """The id and the text of each record of JSON Lines."""
    source = source_name(path)
    for line, record in read_records(path, encoding, on_stall=output.flush):
        text = record_text(record, text_key or "text", source, line, "see --text-key")
        name = record_id(record, id_key or "id")
        if id_key and not name:
            raise UserError(f"no id under the key {excerpt(id_key)}; see --id-key", source, line)
        yield name or f"{source}:{line}", text


def _tokenize_file(
    path: str, encoding: str, plain: bool, tokenizer: Tokenizer, output: BinaryIO
) -> None:
    def on_stall() -> None:
        output.write(tokenizer.finished_line().encode())
        output.flush()

    chunks = read_raw_text(path, encoding, on_stall, is_plain=plain)
    output.writelines(map(str.encode, tokenizer.blocks(chunks)))

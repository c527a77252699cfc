"""ptnlp-tokenize: raw text to CoNLL-U."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import BinaryIO

import click

from ptnlp.cli.command import command, data_stream
from ptnlp.cli.options import encoding_option, files_argument
from ptnlp.text.source import STDIN, read_text, source_name
from ptnlp.text.tokenizer.guard import refusing_conllu
from ptnlp.text.tokenizer.stream import Tokenizer, TokenizerOptions, id_stem

EXAMPLES = """
echo 'Quero vê-la no sábado.' | ptnlp-tokenize
ptnlp-tokenize report.txt.gz | ptnlp-tag --model ner
ptnlp-tokenize --sentence-per-line --encoding cp1252 headlines.txt
"""


@command("ptnlp-tokenize", examples=EXAMPLES)
@files_argument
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
@encoding_option
def main(
    files: tuple[str, ...],
    sentence_per_line: bool,
    paragraph_per_line: bool,
    pretokenized: bool,
    no_offsets: bool,
    id_prefix: str,
    encoding: str,
) -> None:
    """Cut raw Portuguese text into sentences, tokens and words, and write them as CoNLL-U.

    Reads each FILE (which may be .gz, .xz or .bz2), or else standard input. Splits follow the UD
    Bosque treebank: "do" is one token of the words "de" and "o", "vê-la" of "vê" and "la", and
    "guarda-chuva" stays whole.

    A blank line ends a paragraph. A single line break ends a sentence after a heading or a list
    item, but not in wrapped prose. A sentence is broken at 1,000 words.

    Nothing is lost: MISC records the white space, so "ptnlp-convert --to text" gives the text
    back, and TokenRange=START:END gives each token's place in its file, in characters. Each FILE
    opens a document, and its name is in the ids.
    """
    if paragraph_per_line and (sentence_per_line or pretokenized):
        other = "--pretokenized" if pretokenized else "--sentence-per-line"
        raise click.UsageError(f"--paragraph-per-line and {other} exclude each other")
    options = TokenizerOptions(
        sentence_per_line, paragraph_per_line, pretokenized, not no_offsets, id_prefix
    )
    output = data_stream()
    for path, name in _with_names(files or [STDIN]):
        _tokenize_file(path, encoding, Tokenizer(options, name), output)


def _with_names(paths: Sequence[str]) -> Iterator[tuple[str, str | None]]:
    """Each path with a name that keeps its ids apart from those of the others."""
    seen: Counter[str] = Counter()
    for path in paths:
        name = source_name(path) if len(paths) > 1 or path != STDIN else None
        if name:
            seen[stem := id_stem(name)] += 1
            name += f"~{seen[stem]}" if seen[stem] > 1 else ""
        yield path, name


def _tokenize_file(path: str, encoding: str, tokenizer: Tokenizer, output: BinaryIO) -> None:
    def catch_up() -> None:
        output.write(tokenizer.finished_line().encode())
        output.flush()

    chunks = refusing_conllu(read_text(path, encoding, on_stall=catch_up), source_name(path))
    output.writelines(map(str.encode, tokenizer.blocks(chunks)))

"""ptnlp-vmwe-decode: per-word tags to PARSEME codes."""

from collections.abc import Iterable
from typing import BinaryIO

import click

from ptnlp.cli.command import command, note
from ptnlp.cli.file_set import FileSet, file_options
from ptnlp.cli.options import read_options
from ptnlp.convert.vmwe_tags import decode_sentence, with_tag_column
from ptnlp.corpus.vmwe_schemes import VMWE_SCHEMES
from ptnlp.files.errors import excerpt
from ptnlp.formats.reader import ReadOptions, read_sentences
from ptnlp.formats.writer import SentenceWriter

EXAMPLES = """
ptnlp-vmwe-encode test.blind.cupt | ptnlp-tag --model mine | ptnlp-vmwe-decode > system.cupt
ptnlp-vmwe-decode --scheme bioes words-and-tags.txt | ptnlp-score test.cupt
"""


@command("ptnlp-vmwe-decode", examples=EXAMPLES)
@click.option(
    "--scheme",
    type=click.Choice(list(VMWE_SCHEMES)),
    help="Scheme of the tags (default: the one that the sentence's comment names, else gappy).",
)
@read_options
@file_options
def main(scheme: str | None, reading: ReadOptions, files: FileSet) -> None:
    """Turn per-word tags back into the PARSEME codes of verbal multiword expressions.

    Reads the column PTNLP:VMWE of each FILE, or of stdin, or the last plain column. Writes
    cupt, or parsemetsv where that is what was encoded. Results in --output-dir end in .cupt.

    Any sequence of tags is read, legal or not. A continuation joins the open expression, whose
    category is that of its first word, and opens one where none is open (a stray CONT, having no
    category, is ignored). A tag outside the scheme is read as O and reported on stderr; if neither
    --scheme nor a comment names the scheme, it is an error.
    """
    count, example = 0, ""

    def write(stream: BinaryIO, paths: Iterable[str]) -> None:
        nonlocal count, example
        writer = SentenceWriter(stream)
        for path in paths:
            with files.skip_on_error():
                for original in read_sentences(path, reading, on_stall=stream.flush):
                    sentence = with_tag_column(original, last=not reading.columns)
                    if unknown := decode_sentence(sentence, scheme):
                        count += len(unknown)
                        place = f"{sentence.source}:{sentence.line}"
                        example = example or f"{excerpt(unknown[0])} near {place}"
                    writer.write(sentence)

    files.run(".cupt", write)
    if count:
        note(f"tags outside the scheme were read as O: {count}, such as {example} (see --scheme)")

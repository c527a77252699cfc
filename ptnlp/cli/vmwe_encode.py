"""ptnlp-vmwe-encode: PARSEME codes to per-word tags."""

from collections.abc import Iterable
from typing import BinaryIO

import click

from ptnlp.cli.command import command, note
from ptnlp.cli.file_set import FileSet, file_options
from ptnlp.cli.options import read_options
from ptnlp.convert.vmwe_tags import DEFAULT_SCHEME, encode_sentence
from ptnlp.corpus.vmwe_schemes import VMWE_SCHEMES
from ptnlp.formats.reader import ReadOptions, read_sentences
from ptnlp.formats.writer import SentenceWriter

EXAMPLES = """
ptnlp-vmwe-encode train.cupt > train.tags
ptnlp-vmwe-encode --scheme bioes --lossy train.parsemetsv | ptnlp-convert --to columns
"""


@command("ptnlp-vmwe-encode", examples=EXAMPLES)
@click.option(
    "--scheme",
    type=click.Choice(list(VMWE_SCHEMES)),
    default=DEFAULT_SCHEME,
    help="The tag scheme. gappy (the default) can represent any expressions, in layers joined by "
    "`;`. bioes and cont cannot represent overlapping expressions.",
)
@click.option(
    "--lossy",
    is_flag=True,
    help="Write one tag per word, drop the expressions that do not fit, and say how many.",
)
@read_options
@file_options
def main(scheme: str, lossy: bool, reading: ReadOptions, files: FileSet) -> None:
    """Turn the PARSEME codes of verbal multiword expressions into tags that a tagger can learn.

    Reads cupt or parsemetsv from each FILE, or from stdin. Writes CoNLL-U Plus in which the
    column PTNLP:VMWE replaces PARSEME:MWE and a comment names the scheme. Words that are not
    annotated stay `_`. ptnlp-vmwe-decode undoes it. Results in --output-dir end in .tags.
    """
    dropped = 0

    def write(stream: BinaryIO, paths: Iterable[str]) -> None:
        nonlocal dropped
        writer = SentenceWriter(stream)
        for path in paths:
            with files.skip_on_error():
                for sentence in read_sentences(path, reading, on_stall=stream.flush):
                    dropped += encode_sentence(sentence, VMWE_SCHEMES[scheme], lossy)
                    writer.write(sentence)

    files.run(".tags", write)
    if lossy:
        note(f"dropped {dropped} expression{'' if dropped == 1 else 's'}")

"""ptnlp-vmwe-encode: PARSEME codes to per-word tags."""

from functools import partial

import click

from ptnlp.cli.batch import Batch, Output, batch_options
from ptnlp.cli.command import command, note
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
    help="gappy (the default) holds any expressions, in layers joined by `;`. "
    "bioes and cont hold only those that do not overlap.",
)
@click.option(
    "--lossy",
    is_flag=True,
    help="Write one tag per word, drop the expressions that do not fit, and say how many.",
)
@read_options
@batch_options
def main(scheme: str, lossy: bool, reading: ReadOptions, batch: Batch) -> None:
    """Turn the PARSEME codes of verbal multiword expressions into tags that a tagger can learn.

    Reads cupt or parsemetsv from each FILE, or from stdin. Writes CoNLL-U Plus in which the
    column PTNLP:VMWE replaces PARSEME:MWE and a comment names the scheme. Words that are not
    annotated stay `_`. ptnlp-vmwe-decode undoes it. Results in --output-dir end in .tags.
    """
    dropped = 0

    def encode(writer: SentenceWriter, path: str) -> None:
        nonlocal dropped
        for sentence in read_sentences(path, reading, on_stall=writer.flush):
            dropped += encode_sentence(sentence, VMWE_SCHEMES[scheme], lossy)
            writer.write(sentence)

    def write(output: Output) -> None:
        output.for_each_input(partial(encode, SentenceWriter(output.stream)))

    batch.run(".tags", write)
    if lossy:
        note(f"dropped {dropped} expression{'' if dropped == 1 else 's'}")

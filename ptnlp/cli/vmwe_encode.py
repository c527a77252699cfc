"""ptnlp-vmwe-encode: PARSEME codes to per-word tags."""

import click

from ptnlp.cli.command import command, data_stream, note
from ptnlp.cli.options import files_argument, read_options
from ptnlp.text.reader import ReadOptions, read_files
from ptnlp.text.vmwe.schemes import VMWE_SCHEMES
from ptnlp.text.vmwe.tagging import DEFAULT_SCHEME, encode_sentence
from ptnlp.text.writer import SentenceWriter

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
@files_argument
def main(scheme: str, lossy: bool, reading: ReadOptions, files: tuple[str, ...]) -> None:
    """Turn the PARSEME codes of verbal multiword expressions into tags that a tagger can learn.

    Reads cupt or parsemetsv from each FILE, or from stdin. Writes CoNLL-U Plus in which the
    column PTNLP:VMWE replaces PARSEME:MWE and a comment names the scheme. Words that are not
    annotated stay `_`. ptnlp-vmwe-decode undoes it.
    """
    writer = SentenceWriter(data_stream())
    dropped = 0
    for sentence in read_files(files, reading, on_stall=writer.flush):
        dropped += encode_sentence(sentence, VMWE_SCHEMES[scheme], lossy)
        writer.write(sentence)
    if lossy:
        note(f"dropped {dropped} expression{'' if dropped == 1 else 's'}")

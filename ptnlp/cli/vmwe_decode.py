"""ptnlp-vmwe-decode: per-word tags to PARSEME codes."""

import click

from ptnlp.cli.command import command, data_stream, note
from ptnlp.cli.options import files_argument, read_options
from ptnlp.text.errors import excerpt
from ptnlp.text.reader import ReadOptions, read_files
from ptnlp.text.vmwe.schemes import VMWE_SCHEMES
from ptnlp.text.vmwe.tagging import decode_sentence, with_tag_column
from ptnlp.text.writer import SentenceWriter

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
@files_argument
def main(scheme: str | None, reading: ReadOptions, files: tuple[str, ...]) -> None:
    """Turn per-word tags back into the PARSEME codes of verbal multiword expressions.

    Reads the column PTNLP:VMWE of each FILE, or of stdin, or the last of plain columns. Writes
    cupt, or parsemetsv where that is what was encoded.

    Any sequence of tags is read, legal or not. A continuation joins the open expression, whose
    category is that of its first word, and opens one where none is open (a stray CONT, having no
    category, is ignored). A tag that the scheme lacks is read as O, and stderr says so.
    """
    writer = SentenceWriter(data_stream())
    count, example = 0, ""
    for read in read_files(files, reading, on_stall=writer.flush):
        sentence = with_tag_column(read, last=not reading.columns)
        if foreign := decode_sentence(sentence, scheme):
            count += len(foreign)
            example = example or f"{excerpt(foreign[0])} near {sentence.source}:{sentence.line}"
        writer.write(sentence)
    if count:
        note(f"tags outside the scheme were read as O: {count}, such as {example} (see --scheme)")

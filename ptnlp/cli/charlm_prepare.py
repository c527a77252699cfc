"""ptnlp-charlm-prepare: raw text to shuffled shards for ptnlp-charlm-train."""

from contextlib import nullcontext
from pathlib import Path

import click

from ptnlp.cli.command import command, note
from ptnlp.cli.options import encoding_option, files_argument, plain_option
from ptnlp.files.folders import find_inputs
from ptnlp.files.outputs import locked

EXAMPLES = """
ptnlp-charlm-prepare --output shards books/*.txt
xzcat crawl.txt.xz | ptnlp-charlm-prepare --paragraph-per-line --shards 1000 --output shards
"""


@command("ptnlp-charlm-prepare", examples=EXAMPLES)
@files_argument
@click.option(
    "--output",
    "-o",
    required=True,
    metavar="FOLDER",
    help="Where to write the shards: a new or empty folder.",
)
@click.option(
    "--shards",
    type=click.IntRange(1, 100_000),
    default=100,
    metavar="N",
    help="Number of shards of training text; each must fit in memory (default: 100).",
)
@click.option(
    "--seed",
    type=click.IntRange(0, 2**32 - 1),
    default=1,
    metavar="N",
    help="Random seed for shuffling (default: 1).",
)
@click.option(
    "--paragraph-per-line",
    is_flag=True,
    help="Take each line as a paragraph, so that no sentence spans two lines.",
)
@plain_option
@encoding_option
def main(
    files: tuple[str, ...],
    output: str,
    shards: int,
    seed: int,
    paragraph_per_line: bool,
    plain: bool,
    encoding: str,
) -> None:
    """Prepare raw text for ptnlp-charlm-train.

    Tokenises each FILE or folder, or else stdin; drops repeated sentences and those under 3 tokens,
    under 20 characters or over 100 tokens; and shuffles the rest into shards, a sentence a line.
    Half a percent each goes to dev.txt and test.txt. The text may be larger than memory.
    """
    from ptnlp.formats.raw_text import read_raw_text
    from ptnlp.tokenizer.stream import tokenize
    from ptnlp.training.charlm.shards import prepare

    paths = [path for path, _ in find_inputs(files, output)]
    texts = (read_raw_text(path, encoding, is_plain=plain) for path in paths)
    sentences = (
        sentence
        for text in texts
        for sentence in tokenize(text, paragraph_per_line=paragraph_per_line, offsets=False)
    )
    folder = Path(output)
    # An existing folder needs no lock: a second run finds the first's files there, and stops.
    with locked(folder) if folder.parent.is_dir() and not folder.exists() else nullcontext():
        counts = prepare(sentences, folder, shards, seed)
    note("sentences: " + ", ".join(f"{count:,} {kind}" for kind, count in counts.most_common()))

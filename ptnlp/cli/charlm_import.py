"""ptnlp-charlm-import: convert Flair's character language models."""

from pathlib import Path

import click

from ptnlp.cli.command import command, note
from ptnlp.cli.training_options import output_option

EXAMPLES = """
ptnlp-charlm-import lm-pt-forward.pt lm-pt-backward.pt --output flair-pt.ptnlp
"""


@command("ptnlp-charlm-import", examples=EXAMPLES)
@click.argument("forward", type=Path)
@click.argument("backward", type=Path)
@output_option
def main(forward: Path, backward: Path, output: Path) -> None:
    """Convert a pair of Flair's character language models.

    FORWARD and BACKWARD are LSTM models or checkpoints that Flair saved, in either order. Flair
    need not be installed, and no code in the files is run. The result can be used like a model from
    ptnlp-charlm-train, and gives the same vectors as Flair's FlairEmbeddings.
    """
    from ptnlp.training.charlm.flair import import_pair

    import_pair(forward, backward, output, note)

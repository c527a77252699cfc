"""ptnlp-charlm-train: train a character language model."""

from pathlib import Path
from typing import Any

import click

from ptnlp.cli.command import command, note
from ptnlp.cli.training_options import run_options

EXAMPLES = """
ptnlp-charlm-train shards --output lm.ptnlp --minutes 60
ptnlp-charlm-train shards --output lm.ptnlp --resume
ptnlp-charlm-train legal-shards --init-from charlm --output legal-lm.ptnlp
ptnlp-charlm-train shards --preset thesis --device cuda --output large.ptnlp
torchrun --nproc-per-node 4 --no-python ptnlp-charlm-train shards --device cuda --output lm.ptnlp
"""


@command("ptnlp-charlm-train", examples=EXAMPLES)
@click.argument("folder", type=Path)
@click.option(
    "--preset",
    default="cpu",
    metavar="NAME",
    help="The preset of settings: cpu (512 units, the default), gpu (512 units, larger batches) or"
    " thesis (2048 units).",
)
@click.option(
    "--minutes",
    type=click.FloatRange(0),
    metavar="N",
    help="Stop at the first shard boundary after this many minutes, save the model, and keep the "
    "checkpoint for --resume.",
)
@run_options
def main(folder: Path, minutes: float | None, **options: Any) -> None:
    """Train a forward and a backward character language model.

    FOLDER comes from ptnlp-charlm-prepare. The dev perplexity after each shard goes to stderr, and
    the saved model's dev and test perplexities to stdout. In the settings, an epoch is one shard.
    """
    from ptnlp.training.charlm.run import train
    from ptnlp.training.config import RunRequest

    if scores := train(RunRequest(note=note, **options), folder, minutes):
        click.echo(scores)

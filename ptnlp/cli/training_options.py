"""Options that the training commands share."""

from collections.abc import Callable
from pathlib import Path

import click

from ptnlp.cli.options import device_option

output_option = click.option(
    "--output", "-o", required=True, type=Path, metavar="FILE", help="Where the model is saved."
)
config_option = click.option(
    "--config", "config_file", metavar="FILE.toml", help="Settings over the preset's."
)
set_option = click.option(
    "--set",
    "assignments",
    multiple=True,
    metavar="KEY=VALUE",
    help="One setting over all others, such as training.seed=7. May be repeated.",
)
resume_option = click.option(
    "--resume",
    is_flag=True,
    help="Carry on from the output's name plus .checkpoint, if that exists.",
)
RUN_OPTIONS = (
    output_option,
    config_option,
    set_option,
    click.option("--init-from", metavar="NAME|FILE", help="Start from this model's weights."),
    resume_option,
    device_option,
)


def run_options(function: Callable[..., None]) -> Callable[..., None]:
    for option in reversed(RUN_OPTIONS):
        function = option(function)
    return function

"""Options that the training commands share."""

import functools
import os
from collections.abc import Callable
from contextlib import nullcontext
from pathlib import Path
from typing import Any

import click

from ptnlp.cli.options import device_option
from ptnlp.files.extras import require_extra
from ptnlp.files.outputs import locked


def output_option(function: Callable[..., None]) -> Callable[..., None]:
    """Add --output, lock that file during the run, and check that torch is installed."""

    @click.option(
        "--output", "-o", required=True, type=Path, metavar="FILE", help="Where the model is saved."
    )
    @functools.wraps(function)
    def wrapper(output: Path, **rest: Any) -> None:
        require_extra("train", "this command")
        # Of the processes that torchrun starts, only the first writes.
        is_writer = os.environ.get("RANK", "0") == "0" or "LOCAL_RANK" not in os.environ
        with locked(output) if is_writer else nullcontext():
            function(output=output, **rest)

    return wrapper


config_option = click.option(
    "--config",
    "config_file",
    metavar="FILE.toml",
    help="A TOML file of settings, which override the preset.",
)
set_option = click.option(
    "--set",
    "assignments",
    multiple=True,
    metavar="KEY=VALUE",
    help="Override one setting of the preset or --config, such as training.seed=7. May be "
    "repeated.",
)
resume_option = click.option(
    "--resume",
    is_flag=True,
    help="Resume from the checkpoint (the --output name plus .checkpoint), if it exists.",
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

"""Checking before training that the output can be written and overwrites nothing of value."""

from collections.abc import Callable, Iterable
from pathlib import Path

from ptnlp.files.errors import UserError
from ptnlp.files.model_file import bundled_names, load_part, locate
from ptnlp.files.outputs import refuse_as_input


def checkpoint_path(output: Path) -> Path:
    return output.with_name(f"{output.name}.checkpoint")


def _holds_model(path: Path) -> bool:
    try:
        return bool(load_part(path))
    except UserError:
        return False


def refuse_replacing(output: Path, inputs: Iterable[str | None]) -> None:
    """`inputs` are paths, or the names of bundled models."""
    bundled = bundled_names()
    refuse_as_input(output, (locate(x) if x and x in bundled else x for x in inputs))


def check_output(
    output: Path, resume: bool = False, is_replaceable: Callable[[Path], bool] = _holds_model
) -> None:
    if output.is_dir():
        raise UserError("cannot be written; name a file in a writable folder", str(output))
    if output.exists() and not (
        output.is_file() and (not output.stat().st_size or is_replaceable(output))
    ):
        raise UserError("exists and is not a model; choose another --output", str(output))
    if checkpoint_path(output).exists() and not resume:
        message = "holds an unfinished run; add --resume to carry on, or delete it to start again"
        raise UserError(message, str(checkpoint_path(output)))

"""Many inputs through one filter: to stdout, or each to a file of its own.

@batch_options
def main(batch: Batch) -> None:
    def write(output: Output) -> None:  # Once for stdout, or once for each result.
        output.stream.write(header)
        output.for_each_input(lambda path: ...)

    batch.run(".tsv", write)
"""

import errno
import functools
import os
import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple

import click

from ptnlp.cli.command import data_stream, describe, note
from ptnlp.cli.options import files_argument
from ptnlp.cli.progress import counting_files
from ptnlp.text.atomic import atomic_file
from ptnlp.text.errors import UserError
from ptnlp.text.folders import find_inputs, place_results
from ptnlp.text.source import STDIN

# After these, the next file would fare no better.
DISK_ERRORS = (errno.ENOSPC, errno.EDQUOT, errno.EROFS)

Process = Callable[[str], object]


class Output(NamedTuple):
    stream: BinaryIO
    # Calls a function with the path of each input that goes to this stream, in order.
    for_each_input: Callable[[Process], object]


class Batch:
    def __init__(self, files: Sequence[str], output_dir: str | None, skip_existing: bool) -> None:
        if skip_existing and not output_dir:
            raise click.UsageError("--skip-existing needs --output-dir")
        if output_dir is not None and (not output_dir or not files or STDIN in files):
            raise click.UsageError("--output-dir needs a folder, and named files rather than stdin")
        self.output_dir, self._skip_existing = output_dir, skip_existing
        self._inputs = find_inputs(files, output_dir or sys.stdout.fileno())
        self.paths = [path for path, _ in self._inputs]
        # Those of `paths` that `run` goes through: all, less what --skip-existing finds done.
        self.pending = self.paths
        self.n_failed = 0

    def run(self, suffix: str | None, write: Callable[[Output], object]) -> None:
        """`suffix` replaces that of each input in the name of its result; None keeps it.

        A UserError fails the input at hand, whose result is then not saved, and the rest go on.
        """
        if self.output_dir:
            self._write_folder(self.output_dir, suffix, write)
        else:
            write(Output(data_stream(), self._process_all))

    def _process_all(self, process: Process) -> None:
        for path in counting_files(self.paths, quiet=sys.stdout.isatty()):
            try:
                process(path)
            except UserError as error:
                if len(self.paths) == 1:
                    raise
                self._report(error)

    def _write_folder(
        self, folder: str, suffix: str | None, write: Callable[[Output], object]
    ) -> None:
        results = dict(zip(self.paths, place_results(self._inputs, folder, suffix), strict=True))
        if self._skip_existing:
            self.pending = [path for path in self.paths if not os.path.isfile(results[path])]
        os.makedirs(folder, exist_ok=True)
        for path in counting_files(self.pending, quiet=False):
            try:
                _write_result(path, Path(results[path]), write)
            except (UserError, OSError) as error:
                if isinstance(error, OSError) and error.errno in DISK_ERRORS:
                    remedy = "finished results are kept, and --skip-existing carries on"
                    raise UserError(f"{describe(error)}; {remedy}") from None
                self._report(error)
        if self.n_failed and len(self.pending) > 1:
            note(f"{self.n_failed:,} of {len(self.pending):,} files failed; the others are done")

    def _report(self, error: UserError | OSError) -> None:
        self.n_failed += 1
        note(describe(error))


def _write_result(path: str, result: Path, write: Callable[[Output], object]) -> None:
    os.makedirs(result.parent, exist_ok=True)
    # Waiting for the disk would take longer than tagging a small file does.
    with atomic_file(result, durable=False) as stream:
        write(Output(stream, lambda process: process(path)))


def batch_options(function: Callable[..., None]) -> Callable[..., None]:
    """Add [FILE]..., --output-dir and --skip-existing, and pass them on as `batch: Batch`."""

    @files_argument
    @click.option(
        "--output-dir",
        metavar="FOLDER",
        type=click.Path(file_okay=False),
        help="Write each FILE's result, whole or not at all, to a file of its own in FOLDER. "
        "With or without this, a FILE may be a folder, and a bad file does not stop the others.",
    )
    @click.option(
        "--skip-existing",
        is_flag=True,
        help="With --output-dir, leave out each FILE whose result is there already.",
    )
    @functools.wraps(function)
    def wrapper(
        files: tuple[str, ...], output_dir: str | None, skip_existing: bool, **rest: Any
    ) -> None:
        batch = Batch(files, output_dir, skip_existing)
        function(batch=batch, **rest)
        if batch.n_failed:
            click.get_current_context().exit(1)

    return wrapper

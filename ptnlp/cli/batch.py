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
from typing import Any, BinaryIO, NamedTuple

import click

from ptnlp.cli.command import data_stream, describe, note
from ptnlp.cli.options import files_argument
from ptnlp.cli.progress import counting_files
from ptnlp.files.atomic import atomic_file
from ptnlp.files.errors import FatalError, UserError
from ptnlp.files.folders import find_inputs, place_results
from ptnlp.files.streams import STDIN

# After these, the next file would fare no better.
DISK_ERRORS = (errno.ENOSPC, errno.EDQUOT, errno.EROFS)

Process = Callable[[str], object]


class Output(NamedTuple):
    stream: BinaryIO
    # Calls a function with the path of each input that goes to this stream, in order.
    for_each_input: Callable[[Process], object]


class Batch:
    def __init__(
        self, files: Sequence[str], output_dir: str | None, skip_existing: bool, overwrite: bool
    ) -> None:
        if skip_existing and overwrite:
            raise click.UsageError("--overwrite and --skip-existing exclude each other")
        if (skip_existing or overwrite) and not output_dir:
            option = "--overwrite" if overwrite else "--skip-existing"
            raise click.UsageError(f"{option} needs --output-dir")
        if output_dir is not None and (not output_dir or not files or STDIN in files):
            raise click.UsageError("--output-dir needs a folder, and named files rather than stdin")
        self.output_dir, self._skip_existing, self._overwrite = output_dir, skip_existing, overwrite
        self._inputs = find_inputs(files, output_dir or sys.stdout.fileno())
        self.paths = [path for path, _ in self._inputs]
        self.n_failed = 0
        self._plan = functools.cache(self._find_pending)

    def pending(self, suffix: str | None) -> list[str]:
        """The paths that `run` will go through, for a command that reads ahead."""
        return list(self._plan(suffix)) if self.output_dir else self.paths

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
                if len(self.paths) == 1 or isinstance(error, FatalError):
                    raise
                self._report(error)

    def _find_pending(self, suffix: str | None) -> dict[str, str]:
        """The result of each input that is still to be done."""
        assert self.output_dir
        results = place_results(self._inputs, self.output_dir, suffix)
        if not (self._overwrite or self._skip_existing):
            _refuse_existing(results)
        pairs = zip(self.paths, results, strict=True)
        return {path: to for path, to in pairs if not (self._skip_existing and os.path.isfile(to))}

    def _write_folder(
        self, folder: str, suffix: str | None, write: Callable[[Output], object]
    ) -> None:
        results = self._plan(suffix)
        os.makedirs(folder, exist_ok=True)
        for path in counting_files(list(results), quiet=False):
            try:
                _write_result(path, results[path], write, self._overwrite)
            except (UserError, OSError) as error:
                if isinstance(error, FatalError) or getattr(error, "errno", 0) in DISK_ERRORS:
                    remedy = "finished results are kept, and --skip-existing carries on"
                    raise FatalError(f"{describe(error)}; {remedy}") from None
                self._report(error)
        if self.n_failed and len(results) > 1:
            note(f"{self.n_failed:,} of {len(results):,} files failed; the others are done")

    def _report(self, error: UserError | OSError) -> None:
        self.n_failed += 1
        note(describe(error))


def _refuse_existing(results: list[str]) -> None:
    if existing := list(filter(os.path.lexists, results)):
        others = f", as do {len(existing) - 1:,} more results" if existing[1:] else ""
        remedy = "add --overwrite or --skip-existing, or choose another --output-dir"
        raise UserError(f"exists already{others}; {remedy}", existing[0])


def _write_result(
    path: str, result: str, write: Callable[[Output], object], overwrite: bool
) -> None:
    if not os.path.isdir(folder := os.path.dirname(result)):
        os.makedirs(folder, exist_ok=True)
    # Waiting for the disk would take longer than tagging a small file does.
    with atomic_file(result, durable=False, may_replace=overwrite) as stream:
        write(Output(stream, lambda process: process(path)))


def batch_options(function: Callable[..., None]) -> Callable[..., None]:
    """Add [FILE]..., --output-dir and its two options, and pass them on as `batch: Batch`."""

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
    @click.option(
        "--overwrite",
        is_flag=True,
        help="With --output-dir, replace results that are there already. Without this or "
        "--skip-existing, one such file stops the command before any work.",
    )
    @functools.wraps(function)
    def wrapper(
        files: tuple[str, ...],
        output_dir: str | None,
        skip_existing: bool,
        overwrite: bool,
        **rest: Any,
    ) -> None:
        batch = Batch(files, output_dir, skip_existing, overwrite)
        function(batch=batch, **rest)
        if batch.n_failed:
            click.get_current_context().exit(1)

    return wrapper

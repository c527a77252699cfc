"""The files that a filter reads, and where the results go: to stdout, or into --output-dir."""

import errno
import functools
import os
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, BinaryIO, TypeVar

import click

from ptnlp.cli.command import data_stream, describe, note
from ptnlp.cli.options import files_argument, files_of_options
from ptnlp.files.atomic import atomic_file
from ptnlp.files.errors import FatalError, UserError
from ptnlp.files.folders import find_inputs, place_results
from ptnlp.files.streams import STDIN

# After one of these, the next file would fail too.
DISK_ERRORS = (errno.ENOSPC, errno.EDQUOT, errno.EROFS)

Input = TypeVar("Input")
Write = Callable[[BinaryIO, Iterable[Input]], object]


class FileSet:
    """A command's input files. A bad one is reported, and the command goes on to the next.

    def write(stream: BinaryIO, paths: Iterable[str]) -> None:
        for path in paths:
            with files.skip_on_error():
                stream.write(...)

    files.run(".tsv", write)
    """

    def __init__(
        self, names: Sequence[str], output_dir: str | None, skip_existing: bool, overwrite: bool
    ) -> None:
        if skip_existing and overwrite:
            raise click.UsageError("--overwrite and --skip-existing exclude each other")
        if (skip_existing or overwrite) and not output_dir:
            option = "--overwrite" if overwrite else "--skip-existing"
            raise click.UsageError(f"{option} needs --output-dir")
        if output_dir is not None and (not output_dir or not names or STDIN in names):
            raise click.UsageError("--output-dir needs a folder, and named files rather than stdin")
        self.output_dir, self._skip_existing, self._overwrite = output_dir, skip_existing, overwrite
        self._inputs = find_inputs(names, output_dir or sys.stdout.fileno())
        self.paths = [path for path, _ in self._inputs]
        self.n_failed = 0

    def run(
        self,
        suffix: str | None,
        write: Write[Input],
        read: Callable[[list[str]], Iterable[Input]] = iter,  # type: ignore[assignment]
    ) -> None:
        """Call `write` once with stdout and all the inputs, or once for each file in --output-dir.

        `suffix` replaces the input's suffix in a result's name, and None keeps it. An input is a
        path, unless `read` turns the list of paths into something else, one value for each.
        """
        if not self.output_dir:
            inputs = read(self.paths)
            if not sys.stdout.isatty():
                inputs = _progress_bar(inputs, len(self.paths))
            write(data_stream(), inputs)
            return
        targets = place_results(self._inputs, self.output_dir, suffix, files_of_options())
        if not (self._overwrite or self._skip_existing):
            _refuse_existing(targets)
        pending = {
            path: target
            for path, target in zip(self.paths, targets, strict=True)
            if not (self._skip_existing and os.path.isfile(target))
        }
        os.makedirs(self.output_dir, exist_ok=True)
        try:
            inputs = _progress_bar(read(list(pending)), len(pending))
            for one_input, target in zip(inputs, pending.values(), strict=True):
                self._save(write, one_input, target)
        except (UserError, OSError) as error:
            remedy = "finished results are kept, and --skip-existing carries on"
            raise FatalError(f"{describe(error)}; {remedy}") from None
        if self.n_failed and len(pending) > 1:
            note(f"{self.n_failed:,} of {len(pending):,} files failed; the others are done")

    @contextmanager
    def skip_on_error(self) -> Iterator[None]:
        """Wrap the work on one input in this, so that its error does not stop the others."""
        try:
            yield
        except UserError as error:
            # With --output-dir, the error has to reach `_save`, which discards the result.
            if self.output_dir or len(self.paths) == 1:
                raise
            self._report(error)

    def _save(self, write: Write[Input], one_input: Input, target: str) -> None:
        try:
            if not os.path.isdir(folder := os.path.dirname(target)):
                os.makedirs(folder, exist_ok=True)
            # An fsync would take longer than tagging a small file does.
            with atomic_file(target, durable=False, may_replace=self._overwrite) as stream:
                write(stream, [one_input])
        except (UserError, OSError) as error:
            self._report(error)

    def _report(self, error: UserError | OSError) -> None:
        if isinstance(error, FatalError) or getattr(error, "errno", 0) in DISK_ERRORS:
            raise error
        self.n_failed += 1
        note(describe(error))


def _progress_bar(inputs: Iterable[Input], n_files: int) -> Iterable[Input]:
    if n_files < 2 or not sys.stderr.isatty():
        return inputs
    from tqdm import tqdm

    # tqdm's monitor is a thread, which a process that forks should not have.
    tqdm.monitor_interval = 0
    return tqdm(inputs, total=n_files, unit=" files", leave=False, miniters=1)


def _refuse_existing(results: list[str]) -> None:
    if existing := list(filter(os.path.lexists, results)):
        others = f", as do {len(existing) - 1:,} more results" if existing[1:] else ""
        remedy = "add --overwrite or --skip-existing, or choose another --output-dir"
        raise UserError(f"exists already{others}; {remedy}", existing[0])


def file_options(function: Callable[..., None]) -> Callable[..., None]:
    """Add [FILE]..., --output-dir and its two options, and pass them on as `files: FileSet`."""

    @files_argument
    @click.option(
        "--output-dir",
        metavar="FOLDER",
        type=click.Path(file_okay=False),
        help="Write each FILE's result atomically to a separate file in FOLDER. With or without "
        "this option, a FILE may be a folder, and a bad file does not stop the others.",
    )
    @click.option(
        "--skip-existing",
        is_flag=True,
        help="With --output-dir, skip each FILE whose result already exists.",
    )
    @click.option(
        "--overwrite",
        is_flag=True,
        help="With --output-dir, replace existing results. Without this or --skip-existing, an "
        "existing result stops the command before it does any work.",
    )
    @functools.wraps(function)
    def wrapper(
        files: tuple[str, ...],
        output_dir: str | None,
        skip_existing: bool,
        overwrite: bool,
        **rest: Any,
    ) -> None:
        file_set = FileSet(files, output_dir, skip_existing, overwrite)
        function(files=file_set, **rest)
        if file_set.n_failed:
            click.get_current_context().exit(1)

    return wrapper

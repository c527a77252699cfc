"""What the commands that run a model share: --jobs, --device, and the loop over results."""

import os
from collections.abc import Callable, Iterable
from contextlib import AbstractContextManager, closing, nullcontext
from typing import TYPE_CHECKING, Any, BinaryIO

import click

from ptnlp.backends.choice import DEVICES
from ptnlp.cli.file_set import FileSet
from ptnlp.cli.options import note_guessed_columns
from ptnlp.formats.reader import ReadOptions

if TYPE_CHECKING:
    from ptnlp.engine.files import Job
    from ptnlp.engine.passages import PassageResult, Unparsed

inference_device_option = click.option(
    "--device",
    type=click.Choice(DEVICES),
    default="cpu",
    help="Where the network runs (default: cpu). cuda-half is a GPU in 16-bit arithmetic: faster, "
    "but labels with nearly equal scores may come out differently.",
)


def limit_blas_threads() -> None:
    """Call before importing numpy. The workers fill the cores, and BLAS threads slow the start."""
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")


def loading_for_workers(device: str, n_jobs: int | None) -> AbstractContextManager[None]:
    """Load the models inside this, so that worker processes can share a GPU."""
    if device == "cpu" or n_jobs == 1:
        return nullcontext()
    from ptnlp.backends.feeder import loading_into_feeder

    return loading_into_feeder()


def run_job(
    job: "Job[Unparsed, PassageResult]",
    n_jobs: int | None,
    files: FileSet,
    reading: ReadOptions,
    make_writer: Callable[[BinaryIO], Callable[[Any], object]],
) -> None:
    """`make_writer` takes an output stream, and returns the function that writes results to it."""
    from ptnlp.engine.files import map_files

    def write(stream: BinaryIO, inputs: Iterable[Iterable["PassageResult"]]) -> None:
        write_output = make_writer(stream)
        for file_results in inputs:
            with files.skip_on_error():
                for number, result in enumerate(file_results):
                    if number == 0:
                        note_guessed_columns(result.layout, result.source, reading)
                    write_output(result.output)
                    # The next result may be waiting for a slow producer.
                    stream.flush()
                    if result.error:
                        raise result.error

    stop_at_exit = click.get_current_context().with_resource
    files.run(None, write, lambda paths: stop_at_exit(closing(map_files(job, paths, n_jobs))))

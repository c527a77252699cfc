"""What the commands that run a model share: --jobs, --device, and files through a stream."""

import os
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, BinaryIO

import click

from ptnlp.backends.devices import DEVICES
from ptnlp.cli.batch import Batch, Output
from ptnlp.cli.options import note_guessed_columns
from ptnlp.files.streams import source_name
from ptnlp.formats.reader import ReadOptions

if TYPE_CHECKING:
    from ptnlp.engine.windows import Job

jobs_option = click.option(
    "--jobs",
    "-j",
    type=click.IntRange(1, 256),
    metavar="N",
    help="How many processes share the work (default: one for each core that the command may "
    "use, up to 16). The output is the same for any N.",
)
inference_device_option = click.option(
    "--device",
    type=click.Choice(DEVICES),
    default="cpu",
    help="Where the network runs (default: cpu). cuda-half is a GPU in 16-bit arithmetic: "
    "faster, but a close call may fall the other way.",
)


def quieten_blas() -> None:
    """Before importing numpy: the work is spread by windows, and idle threads slow the start."""
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")


def run_job(
    job: "Job",
    n_jobs: int | None,
    batch: Batch,
    reading: ReadOptions,
    make_writer: Callable[[BinaryIO], Callable[[Any], object]],
) -> None:
    """`make_writer` gives, for each output, the function that writes what the job packs."""
    from ptnlp.engine.stream import Stream

    def write(output: Output) -> None:
        write_packed = make_writer(output.stream)

        def process(path: str) -> None:
            for number, (layout, packed) in enumerate(stream.results(path, output.stream.flush)):
                if number == 0:
                    note_guessed_columns(layout, source_name(path), reading)
                write_packed(packed)

        output.for_each_input(process)

    with Stream(batch.pending(None), reading, job, n_jobs) as stream:
        batch.run(None, write)

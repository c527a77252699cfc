"""ptnlp-charlm-embed: contextual word vectors from a character language model."""

from functools import partial
from pathlib import Path

import click

from ptnlp.cli.command import command
from ptnlp.cli.file_set import FileSet, file_options
from ptnlp.cli.jobs import (
    inference_device_option,
    limit_blas_threads,
    loading_for_workers,
    run_job,
)
from ptnlp.cli.options import jobs_option, names_input, read_options
from ptnlp.files.atomic import atomic_file
from ptnlp.files.outputs import locked, refuse_as_input
from ptnlp.formats.reader import ReadOptions
from ptnlp.formats.writer import SentenceWriter, render_all

EXAMPLES = """
ptnlp-tokenize doc.txt | ptnlp-charlm-embed | ptnlp-tag --model ner-charlm
ptnlp-tokenize doc.txt | ptnlp-charlm-embed --npy doc.npy > doc.tsv
"""


@command("ptnlp-charlm-embed", examples=EXAMPLES)
@click.option(
    "--model",
    "-m",
    callback=names_input,
    default="charlm",
    metavar="NAME|FILE",
    help="A language model from ptnlp-charlm-train or ptnlp-charlm-import (default: the bundled "
    "charlm).",
)
@click.option(
    "--view",
    type=click.Choice(["tokens", "words"]),
    default="tokens",
    help='How the model reads a contraction such as "do": as one token, whose words share its '
    'vector, or as the words "de" and "o" (default: tokens, which ner-charlm uses).',
)
@click.option(
    "--npy",
    type=Path,
    metavar="FILE.npy",
    help="Save a float32 array with a row per word instead, and print its index as TSV.",
)
@jobs_option()
@file_options
@inference_device_option
@read_options
def main(
    files: FileSet,
    model: str,
    view: str,
    npy: Path | None,
    jobs: int | None,
    device: str,
    reading: ReadOptions,
) -> None:
    """Add to each word a vector that depends on its sentence.

    Reads CoNLL-U from each FILE, or else stdin, and adds the column PTNLP:VECTOR (base64 of
    little-endian float16) and a comment that names the model's hash and the view. A tagger that
    was trained over the same model and view reuses the vectors. Results in
    --output-dir keep their inputs' names.
    """
    if npy and npy.suffix != ".npy":
        raise click.UsageError("the name after --npy has to end in .npy")
    if npy and files.output_dir:
        raise click.UsageError("--npy saves one array for all the input, so not in --output-dir")
    if npy:
        refuse_as_input(npy, [*files.paths, model])
    limit_blas_threads()
    from ptnlp.charlm.embedder import CharLm
    from ptnlp.charlm.vector_array import ArrayWriter, embed_rows
    from ptnlp.charlm.vector_column import add_column
    from ptnlp.engine.passages import sentence_job
    from ptnlp.files.model_file import load_of_kind

    with loading_for_workers(device, jobs):
        lm = CharLm(load_of_kind(model, "charlm"), device)
    embed, render = (embed_rows, list) if npy else (add_column, render_all)
    annotate = partial(embed, lm, view=view)
    job = sentence_job(annotate, render, reading, lm.window_words, runs_in_torch=not lm.can_fork)
    if not npy:
        run_job(job, jobs, files, reading, lambda stream: SentenceWriter(stream).write_rendered)
        return
    with locked(npy), atomic_file(npy) as array:
        rows = ArrayWriter(array, lm.model.width)
        run_job(job, jobs, files, reading, rows.start_index)
        rows.finish()

"""ptnlp-charlm-embed"""

from collections.abc import Iterable
from functools import partial
from pathlib import Path
from typing import Any

import click

from ptnlp.cli.command import command, data_stream
from ptnlp.cli.options import device_option, files_argument, noting_guessed_columns, read_options
from ptnlp.text.atomic import atomic_file
from ptnlp.text.reader import ReadOptions, read_files
from ptnlp.text.sentence import Sentence
from ptnlp.text.source import OnStall
from ptnlp.text.writer import SentenceWriter

EXAMPLES = """
ptnlp-tokenize doc.txt | ptnlp-charlm-embed | ptnlp-tag --model ner-charlm
ptnlp-tokenize doc.txt | ptnlp-charlm-embed --npy doc.npy > doc.tsv
"""


@command("ptnlp-charlm-embed", examples=EXAMPLES)
@files_argument
@click.option(
    "--model",
    "-m",
    default="charlm",
    metavar="NAME|FILE",
    help="From ptnlp-charlm-train or ptnlp-charlm-import (default: the bundled charlm).",
)
@click.option(
    "--view",
    type=click.Choice(["tokens", "words"]),
    default="tokens",
    help="Whether the model reads the token do, whose words then share its vector, or the words "
    "de and o (default: tokens, as ner-charlm does).",
)
@click.option(
    "--npy",
    type=Path,
    metavar="FILE.npy",
    help="Save a float32 array with a row per word instead, and print its index as TSV.",
)
@device_option
@read_options
def main(
    files: tuple[str, ...],
    model: str,
    view: str,
    npy: Path | None,
    device: str,
    reading: ReadOptions,
) -> None:
    """Add to each word a vector that depends on its sentence.

    Reads CoNLL-U from each FILE, or else stdin, and adds the column PTNLP:VECTOR (base64 of
    little-endian float16) and a comment that names the model's hash and the view. A tagger that
    was trained over the same model and view uses them instead of computing its own.
    """
    if npy and npy.suffix != ".npy":
        raise click.UsageError("the name after --npy has to end in .npy")
    from ptnlp.arrays.model_file import load_of_kind
    from ptnlp.pipeline.charlm import CharLm
    from ptnlp.pipeline.stream import run_stream
    from ptnlp.pipeline.vector_array import ArrayWriter
    from ptnlp.pipeline.vector_column import embed_words, write_column

    def read(on_stall: OnStall) -> Iterable[Sentence]:
        return noting_guessed_columns(read_files(files, reading, on_stall), reading)

    lm, stream = CharLm(load_of_kind(model, "charlm"), device), data_stream()
    embed = partial(embed_words, lm, view=view)
    if npy:
        with atomic_file(npy) as array:
            rows = ArrayWriter(array, stream, lm.model.width)
            run_stream(read, embed, rows.write, stream.flush, lm.window_words)
            rows.finish()
        return
    writer = SentenceWriter(stream)

    def write(sentence: Sentence, vectors: Any) -> None:
        write_column(sentence, vectors, lm, view)
        writer.write(sentence)

    run_stream(read, embed, write, stream.flush, lm.window_words)

"""ptnlp-vectors: train word vectors, or list a word's neighbours."""

from pathlib import Path
from typing import Any

import click

from ptnlp.cli.command import command, data_stream, note
from ptnlp.cli.options import (
    device_option,
    encoding_option,
    files_argument,
    max_vectors_option,
    plain_option,
)
from ptnlp.cli.training_options import config_option, output_option, resume_option, set_option
from ptnlp.files.errors import UserError, excerpt
from ptnlp.files.folders import find_inputs
from ptnlp.files.outputs import refuse_as_input
from ptnlp.formats.raw_text import read_raw_text
from ptnlp.tokenizer.stream import tokenize

EXAMPLES = """
ptnlp-vectors train --output words.vec texts/*.txt
ptnlp-vectors neighbours words.vec lisboa azul
ptnlp-train --preset cw-window --vectors words.vec --train train.conll --output tagger.ptnlp
"""


@click.command()
@files_argument
@output_option
@config_option
@set_option
@resume_option
@device_option
@plain_option
@encoding_option
def train(files: tuple[str, ...], output: Path, plain: bool, encoding: str, **options: Any) -> None:
    """Learn word vectors from raw text, with a ranking loss.

    Reads each FILE or folder, or else stdin. A network learns to score each window of the text
    above the same window with another word in the middle. The vectors are of tokens in lower case,
    and are saved in the text format of word2vec.
    """
    from ptnlp.training.config import RunRequest
    from ptnlp.training.word_vectors import run

    paths = [path for path, _ in find_inputs(files, str(output))]
    refuse_as_input(output, paths)
    texts = (read_raw_text(path, encoding, is_plain=plain) for path in paths)
    sentences = (sentence for text in texts for sentence in tokenize(text, offsets=False))
    run.train(RunRequest(output=output, note=note, **options), sentences)


@click.command()
@click.argument("vectors", metavar="FILE")
@click.argument("words", nargs=-1, required=True, metavar="WORD...")
@click.option(
    "--count",
    "-n",
    type=click.IntRange(1),
    default=10,
    metavar="N",
    help="Number of neighbours to list for each word (default: 10).",
)
@max_vectors_option
def neighbours(vectors: str, words: tuple[str, ...], count: int, max_vectors: int | None) -> None:
    """List the nearest words to each WORD, with their cosines.

    FILE holds vectors in the text format of word2vec, fastText or GloVe.
    """
    from ptnlp.features.neighbours import Neighbours
    from ptnlp.training.word_vectors.vector_file import read_text_vectors

    table = Neighbours(*read_text_vectors(vectors, max_vectors, note))
    stream, missing = data_stream(), []
    for word in words:
        if (found := table.of(word, count)) is None:
            missing.append(excerpt(word))
        stream.writelines(f"{word}\t{x}\t{cosine:.3f}\n".encode() for x, cosine in found or ())
    if missing:
        raise UserError(f"has no vector for {', '.join(missing)}", vectors)


@command("ptnlp-vectors", examples=EXAMPLES, subcommands=[train, neighbours])
def main() -> None:
    """Train word vectors, or look at a word's nearest neighbours."""

"""ptnlp-tag"""

import os

import click

from ptnlp.cli.command import command, data_stream
from ptnlp.cli.options import device_option, files_argument, noting_guessed_columns, read_options
from ptnlp.text.reader import ReadOptions, read_files
from ptnlp.text.writer import SentenceWriter

EXAMPLES = """
cat doc.txt | ptnlp-tokenize | ptnlp-tag --model ner
ptnlp-tokenize doc.txt | ptnlp-tag --model pos --model ner
ptnlp-tag --model my.ptnlp test.conll | ptnlp-score
"""


@command("ptnlp-tag", examples=EXAMPLES)
@files_argument
@click.option(
    "--model",
    "-m",
    "models",
    required=True,
    multiple=True,
    metavar="NAME|FILE",
    help="A bundled model (see ptnlp-models) or a file from ptnlp-train. "
    "Repeat it to run several, in that order.",
)
@click.option(
    "--output-field",
    "output_fields",
    multiple=True,
    metavar="FIELD",
    help="Write to this CoNLL-U column or MISC key instead of the model's own; of a model with "
    "several fields, write only this one. Give it once for each --model; "
    "default leaves that model its own fields.",
)
@device_option
@read_options
def main(
    files: tuple[str, ...],
    models: tuple[str, ...],
    output_fields: tuple[str, ...],
    device: str,
    reading: ReadOptions,
) -> None:
    """Add a model's labels to tokenised text.

    Reads each FILE, or else stdin, and changes only the fields that the model fills. In CoNLL-U,
    ner writes NER= in MISC; pos fills UPOS, FEATS and LEMMA; macmorpho fills XPOS; and vmwe adds
    the PARSEME:MWE column. Plain columns get one more column for each model.

    Raw text goes through ptnlp-tokenize first.
    """
    if output_fields and len(output_fields) != len(models):
        raise click.UsageError("give --output-field once for each --model")
    # Tagging makes no call to numpy's BLAS, whose idle threads only slow the start.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    from ptnlp.pipeline.annotator import Annotator
    from ptnlp.pipeline.stream import run_stream

    annotator, writer = Annotator(models, output_fields, device), SentenceWriter(data_stream())
    run_stream(
        lambda on_stall: noting_guessed_columns(read_files(files, reading, on_stall), reading),
        annotator.annotate,
        lambda sentence, _: writer.write(sentence),
        writer.flush,
        annotator.window_words,
    )

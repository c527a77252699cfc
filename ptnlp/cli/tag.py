"""ptnlp-tag: add a model's labels to tokenised text."""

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
from ptnlp.formats.reader import ReadOptions
from ptnlp.formats.writer import SentenceWriter

EXAMPLES = """
cat doc.txt | ptnlp-tokenize | ptnlp-tag --model ner
ptnlp-tokenize doc.txt | ptnlp-tag --model pos --model ner
ptnlp-tokenize letters/ | ptnlp-tag --rules ids --rules products.csv
ptnlp-tag --model my.ptnlp test.conll | ptnlp-score
ptnlp-tag --model ner --confidence tokens/ --output-dir tagged/ --skip-existing
"""


@command("ptnlp-tag", examples=EXAMPLES)
@click.option(
    "--model",
    "-m",
    "models",
    callback=names_input,
    multiple=True,
    metavar="NAME|FILE",
    help="A bundled model (see ptnlp-models) or a file from ptnlp-train. "
    "Repeat it to run several, in that order.",
)
@click.option(
    "--rules",
    callback=names_input,
    multiple=True,
    metavar="ids|FILE",
    help="Mark entities by the rules in FILE. Each line is a class, a tab, and a name or a "
    "ptnlp-grep pattern. The bundled rules named ids find CPF, CNPJ, NIF, POSTCODE, PHONE, "
    "EMAIL, URL, IBAN and CASE. Rules override models, and the longer of two matches wins. "
    "May be repeated.",
)
@click.option(
    "--output-field",
    "output_fields",
    multiple=True,
    metavar="FIELD",
    help="Write to this CoNLL-U column or MISC key instead of the model's default field. For a "
    "model with several fields, write only this one. Give it once for each --model; the value"
    " default keeps that model's default fields.",
)
@click.option(
    "--confidence",
    is_flag=True,
    help="Write the probability of each entity or expression on its first word: NERConfidence=0.93"
    " or MWEConfidence=0.93 in MISC, or one more column in plain-column input.",
)
@jobs_option()
@file_options
@inference_device_option
@read_options
def main(
    files: FileSet,
    models: tuple[str, ...],
    rules: tuple[str, ...],
    output_fields: tuple[str, ...],
    confidence: bool,
    jobs: int | None,
    device: str,
    reading: ReadOptions,
) -> None:
    """Add a model's labels to tokenised text.

    Reads each FILE, or else stdin, and changes only the fields that the model fills. In CoNLL-U,
    ner and the other entity models write NER= in MISC; pos fills UPOS, FEATS and LEMMA; parse
    fills those, HEAD and DEPREL; macmorpho fills XPOS; and vmwe adds the PARSEME:MWE column. Plain
    columns get one more column for each model. Rules run after the models, and write NER= too.

    Raw text goes through ptnlp-tokenize first. Results in --output-dir keep their inputs' names.
    """
    if not (models or rules):
        raise click.UsageError("give --model, --rules or both")
    if output_fields and len(output_fields) != len(models):
        raise click.UsageError("give --output-field once for each --model")
    limit_blas_threads()
    from ptnlp.engine.passages import table_job
    from ptnlp.tagging.annotator import Annotator

    with loading_for_workers(device, jobs):
        annotator = Annotator(models, output_fields, device, confidence, rules)
    job = table_job(
        annotator.annotate,
        reading,
        annotator.window_words,
        annotator.runs_in_torch,
        annotator.reads_context,
    )
    run_job(job, jobs, files, reading, lambda stream: SentenceWriter(stream).write_rendered)

"""ptnlp-train"""

from typing import Any

import click

from ptnlp.cli.command import command, note
from ptnlp.cli.options import max_vectors_option, noting_guessed_columns, read_options
from ptnlp.cli.training_options import run_options
from ptnlp.formats.reader import ReadOptions, read_sentences
from ptnlp.training.config import DEFAULT_PRESET, PRESET_FOLDER, describe_presets

EXAMPLES = """
ptnlp-train --train train.conll --dev dev.conll --output legal.ptnlp
ptnlp-train --train train.conll --init-from ner --output legal.ptnlp
ptnlp-train --train treebank.conllu --set training.epochs=10 --output pos.ptnlp
ptnlp-train --train tweets.conll --preset ma-hovy --output baseline.ptnlp
"""


def _list_presets(context: click.Context, _option: click.Parameter, is_wanted: bool) -> None:
    if is_wanted:
        click.echo(describe_presets(PRESET_FOLDER))
        context.exit()


@command("ptnlp-train", examples=EXAMPLES)
@click.option(
    "--train", multiple=True, metavar="FILE", help="The annotated corpus. May be repeated."
)
@click.option(
    "--dev",
    metavar="FILE|none",
    help="The dev set, which selects the best epoch (default: a random tenth of --train). With "
    "none, the last epoch is kept.",
)
@click.option(
    "--task",
    type=click.Choice(["spans", "tags", "ud", "parse", "vmwe"]),
    help="What to learn: spans (such as entities), tags (one per word), ud (UPOS, features and "
    "lemmas), parse (ud and dependency trees) or vmwe (PARSEME expressions). Default: "
    "inferred from the corpus, but never parse.",
)
@click.option(
    "--target",
    multiple=True,
    metavar="FIELD",
    help="The column or MISC key to learn (default: inferred). May be repeated.",
)
@click.option(
    "--preset",
    default=DEFAULT_PRESET,
    metavar="NAME",
    help="The preset of settings: fast (the default), transformer, or a published system such as "
    "ma-hovy.",
)
@click.option(
    "--list-presets",
    is_flag=True,
    is_eager=True,
    expose_value=False,
    callback=_list_presets,
    help="List the presets, with their descriptions and authors, and exit.",
)
@click.option(
    "--vectors",
    multiple=True,
    metavar="FILE|none",
    help="Word vectors in the text format of word2vec, fastText or GloVe (default: the bundled "
    "Portuguese ones). Repeat it to put those of aligned languages in one table.",
)
@max_vectors_option
@run_options
@read_options
def main(
    train: tuple[str, ...],
    dev: str | None,
    task: str | None,
    target: tuple[str, ...],
    reading: ReadOptions,
    **rest: Any,
) -> None:
    """Train a tagger on an annotated corpus.

    Progress and the dev score of each epoch go to stderr, and the best model's dev scores by class
    to stdout. The same data and settings give the same model on the same CPU.

    A --config file can also name several corpora, and a teacher to learn from. The model of
    --init-from may have other labels.
    """
    if not train and not rest["config_file"]:
        raise click.UsageError("Missing option '--train'")
    from ptnlp.tagging.model import load_tagger_part
    from ptnlp.training.output import check_output
    from ptnlp.training.tagger.corpora import training_corpora
    from ptnlp.training.tagger.request import Request, resolve

    corpus = {"train": list(train), "dev": dev, "task": task, "target": list(target)}
    request = Request(
        corpus={key: value for key, value in corpus.items() if value},
        read=lambda path: noting_guessed_columns(read_sentences(path, reading), reading),
        note=note,
        **rest,
    )
    check_output(request.output, request.resume)
    parent = load_tagger_part(request.init_from) if request.init_from else None
    config, corpora = resolve(request, parent)
    corpora = training_corpora(request, config, corpora)
    # Only now, so that a mistake is reported without waiting for torch to load.
    from ptnlp.training.tagger import run

    if tables := run.train(request, config, corpora, parent):
        click.echo(tables)

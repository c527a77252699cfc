"""ptnlp-score: a system's labels against gold."""

from collections.abc import Iterable, Sequence
from typing import Any

import click

from ptnlp.cli.command import command, data_stream, note
from ptnlp.cli.map_option import map_option
from ptnlp.cli.options import noting_guessed_columns, read_options, system_encoding_option
from ptnlp.corpus.fields import field_named
from ptnlp.corpus.tag_schemes import SCHEMES
from ptnlp.files.errors import UserError
from ptnlp.files.streams import STDIN
from ptnlp.formats.reader import ReadOptions, read_files, read_sentences
from ptnlp.scoring.alignment import TextsDiffer
from ptnlp.scoring.evaluation import evaluate
from ptnlp.scoring.oov_rates import HasVectors
from ptnlp.scoring.scorers import TASKS
from ptnlp.scoring.settings import Settings
from ptnlp.scoring.system_file import read_system

EXAMPLES = """
ptnlp-tag --model ner test.conll | ptnlp-score test.conll
ptnlp-tag --model ner test.conll | ptnlp-score --json
ptnlp-score --train train.conllu --confusions 10 test.conllu tagged.conllu
ptnlp-score --compare old.conll test.conll new.conll
ptnlp-score --map per-org-loc --surface --oov --train train.conll test.conll tagged.conll
ptnlp-score --train train.cupt test.cupt system.cupt
"""


@command("ptnlp-score", examples=EXAMPLES)
@click.argument("gold", required=False)
@click.argument("system", required=False)
@click.option(
    "--combined",
    is_flag=True,
    help="Read one file of plain columns, as conlleval does: the last two columns are gold and the"
    " prediction.",
)
@click.option(
    "--task",
    type=click.Choice(TASKS),
    help="What to score (default: vmwe for cupt and parsemetsv, spans for NER in MISC and for tags "
    "such as B-PER, accuracy for other plain tags, roles for propositions, ud for other CoNLL-U).",
)
@click.option(
    "--field",
    metavar="NAME",
    help="The column, or key of MISC, that holds the spans or tags, such as XPOS or NER. "
    "Plain columns that have no name are C2, C3 and so on.",
)
@click.option(
    "--system-field",
    metavar="NAME",
    help="The field to score in SYSTEM, if it differs from gold's.",
)
@click.option(
    "--train",
    multiple=True,
    metavar="FILE",
    help="The system's training data, to score seen and unseen items separately. Repeat it for "
    "several files.",
)
@click.option(
    "--strict", is_flag=True, help="Drop spans that break their scheme, such as a stray I-PER."
)
@click.option(
    "--scheme",
    type=click.Choice(list(SCHEMES)),
    help="The tag scheme of both files (default: recognised in each). Implies --strict.",
)
@click.option(
    "--confusions",
    type=click.IntRange(min=1),
    metavar="N",
    help="Also list the N most frequent confusions of one label with another.",
)
@click.option(
    "--compare",
    "other",
    metavar="OTHER",
    help="Also compare SYSTEM with OTHER, another system's output for the same text: the "
    "difference in score, its 95% paired bootstrap interval, and a verdict.",
)
@click.option(
    "--seed",
    type=click.IntRange(min=0),
    default=Settings().seed,
    metavar="N",
    help=f"Seed of the resampling of --compare (default: {Settings().seed}).",
)
@click.option(
    "--surface",
    is_flag=True,
    help="Also give surface-form F1, as in WNUT 2017, where an entity that recurs counts once.",
)
@click.option(
    "--oov",
    is_flag=True,
    help="Also give out-of-vocabulary rates: the share of gold's words and entities that are "
    "missing from --train or --vectors.",
)
@click.option(
    "--vectors",
    metavar="FILE|NAME",
    help="Word vectors for the out-of-vocabulary rates: a text file, or a model that contains "
    "vectors. Implies --oov.",
)
@map_option
@click.option("--json", "as_json", is_flag=True, help="Write one JSON object instead of tables.")
@system_encoding_option(
    "Encoding of SYSTEM and OTHER, if not that of --encoding. ptnlp-tag always writes UTF-8."
)
@read_options
def main(
    gold: str | None,
    system: str | None,
    combined: bool,
    field: str | None,
    system_field: str | None,
    train: tuple[str, ...],
    other: str | None,
    vectors: str | None,
    as_json: bool,
    system_encoding: str | None,
    reading: ReadOptions,
    **options: Any,
) -> None:
    """Score SYSTEM (default: stdin) against GOLD.

    Entities and chunks get precision, recall and F1, as from conlleval; other tags get accuracy;
    CoNLL-U gets the UD scorer's metrics, with or without trees; verbal multiword expressions get
    PARSEME's; semantic roles get labelled precision, recall and F1. Scores are percentages.

    The two files may differ in format, sentence breaks, tokens, case and contractions, since they
    are aligned by their letters. If their texts differ, that is an error. Where SYSTEM is plain
    columns, its last column of labels is the prediction.

    With no argument, or with --combined, one file holds both gold and the prediction.
    """
    if combined and system:
        raise click.UsageError("--combined reads one file, not two")
    gold, system = gold or STDIN, None if combined or not gold else system or STDIN
    if [gold, system, other, vectors, *train].count(STDIN) > 1:
        raise click.UsageError("only one of the files can be stdin")
    field, system_field = _field_name(field, reading), _field_name(system_field, reading)
    n_confusions = options.pop("confusions") or 0
    settings = Settings(
        field=field, system_field=system_field, n_confusions=n_confusions, **options
    )
    if settings.oov and not (train or vectors):
        raise click.UsageError("--oov needs --train or --vectors")
    settings = settings._replace(
        strict=settings.strict or bool(settings.scheme), oov=settings.oov or bool(vectors)
    )

    gold_sentences = read_sentences(gold, reading)
    predictions = None
    if system:
        predictions = read_system(system, reading, system_encoding or reading.encoding)
        if not field:
            gold_sentences = noting_guessed_columns(gold_sentences, reading)
    training = (
        read_files(train, reading if system else ReadOptions(reading.encoding)) if train else None
    )
    others = read_system(other, reading, system_encoding or reading.encoding) if other else None
    has_vectors = _vector_lookup(vectors) if vectors else None
    try:
        report = evaluate(
            gold_sentences,
            predictions,
            settings,
            note,
            training,
            other=others,
            has_vectors=has_vectors,
        )
    except TextsDiffer as error:
        if system_encoding or reading.encoding == ReadOptions().encoding:
            raise
        raise UserError(f"{error}, or give --system-encoding utf-8") from None
    if report:
        data_stream().write((report.as_json() if as_json else report.as_text()).encode())


def _vector_lookup(name: str) -> HasVectors:
    from ptnlp.features.vectors import MISSING
    from ptnlp.training.word_vectors.vector_file import load_vectors

    vectors = load_vectors(name, note=note)

    def has_vectors(words: Sequence[str]) -> Iterable[bool]:
        # A tagger also looks a word up in lower case and capitalised.
        casings = [*words, *map(str.lower, words), *map(str.capitalize, words)]
        return map(bool, (vectors.find(casings) != MISSING).reshape(3, -1).max(axis=0).flat)

    return has_vectors


def _field_name(name: str | None, reading: ReadOptions) -> str | None:
    """A field's canonical name. Names given in --columns match in any case."""
    return name and (name.upper() if name.upper() in (reading.columns or ()) else field_named(name))

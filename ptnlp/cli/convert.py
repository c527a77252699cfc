"""ptnlp-convert: between formats and tag schemes, and back to text."""

from collections.abc import Iterable, Sequence

import click

from ptnlp.cli.command import command, data_stream, note
from ptnlp.cli.options import files_argument, noting_guessed_columns, read_options
from ptnlp.text.conversion.columns import to_columns, to_wordtag
from ptnlp.text.conversion.inputs import as_sentences, as_text, read_inputs
from ptnlp.text.conversion.parsemetsv import join_companion, to_parsemetsv
from ptnlp.text.conversion.report import Report
from ptnlp.text.conversion.retagging import retag
from ptnlp.text.conversion.treebank import to_conllu, to_cupt
from ptnlp.text.layout import CUPT, NER, TAG, VMWE_TAGS
from ptnlp.text.reader import ReadOptions, read_sentences
from ptnlp.text.schemes import SCHEMES
from ptnlp.text.sentence import Sentence
from ptnlp.text.source import STDIN
from ptnlp.text.writer import SentenceWriter

CONVERTERS = {
    "conllu": to_conllu,
    "cupt": to_cupt,
    "parsemetsv": to_parsemetsv,
    "columns": to_columns,
    "wordtag": to_wordtag,
}
STANDARD_FIELDS = (*CUPT.columns, NER, TAG, VMWE_TAGS)
EXAMPLES = """
ptnlp-convert --to columns --scheme bioes tagged.conllu
ptnlp-convert --to iob2 corpus.txt
ptnlp-convert --to wordtag --field XPOS tagged.conllu
ptnlp-convert --to cupt --companion test.conllu test.parsemetsv
ptnlp-convert --to conllu documents-test.json > gold.conllu
ptnlp-convert --to text tagged.conllu
"""


@command("ptnlp-convert", examples=EXAMPLES)
@click.option(
    "--to",
    "target",
    required=True,
    type=click.Choice([*CONVERTERS, "text", *SCHEMES], case_sensitive=False),
    metavar="FORMAT",
    help=f"One of {', '.join(CONVERTERS)} or text. "
    f"Or a tag scheme ({', '.join(SCHEMES)}), which keeps the format.",
)
@click.option(
    "--scheme",
    type=click.Choice(list(SCHEMES), case_sensitive=False),
    help="Also rewrite the entity or chunk tags in this scheme.",
)
@click.option(
    "--field",
    "fields",
    multiple=True,
    metavar="NAME",
    help="The column or MISC key (UPOS, XPOS, NER, ...) that becomes the tag or, from plain "
    "columns to CoNLL-U, that the tag goes to. Repeat it for several plain columns. "
    "Default: chosen from the first sentence, and named on stderr.",
)
@click.option(
    "--companion",
    metavar="FILE",
    help="The CoNLL-U file with the lemmas and tags of parsemetsv input, to join with it.",
)
@read_options
@files_argument
def main(
    target: str,
    scheme: str | None,
    fields: tuple[str, ...],
    companion: str | None,
    reading: ReadOptions,
    files: tuple[str, ...],
) -> None:
    """Convert annotated text between formats and tag schemes, or back to the original text.

    Reads CoNLL-U, CoNLL-U Plus, cupt, parsemetsv, plain columns, word_TAG lines or HAREM's JSON
    documents from each FILE, or from stdin. Stderr names what the output has no place for.

    HAREM's documents are tokenized, and tokens are cut where an entity begins or ends inside
    one. With --to text they give their raw text.
    """
    _check_options(target, scheme, fields)
    if companion == STDIN and STDIN in (files or [STDIN]):
        raise click.UsageError("the input and --companion cannot both be stdin")
    stream, report = data_stream(), Report()
    items = read_inputs(files, reading, on_stall=stream.flush)
    sentences: Iterable[Sentence] = noting_guessed_columns(as_sentences(items), reading)
    if companion:
        companions = read_sentences(companion, ReadOptions(reading.encoding))
        sentences = join_companion(sentences, companions, report)
    if target == "text":
        stream.writelines(piece.encode() for piece in as_text(sentences if companion else items))
        return
    fields = tuple(map(_field_name, fields))
    if target in CONVERTERS:
        sentences = CONVERTERS[target](sentences, fields, report)
    if spans := SCHEMES.get(scheme or target):
        sentences = retag(sentences, spans, fields)
    writer = SentenceWriter(stream)
    for sentence in sentences:
        writer.write(sentence)
    writer.flush()
    for line in report.lines():
        note(line)


def _check_options(target: str, scheme: str | None, fields: Sequence[str]) -> None:
    if scheme and target not in ("conllu", "cupt", "columns", "wordtag", scheme):
        raise click.UsageError(f"--scheme does not go with --to {target}")
    if fields and target == "text":
        raise click.UsageError("--field does not go with --to text")
    if len(fields) > 1 and target != "columns":
        raise click.UsageError("only --to columns takes more than one --field")
    if any(len(field.split()) != 1 or "|" in field or "=" in field for field in fields):
        raise click.UsageError("--field takes the name of a column or of a MISC key, such as NER")


def _field_name(name: str) -> str:
    """Keys of MISC are case-sensitive, so only the standard names may be typed in lower case."""
    return name.upper() if name.upper() in STANDARD_FIELDS else name

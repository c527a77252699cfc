"""ptnlp-convert: between formats and tag schemes, and back to text."""

from collections.abc import Iterable, Sequence
from functools import partial
from typing import Any, BinaryIO

import click

from ptnlp.cli.command import command, note
from ptnlp.cli.document_options import document_options
from ptnlp.cli.file_set import FileSet, file_options
from ptnlp.cli.options import names_input, noting_guessed_columns, read_options
from ptnlp.convert.converter import (
    CONVERTERS,
    DOCCANO,
    RECORD_FORMATS,
    TEXT,
    VRT,
    Conversion,
    Converter,
)
from ptnlp.corpus.fields import field_named
from ptnlp.corpus.tag_schemes import SCHEMES
from ptnlp.files.streams import STDIN, split_suffix
from ptnlp.formats.jsonl import is_named_jsonl
from ptnlp.formats.jsonl_writer import OBJECT_KEYS, TRIPLE_KEYS

FORMATS = (*CONVERTERS, *RECORD_FORMATS, TEXT, VRT)
SUFFIXES = {name: f".{name}" for name in FORMATS} | {
    "columns": ".conll",
    "wordtag": ".txt",
    DOCCANO: ".jsonl",
    TEXT: ".txt",
}
EXAMPLES = """
ptnlp-convert --to columns --scheme bioes tagged.conllu
ptnlp-convert --to iob2 corpus.txt
ptnlp-convert --to wordtag --field XPOS tagged.conllu
ptnlp-convert --to cupt --companion test.conllu test.parsemetsv
ptnlp-convert --to conllu documents-test.json > gold.conllu
ptnlp-convert --to text tagged.conllu
ptnlp-convert --to jsonl tagged.conllu
ptnlp-convert --to vrt tagged.conllu > corpus.vrt
ptnlp-convert --to conllu --map harem-selective --alt most-entities harem.xml
ptnlp-convert --to conllu --placeholder-tree tagged/ --output-dir trees/
"""


@command("ptnlp-convert", examples=EXAMPLES)
@click.option(
    "--to",
    "target",
    type=click.Choice([*FORMATS, *SCHEMES], case_sensitive=False),
    metavar="FORMAT",
    help=f"One of {', '.join(FORMATS)}. "
    f"Or a tag scheme ({', '.join(SCHEMES)}), which keeps the format, as does --map alone.",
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
    help="The column or MISC key (UPOS, XPOS, NER, ...) to write as the tag. From plain columns to"
    " CoNLL-U, the field that receives the tag. Repeat it for several columns; --map applies "
    "to the last. Default: chosen from the first sentence, and named on stderr.",
)
@click.option(
    "--companion",
    callback=names_input,
    metavar="FILE",
    help="A CoNLL-U file whose lemmas and tags are merged into the parsemetsv input.",
)
@click.option(
    "--placeholder-tree",
    is_flag=True,
    help="Give a flat tree to each sentence without one, for tools that demand HEAD.",
)
@click.option(
    "--entities-key",
    type=click.Choice([*TRIPLE_KEYS, *OBJECT_KEYS]),
    help="Where --to jsonl puts entities: as triples under label (default), labels or "
    "entities, or as objects under ents or spans.",
)
@click.option(
    "--per-sentence",
    is_flag=True,
    help="With --to jsonl or doccano, write a record for each sentence, not for each document.",
)
@document_options
@read_options
@file_options
def main(files: FileSet, fields: tuple[str, ...], entities_key: str | None, **options: Any) -> None:
    """Convert annotated text between formats and tag schemes, or back to the original text.

    Reads CoNLL-U, CoNLL-U Plus, cupt, parsemetsv, propositions, plain columns or word_TAG lines
    from each FILE, or from stdin. Stderr lists what the output format cannot store.

    Also reads documents with entities at character offsets: the JSON of doccano, Label Studio,
    spaCy and Prodigy, and HAREM's JSON and XML. These are tokenized, and tokens are cut where an
    entity begins or ends inside one. With --to text, jsonl or doccano their text stays as it is.
    Hugging Face's records of tokens and ner_tags keep their tokens.
    """
    fields = tuple(map(field_named, fields))
    request = Conversion(fields=fields, entities_key=entities_key or TRIPLE_KEYS[0], **options)
    target, companion, label_map = request.target, request.companion, request.documents.label_map
    if (entities_key or request.per_sentence) and target not in RECORD_FORMATS:
        raise click.UsageError("--entities-key and --per-sentence go with --to jsonl or doccano")
    if companion and (len(files.paths) > 1 or files.paths == [companion] == [STDIN]):
        raise click.UsageError("--companion goes with one input, and they cannot both be stdin")
    _check_options(request)
    if target in SCHEMES:
        request = request._replace(target=None, scheme=target)
    if files.output_dir and not request.target:
        _refuse_document_suffixes(files.paths)
    remarks: dict[str, None] = {}

    def write(stream: BinaryIO, paths: Iterable[str]) -> None:
        watch = partial(noting_guessed_columns, reading=request.reading)
        converter = Converter(request, stream, watch)
        for path in paths:
            with files.skip_on_error():
                converter.convert(path)
        stream.flush()
        remarks.update(dict.fromkeys(converter.remarks()))

    files.run(SUFFIXES.get(target or ""), write)
    for remark in (*remarks, *(label_map.remarks() if label_map else ())):
        note(remark)


def _refuse_document_suffixes(paths: Sequence[str]) -> None:
    for path in paths:
        if is_named_jsonl(path) or split_suffix(path)[1].lower() in (".json", ".xml"):
            remedy = "give --to with a format, such as conllu or jsonl"
            raise click.UsageError(f"{path} would become CoNLL-U under the same suffix; {remedy}")


def _check_options(request: Conversion) -> None:
    target, scheme, fields = request[:3]
    if request.placeholder_tree and target not in ("conllu", "cupt"):
        raise click.UsageError("--placeholder-tree goes with --to conllu or --to cupt")
    if not (target or request.documents.label_map):
        raise click.UsageError(f"give --to, with one of {', '.join([*FORMATS, *SCHEMES])}")
    if scheme and target not in ("conllu", "cupt", "columns", "wordtag", scheme, None):
        raise click.UsageError(f"--scheme does not go with --to {target}")
    if target == TEXT and (fields or request.documents.label_map):
        raise click.UsageError(f"{'--field' if fields else '--map'} does not go with --to text")
    if len(fields) > 1 and target not in ("columns", VRT):
        raise click.UsageError("only --to columns and --to vrt take more than one --field")
    if any(len(field.split()) != 1 or "|" in field or "=" in field for field in fields):
        raise click.UsageError("--field takes the name of a column or of a MISC key, such as NER")

"""Options that several commands share."""

import functools
from collections.abc import Callable, Iterable, Iterator
from typing import Any

import click

from ptnlp.cli.command import note
from ptnlp.pipeline.devices import DEVICES
from ptnlp.text.layout import FORMATS, TAG, Layout
from ptnlp.text.reader import ReadOptions
from ptnlp.text.sentence import Sentence


def check_encoding(_context: click.Context, _option: click.Parameter, name: str) -> str:
    try:
        "a".encode(name)
    except (LookupError, UnicodeError):
        raise click.BadParameter(f"unknown encoding {name!r}") from None
    return name


def _parse_columns(
    _context: click.Context, _option: click.Parameter, names: str | None
) -> tuple[str, ...] | None:
    if names is None:
        return None
    columns = tuple(names.upper().replace(",", " ").split())
    if columns.count("FORM") != 1:
        raise click.BadParameter("name one column FORM, as in FORM,POS,TAG")
    return columns


files_argument = click.argument("files", nargs=-1, metavar="[FILE]...")
device_option = click.option(
    "--device",
    type=click.Choice(DEVICES),
    default="cpu",
    help="Where the network runs (default: cpu). cuda-half is a GPU in 16-bit arithmetic: "
    "faster, but a close call may fall the other way.",
)
encoding_option = click.option(
    "--encoding",
    default="utf-8",
    metavar="NAME",
    callback=check_encoding,
    help="Encoding of the input (default: UTF-8, with or without a BOM). Output is always UTF-8.",
)


def read_options(function: Callable[..., None]) -> Callable[..., None]:
    """Add --encoding, --format and --columns, and pass them on as `reading: ReadOptions`."""

    @encoding_option
    @click.option(
        "--format",
        "format_name",
        type=click.Choice(FORMATS),
        help="Format of the input (default: recognised from the content).",
    )
    @click.option(
        "--columns",
        metavar="NAMES",
        callback=_parse_columns,
        help="Names of the columns of any other layout, such as ID,FORM,POS,TAG. "
        "FORM is the word and TAG its label.",
    )
    @functools.wraps(function)
    def wrapper(
        encoding: str, format_name: str | None, columns: tuple[str, ...] | None, **rest: Any
    ) -> None:
        function(reading=ReadOptions(encoding, format_name, columns), **rest)

    return wrapper


def noting_guessed_columns(
    sentences: Iterable[Sentence], reading: ReadOptions
) -> Iterator[Sentence]:
    """Pass sentences on, saying which columns were chosen where it was not the first and last."""
    seen = None
    for sentence in sentences:
        if sentence.source != seen:
            seen = sentence.source
            note_guessed_columns(sentence.layout, seen, reading)
        yield sentence


def note_guessed_columns(layout: Layout, source: str, reading: ReadOptions) -> None:
    kind, columns, _ = layout
    unusual = TAG in columns and (columns[0], columns[-1]) != ("FORM", TAG)
    if kind == "columns" and unusual and not reading.columns:
        form, tag = columns.index("FORM") + 1, columns.index(TAG) + 1
        note(f"{source}: the form is column {form} and the tag column {tag} (see --columns)")

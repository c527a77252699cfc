"""Options that several commands share."""

import functools
from collections.abc import Callable, Iterable, Iterator
from typing import TYPE_CHECKING, Any, TypeVar

import click

from ptnlp.cli.command import note
from ptnlp.corpus.layout import FORMATS, TAG, Layout
from ptnlp.corpus.sentence import Sentence
from ptnlp.files.errors import UserError
from ptnlp.files.streams import check_encoding

if TYPE_CHECKING:
    from ptnlp.formats.reader import ReadOptions

TRAINING_DEVICES = ("cpu", "cuda")

Function = TypeVar("Function", bound=Callable[..., Any])


def _checked_by(check: Callable[[str], object]) -> Callable[..., object]:
    """A click callback that runs `check` and turns its error into a usage error."""

    def callback(_context: click.Context, _option: click.Parameter, value: str | None) -> object:
        try:
            return None if value is None else check(value)
        except UserError as error:
            raise click.BadParameter(str(error)) from None

    return callback


def system_encoding_option(help_text: str) -> Callable[[Function], Function]:
    callback = _checked_by(check_encoding)
    return click.option("--system-encoding", metavar="NAME", callback=callback, help=help_text)


files_argument = click.argument("files", nargs=-1, metavar="[FILE]...")
device_option = click.option(
    "--device",
    type=click.Choice(TRAINING_DEVICES),
    default="cpu",
    help="Where the network is trained (default: cpu).",
)
encoding_option = click.option(
    "--encoding",
    default="utf-8",
    metavar="NAME",
    callback=_checked_by(check_encoding),
    help="Encoding of the input (default: UTF-8, with or without a BOM). Output is always UTF-8.",
)
max_vectors_option = click.option(
    "--max-vectors",
    type=click.IntRange(1),
    metavar="N",
    help="Read only the first N vectors of each file, normally the most frequent words.",
)
plain_option = click.option(
    "--plain",
    is_flag=True,
    help="Read the input as plain text, even if it looks like HTML, CSV, JSON or the like.",
)


def read_options(function: Callable[..., None]) -> Callable[..., None]:
    """Add --encoding, --format and --columns, and pass them on as `reading: ReadOptions`."""
    # Imported here, so that ptnlp-tokenize starts without the readers.
    from ptnlp.formats.reader import ReadOptions, column_names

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
        callback=_checked_by(column_names),
        help="Names for the columns of plain-column input, such as ID,FORM,POS,TAG. FORM is the "
        "word and TAG its label.",
    )
    @functools.wraps(function)
    def wrapper(
        encoding: str, format_name: str | None, columns: tuple[str, ...] | None, **rest: Any
    ) -> None:
        function(reading=ReadOptions(encoding, format_name, columns), **rest)

    return wrapper


def noting_guessed_columns(
    sentences: Iterable[Sentence], reading: "ReadOptions"
) -> Iterator[Sentence]:
    """Pass sentences through, and call `note_guessed_columns` at the start of each file."""
    source = None
    for sentence in sentences:
        if sentence.source != source:
            source = sentence.source
            note_guessed_columns(sentence.layout, source, reading)
        yield sentence


def note_guessed_columns(layout: Layout, source: str, reading: "ReadOptions") -> None:
    """Say which plain columns were taken for the form and the tag, unless the first and last."""
    kind, columns, _ = layout
    unusual = TAG in columns and (columns[0], columns[-1]) != ("FORM", TAG)
    if kind == "columns" and unusual and not reading.columns:
        form, tag = columns.index("FORM") + 1, columns.index(TAG) + 1
        note(f"{source}: the form is column {form} and the tag column {tag} (see --columns)")


def names_input(context: click.Context, option: click.Parameter, value: Any) -> Any:
    """The callback of an option that names files to read, which no result may then replace."""
    if value:
        files_of_options().extend([value] if isinstance(value, str) else value)
    return value


def files_of_options() -> list[str]:
    files: list[str] = click.get_current_context().meta.setdefault(__name__, [])
    return files


def jobs_option(limit: str = "up to 24") -> Callable[[Callable[..., None]], Callable[..., None]]:
    """`limit` says how the command bounds its default."""
    return click.option(
        "--jobs",
        "-j",
        type=click.IntRange(1, 256),
        metavar="N",
        help="How many processes share the work (default: one for each core that the command may "
        f"use, {limit}). The output is the same for any N.",
    )

"""The options that choose spans, which ptnlp-spans and ptnlp-view share."""

import functools
from collections.abc import Callable
from typing import Any

import click

from ptnlp.cli.command import note
from ptnlp.files.escaping import on_one_line
from ptnlp.query.selection import Selection


def span_options(function: Callable[..., None]) -> Callable[..., None]:
    """Add --field, and pass --class and --min-confidence on as `selection: Selection`."""

    @click.option(
        "--class",
        "-c",
        "classes",
        multiple=True,
        metavar="NAMES",
        help="Only these classes, separated by commas, ignoring case and accents. LVC finds both "
        "LVC.full and LVC.cause.",
    )
    @click.option(
        "--min-confidence",
        type=click.FloatRange(0, 1),
        metavar="P",
        help="Only spans whose confidence, from ptnlp-tag --confidence, is at least P.",
    )
    @click.option(
        "--field",
        metavar="FIELD",
        help="The column, by name or number, or the key of MISC that holds the spans (default: "
        "both NER and PARSEME:MWE; in plain columns, the last column of span tags).",
    )
    @functools.wraps(function)
    def wrapper(classes: tuple[str, ...], min_confidence: float | None, **rest: Any) -> None:
        selection = Selection(classes, min_confidence)
        function(selection=selection, **rest)
        if selection.seen and (unmatched := selection.unmatched()):
            present = ", ".join(sorted(selection.seen))
            note(on_one_line(f"no span is of class {' or '.join(unmatched)}; there are {present}"))

    return wrapper

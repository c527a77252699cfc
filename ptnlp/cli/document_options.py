"""The options of ptnlp-convert for documents with offsets: JSON, and HAREM's XML."""

import functools
import re
from collections.abc import Callable
from typing import Any

import click

from ptnlp.cli.map_option import map_option
from ptnlp.formats.document import DocumentOptions
from ptnlp.formats.json_offsets import UNITS

DEFAULTS = DocumentOptions()


def _tag_names(
    _context: click.Context, _option: click.Parameter, names: str | None
) -> tuple[str, ...]:
    """Accept commas or spaces, and a list pasted from Python or JSON."""
    return tuple(re.findall(r"[^\s,'\"\[\]]+", names or ""))


def document_options(function: Callable[..., None]) -> Callable[..., None]:
    """Pass the options on as `documents: DocumentOptions`."""

    @map_option
    @click.option(
        "--text-key",
        metavar="KEY",
        help="The key of the text in JSON input (default: text, doc_text or data).",
    )
    @click.option(
        "--id-key",
        metavar="KEY",
        help="The key of the id in JSON input (default: id or doc_id; without either, the id is "
        "FILE:LINE).",
    )
    @click.option(
        "--offsets",
        type=click.Choice(UNITS, case_sensitive=False),
        help="The unit of offsets in JSON input. The two units differ after an emoji; doccano uses"
        " UTF-16. Default: whichever fits the word boundaries.",
    )
    @click.option(
        "--tag-names",
        metavar="NAMES",
        callback=_tag_names,
        help="The tags that 0, 1, 2, ... stand for in Hugging Face's ner_tags, as O,B-PER,I-PER.",
    )
    @click.option(
        "--drop-overlaps",
        is_flag=True,
        help="Of entities that overlap in JSON input, keep the longest.",
    )
    @click.option(
        "--alt",
        type=click.Choice(["first", "most-entities", "most-text"]),
        default=DEFAULTS.alt,
        help="Which alternative of HAREM's ALT to take: the first (default), the one with the most"
        " entities, or the one with the most text inside entities.",
    )
    @click.option(
        "--vague",
        type=click.Choice(["first", "last", "join", "drop"]),
        default=DEFAULTS.vague,
        help="What HAREM's vague class A|B becomes: A (default), B, A+B, or no entity.",
    )
    @click.option(
        "--no-categ",
        metavar="CLASS",
        default=DEFAULTS.no_categ,
        help="The class of HAREM's entities without CATEG (default: O, which drops them).",
    )
    @click.option(
        "--omitted",
        type=click.Choice(["keep", "drop"]),
        default=DEFAULTS.omitted,
        help="What becomes of the text in HAREM's OMITIDO, which is not annotated (default: keep).",
    )
    @functools.wraps(function)
    def wrapper(**rest: Any) -> None:
        documents = DocumentOptions(*map(rest.pop, DocumentOptions._fields))
        function(documents=documents, **rest)

    return wrapper

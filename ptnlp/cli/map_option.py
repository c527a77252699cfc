"""--map, which ptnlp-convert and ptnlp-score share."""

import click

from ptnlp.cli.options import names_input
from ptnlp.corpus.label_map import BUILT_IN, load_label_map

map_option = click.option(
    "--map",
    "label_map",
    metavar="NAME|FILE",
    callback=lambda *given: None if (name := names_input(*given)) is None else load_label_map(name),
    help=f"Rename, merge or drop classes in every input: {', '.join(BUILT_IN)}, or a file of "
    "lines such as `PESSOA PER`, where `*` stands for all other classes and `O` drops one.",
)

"""ptnlp-models: list the bundled models, or show a model's card."""

import json

import click

from ptnlp.cli.command import command

EXAMPLES = """
ptnlp-models
ptnlp-models ner
ptnlp-models --json legal.ptnlp
"""


@command("ptnlp-models", examples=EXAMPLES)
@click.argument("names", nargs=-1, metavar="[NAME|FILE]...")
@click.option("--json", "as_json", is_flag=True, help="Print the cards as one JSON list.")
def main(names: tuple[str, ...], as_json: bool) -> None:
    """List the bundled models, or show a model's card.

    A card gives the fields that the model fills, its labels, its training data and licence, its
    scores, and the token convention that it reads. FILE is a model from ptnlp-train.
    """
    from ptnlp.files.model_file import bundled_names
    from ptnlp.tagging.cards import format_card, format_listing, read_card

    cards = [read_card(name) for name in names or bundled_names()]
    if as_json:
        click.echo(json.dumps(cards, ensure_ascii=False, indent=2))
    else:
        click.echo("\n\n".join(map(format_card, cards)) if names else format_listing(cards))

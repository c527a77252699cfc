"""What a model file says about itself."""

import textwrap
from typing import Any

from ptnlp.charlm.model import CharLmModel
from ptnlp.files.model_file import corrected_card, load_part, locate
from ptnlp.tagging.model import Model

Card = dict[str, Any]


def read_card(name: str) -> Card:
    path = locate(name)
    part = load_part(path)
    card = {"name": name, **part.header["card"], **corrected_card(path)}
    if part.header["kind"] == "tagger":
        model = Model.from_part(part)
        card["fills"] = [task.field for task in model.tasks]
        card |= {f"{task.field} labels": task.classes() for task in model.tasks if task.classes()}
        card["view"] = str(model.view)
        if fields := model.features.fields:
            origin = "a model that it runs itself" if model.features.source else "the input"
            card["reads"] = f"{', '.join(fields)}, from {origin}"
        if model.features.charlm:
            card["character LM"] = model.features.charlm.digest
        if model.form_lexicon:
            card["lexicon"] = model.form_lexicon.part.digest
    elif part.header["kind"] == "charlm":
        card["width"] = str(CharLmModel.from_part(part).width)
    return card | {"size": f"{path.stat().st_size / 1e6:.1f} MB", "hash": part.digest}


def format_listing(cards: list[Card]) -> str:
    width = max(len(card["name"]) for card in cards)
    return "\n".join(f"{c['name']:{width}}  {c['size']:>7}  {c['description']}" for c in cards)


def format_card(card: Card) -> str:
    width = max(map(len, card)) + 2
    return "\n".join(
        textwrap.fill(
            " ".join(value) if isinstance(value, list) else value,
            100,
            initial_indent=key.ljust(width),
            subsequent_indent=" " * width,
            break_on_hyphens=False,
            break_long_words=False,
        )
        for key, value in card.items()
    )

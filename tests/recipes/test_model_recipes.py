"""The bundled taggers, against the recipes that are said to build them."""

import runpy
import tomllib
from pathlib import Path

import pytest
from msgspec import to_builtins

from ptnlp.tagging.model import load_tagger_part

RECIPES = Path(__file__).parents[2] / "recipes" / "models"


def flattened(table, path=""):
    for key, value in table.items():
        if isinstance(value, dict):
            yield from flattened(value, f"{path}{key}.")
        else:
            yield path + key, value


# docs/figures.md names the others, which were trained in stages.
@pytest.mark.parametrize("name", ["ner-legal", "ner-names", "parse", "pos", "vmwe"])
def test_a_taggers_header_has_the_settings_of_its_recipe(name):
    header = load_tagger_part(name).header
    saved = dict(flattened(to_builtins(header["network"] | {"training": header["training"]})))
    recipe = tomllib.loads((RECIPES / f"{name}.toml").read_text(encoding="utf-8"))
    parts = ("embeddings", "features", "encoder", "heads", "training")
    wanted = dict(flattened({part: recipe.get(part, {}) for part in parts}))
    if source := wanted.get("features.source"):
        wanted["features.source"] = load_tagger_part(source).digest
    assert wanted
    assert {key: saved[key] for key in wanted} == wanted


def test_a_score_below_its_card_is_noticed():
    has_fallen = runpy.run_path(RECIPES / "cards.py")["has_fallen"]
    card = "UPOS accuracy 97.80, NER F1 87.00"
    assert not has_fallen(card, "UPOS accuracy 97.79, NER F1 88.00")
    assert has_fallen(card, "UPOS accuracy 98.50, NER F1 86.50")

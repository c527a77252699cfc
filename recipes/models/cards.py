"""Bring the bundled models' cards into line with their recipes, without training them again."""

import tomllib
from pathlib import Path

from ptnlp.files.model_file import bundled_names, corrected_card, load_part, locate, save_part

RECIPES = Path(__file__).parent

if __name__ == "__main__":
    for name in bundled_names():
        if (recipe := RECIPES / f"{name}.toml").exists():
            wanted = tomllib.loads(recipe.read_text(encoding="utf-8"))["card"]
            part = load_part(path := locate(name))
            saved = part.header["card"]
            changes = {key: text for key, text in wanted.items() if saved.get(key, text) != text}
            if changes != corrected_card(path):
                save_part(part, path, self_contained=False, card=changes)
                print(f"{name}: {', '.join(changes)}")

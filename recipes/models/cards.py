"""Bring the bundled models' cards up to date without training: their text, and their scores.

Run it in the folder where the recipes' paths start.
"""

import tomllib
from pathlib import Path

from ptnlp.corpus.labels import ClassNames
from ptnlp.files.model_file import Part, bundled_names, corrected_card, load_part, locate, save_part
from ptnlp.files.settings import parse_settings
from ptnlp.formats.reader import read_sentences
from ptnlp.tagging.tagger import Tagger, feature_reader
from ptnlp.training.config import CorpusConfig
from ptnlp.training.data.corpus import load_corpus
from ptnlp.training.tagger.evaluation import HeldOut, summarise

RECIPES = Path(__file__).absolute().parent


def scores(part: Part, settings: dict) -> dict[str, str]:
    tagger = Tagger.load(part)
    model, config = tagger.model, parse_settings(CorpusConfig, settings)
    corpus = load_corpus(config, read_sentences, model.tasks[0].inherited_settings(), ClassNames())
    corpus.view, reader = model.view, feature_reader(model.features, model.view, "cpu")
    sets = {"dev score": corpus.dev, "test score": corpus.test}
    return {
        key: summarise(HeldOut(corpus, x, reader).score(tagger)) for key, x in sets.items() if x
    }


if __name__ == "__main__":
    for name in bundled_names():
        if (recipe_path := RECIPES / f"{name}.toml").exists():
            recipe = tomllib.loads(recipe_path.read_text(encoding="utf-8"))
            part = load_part(path := locate(name))
            wanted = recipe["card"] | (
                scores(part, recipe["corpora"][0]) if "corpora" in recipe else {}
            )
            saved = part.header["card"]
            changes = {key: text for key, text in wanted.items() if saved.get(key, text) != text}
            if changes != corrected_card(path):
                save_part(part, path, self_contained=False, card=changes)
                print(f"{name}: {', '.join(changes)}")

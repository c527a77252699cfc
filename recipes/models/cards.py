"""Bring the bundled models' cards up to date without training: their text, and their scores.

With --check it changes nothing, and fails if a score is below its card's. Run it in the folder
where the recipes' paths start.
"""

import re
import sys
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
FIGURE = re.compile(r"\d+\.\d+")
# Another CPU rounds the types' vectors otherwise, and a close call may fall the other way.
TOLERANCE = 0.1


def scores(part: Part, settings: dict) -> dict[str, str]:
    tagger = Tagger.load(part)
    model, config = tagger.model, parse_settings(CorpusConfig, settings)
    corpus = load_corpus(config, read_sentences, model.tasks[0].inherited_settings(), ClassNames())
    corpus.view, reader = model.view, feature_reader(model.features, model.view, "cpu")
    sets = {"dev score": corpus.dev, "test score": corpus.test}
    return {
        key: summarise(HeldOut(corpus, x, reader).score(tagger)) for key, x in sets.items() if x
    }


def has_fallen(stated: str, measured: str) -> bool:
    pairs = zip(FIGURE.findall(stated), FIGURE.findall(measured), strict=True)
    return any(float(now) < float(then) - TOLERANCE for then, now in pairs)


def main(only_checks: bool) -> int:
    n_fallen = 0
    for name in (name for name in bundled_names() if (RECIPES / f"{name}.toml").exists()):
        recipe = tomllib.loads((RECIPES / f"{name}.toml").read_text(encoding="utf-8"))
        part = load_part(path := locate(name))
        measured = scores(part, recipe["corpora"][0]) if "corpora" in recipe else {}
        saved, corrected = part.header["card"], corrected_card(path)
        if only_checks:
            for key, text in measured.items():
                if has_fallen(stated := (saved | corrected).get(key, text), text):
                    print(f"{name}: {key} {text}, where its card has {stated}", file=sys.stderr)
                    n_fallen += 1
            continue
        wanted = recipe["card"] | measured
        changes = {key: text for key, text in wanted.items() if saved.get(key, text) != text}
        if changes != corrected:
            save_part(part, path, self_contained=False, card=changes)
            print(f"{name}: {', '.join(changes)}")
    return int(n_fallen > 0)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:] == ["--check"]))

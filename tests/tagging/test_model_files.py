"""Model files: released ones keep opening, and damaged ones are refused in one line."""

import json
import pickle
import random
import re
import tomllib

import pytest
from commands import FIXTURES, failure, output

from ptnlp.files.model_file import BUNDLED_FOLDER

# Never regenerate these: they stand for the models that users have saved.
RELEASED = sorted(FIXTURES.glob("format-*/*.ptnlp"))
TINY = FIXTURES / "format-1" / "treebank.ptnlp"


@pytest.mark.parametrize("model", RELEASED, ids=lambda path: f"{path.parent.name}-{path.stem}")
def test_a_released_model_gives_the_tags_that_it_always_gave(model):
    tagged = output("tag", "-m", model, model.with_name("input.conllu"))
    expected = model.with_suffix(".expected").read_text(encoding="utf-8")
    if "# source_sent_id" in expected and "# sent_id" not in tagged:
        # PARSEME's validator takes these for second ids.
        expected = re.sub(r"# sent_id = .*\n", "", expected)
    assert tagged == expected


def refusal(tmp_path, data):
    (tmp_path / "model").write_bytes(data)
    return failure("tag", "-m", tmp_path / "model")


@pytest.mark.parametrize("length", [0, 5, 200, -1])
def test_a_truncated_model(tmp_path, length):
    assert "damaged or cut short" in refusal(tmp_path, TINY.read_bytes()[:length])


@pytest.mark.parametrize("seed", range(6))
def test_a_changed_byte_is_noticed(tmp_path, seed):
    data = bytearray(TINY.read_bytes())
    data[random.Random(seed).randrange(len(data) if seed % 2 else 2000)] ^= 0x01
    assert refusal(tmp_path, data).startswith(f"ptnlp-tag: {tmp_path / 'model'}: ")


def test_a_model_of_a_newer_format(tmp_path):
    data = TINY.read_bytes().replace(rb"\"format\": 1", rb"\"format\": 9")
    assert "upgrade ptnlp" in refusal(tmp_path, data)


def test_a_pickle_is_refused_and_not_run(tmp_path):
    class Touch:
        def __reduce__(self):
            return open, (str(tmp_path / "ran"), "w")

    assert "not a ptnlp model" in refusal(tmp_path, pickle.dumps(Touch()))
    assert not (tmp_path / "ran").exists()


def test_the_bundled_models_are_listed_with_cards_and_within_their_size():
    names = [line.split()[0] for line in output("models").splitlines()]
    assert names == [
        "charlm",
        "lexicon",
        "macmorpho",
        "ner",
        "ner-charlm",
        "ner-legal",
        "ner-names",
        "parse",
        "pos",
        "vectors",
        "vmwe",
    ]
    for card in json.loads(output("models", "--json")):
        assert card["data"]
        assert card["licence"]
        assert "test score" in card or card["name"] in ("lexicon", "vectors")
    assert "ABSTRACCAO ACONTECIMENTO COISA LOCAL OBRA ORGANIZACAO OUTRO" in output("models", "ner")
    sizes = [path.stat().st_size for path in BUNDLED_FOLDER.glob("*.ptnlp")]
    assert max(sizes) <= 15e6
    assert sum(sizes) <= 70e6


def test_a_bundled_models_credit_and_licence_are_its_recipes():
    for card in json.loads(output("models", "--json")):
        if card["name"] != "vectors":
            recipe = BUNDLED_FOLDER.parents[1] / "recipes" / "models" / f"{card['name']}.toml"
            wanted = tomllib.loads(recipe.read_text(encoding="utf-8"))["card"]
            assert (card["data"], card["licence"]) == (wanted["data"], wanted["licence"])
            assert "WikiNEuRal" not in card["data"] or "CC BY-NC-SA" in card["licence"]

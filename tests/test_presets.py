"""Every preset trains, saves, loads and tags. In one process, as torch is slow to import."""

import pytest
from commands import FIXTURES
from toy_corpus import as_columns, as_conllu, sentences
from training_runs import write

from ptnlp.pipeline.model import Model, load_tagger_part
from ptnlp.pipeline.tagger import Tagger, feature_reader
from ptnlp.pipeline.torch_runtime import TorchRuntime
from ptnlp.text.reader import read_sentences
from ptnlp.training.config import PRESET_FOLDER, read_preset
from ptnlp.training.request import Request, resolve
from ptnlp.training.run import train

CORPUS = sentences(32, seed=1)
TEXTS = {
    "spans": as_conllu(CORPUS, ("LEMMA", "UPOS", "NER")),
    "tags": as_columns(CORPUS, "UPOS", whole_tokens=False),
    "vmwe": as_conllu(CORPUS, ("LEMMA", "UPOS", "MWE")),
}
PRESETS = sorted(path.stem for path in PRESET_FOLDER.glob("*.toml"))
# The tasks take turns, and the preset that has every part gets them all.
CASES = sorted(
    {(name, list(TEXTS)[index % 3]) for index, name in enumerate(PRESETS)}
    | {("flair+all+lemma+tag", task) for task in TEXTS}
)


@pytest.mark.parametrize(("preset", "task"), CASES)
def test_the_preset_learns_and_runs_alike_in_onnx_and_torch(tmp_path, preset, task):
    path, notes = str(write(tmp_path / "train", TEXTS[task])), []
    settings = ["training={epochs=4, clip_norm=3}", "encoder={hidden_width=16, dropout=0.05}"]
    if "charlm" in read_preset(PRESET_FOLDER, preset):
        settings.append(f"charlm.model={FIXTURES / 'format-1' / 'charlm.lm'}")
    request = Request(
        output=tmp_path / "model",
        corpus={"train": [path], "dev": "none"},
        config_file=None,
        preset=preset,
        assignments=settings,
        vectors=[],
        init_from=None,
        resume=False,
        device="cpu",
        read=read_sentences,
        note=notes.append,
    )
    train(request, *resolve(request, None), None)
    losses = [float(note.split("loss ")[1].split(";")[0]) for note in notes if "loss" in note]
    assert losses[-1] < losses[0]

    part, given = load_tagger_part(str(tmp_path / "model")), list(read_sentences(path))
    model, tagger = Model.from_part(part), Tagger.load(part)
    in_torch = Tagger(
        model,
        TorchRuntime.load(model, part, "cpu"),
        feature_reader(model.features, model.view, "cpu"),
    )
    predicted = tagger.predict(given)
    assert predicted == in_torch.predict(given)
    assert predicted[0][5] == tagger.predict(given[5:6])[0][0]


@pytest.mark.parametrize(
    ("task", "words", "characters", "hidden_width", "dropout", "epochs"),
    [
        ("tags", 512, "bilstm", 512, 0.5, 50),
        ("spans", 256, "bilstm", 256, 0, 35),
        ("vmwe", 512, "normalised-cnn", 512, 0, 20),
    ],
)
def test_the_settings_are_those_of_the_thesis(
    task, words, characters, hidden_width, dropout, epochs
):
    preset = read_preset(PRESET_FOLDER, "flair+all", task)
    assert preset["embeddings"]["words"]["width"] == words
    assert preset["embeddings"]["characters"]["kind"] == characters
    assert (preset["encoder"]["hidden_width"], preset["encoder"]["dropout"]) == (
        hidden_width,
        dropout,
    )
    assert preset["training"]["epochs"] == epochs

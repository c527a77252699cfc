"""Every preset trains, saves, loads and tags. In one process, as torch is slow to import."""

import pytest
import torch
from commands import FIXTURES, output
from toy_corpus import as_columns, as_conllu, sentences
from training_runs import train_here, write

from ptnlp.backends.torch_backend import TorchBackend
from ptnlp.files.errors import UserError
from ptnlp.formats.reader import read_sentences
from ptnlp.tagging.model import Model, load_tagger_part
from ptnlp.tagging.tagger import Tagger, feature_reader
from ptnlp.training.config import PRESET_FOLDER, preset_names, read_preset

CORPUS = sentences(24, seed=1)
TEXTS = {
    "spans": as_conllu(CORPUS, ("LEMMA", "UPOS", "DEPREL", "NER")),
    "tags": as_columns(CORPUS, "UPOS", whole_tokens=False),
    "vmwe": as_conllu(CORPUS, ("LEMMA", "UPOS", "DEPREL", "MWE")),
}
DEVICES = ["cpu", "cuda"] if torch.cuda.is_available() else ["cpu"]
PRESETS = preset_names(PRESET_FOLDER)
OWN_TASKS = {"deep-bgt": "vmwe", "cmu+two-phase": "spans", "cmu+joint": "spans"}
# The tasks take turns, and the preset that has every part gets them all.
CASES = sorted(
    {(name, OWN_TASKS.get(name, list(TEXTS)[i % 3])) for i, name in enumerate(PRESETS)}
    | {("flair+all+lemma+tag", task) for task in TEXTS}
)


@pytest.mark.parametrize("device", DEVICES)
@pytest.mark.parametrize(("preset", "task"), CASES)
def test_the_preset_learns_and_runs_alike_in_onnx_and_torch(
    request, tmp_path, preset, task, device
):
    path, table = str(write(tmp_path / "train", TEXTS[task])), read_preset(PRESET_FOLDER, preset)
    settings = ["training={epochs=4, clip_norm=3}", "encoder.dropout=0.05"]
    if task == "vmwe":
        # The losses of two epochs compare only if both draw every sentence.
        settings.append("training.share_without_spans=1")
    if "charlm" in table:
        lm = (
            request.getfixturevalue("two_layer_lm")
            if preset == "elmo"
            else FIXTURES / "format-1/charlm.lm"
        )
        settings.append(f"charlm.model={lm}")
    if "transformer" in table:
        settings.append(f"transformer.model={request.getfixturevalue('tiny_encoder')}")
    else:
        settings.append("encoder.hidden_width=16")
    vectors = [request.getfixturevalue("vector_file")] if "vectors" in table["embeddings"] else []
    notes = train_here(tmp_path / "model", path, preset, settings, vectors, device=device)
    losses = [float(note.split("loss ")[1].split(";")[0]) for note in notes if "loss" in note]
    assert losses[-1] < losses[-4]

    part, given = load_tagger_part(str(tmp_path / "model")), list(read_sentences(path))
    model, tagger = Model.from_part(part), Tagger.load(part)
    in_torch = Tagger(
        model,
        TorchBackend.load(model.build_network(), part, device),
        feature_reader(model.features, model.view, device),
    )
    predicted = tagger.predict(given)
    assert len(predicted) == 1
    assert part.header.get("integer_encoder", False) == preset.startswith("fast")
    # A CPU may run a transformer in bfloat16, and it runs an LM in bytes.
    is_rounded = device == "cuda" and {"transformer", "charlm"} & set(table)
    pairs = zip(predicted[0], in_torch.predict(given)[0], strict=True)
    is_rounded = is_rounded or part.header.get("integer_encoder")
    assert sum(a != b for a, b in pairs) <= (len(given) / 4 if is_rounded else 0)
    assert model.features.reads_context or predicted[0][5] == tagger.predict(given[5:6])[0][0]
    assert sorted(path.name for path in tmp_path.iterdir()) == ["model", "train"]


def test_the_list_says_what_each_preset_is_and_whose():
    listed = dict(line.split(None, 1) for line in output("train", "--list-presets").splitlines())
    assert list(listed) == PRESETS
    assert "Berk, Erden and Güngör 2018" in listed["deep-bgt"]


@pytest.mark.parametrize(
    ("preset", "settings", "message"),
    [
        (
            "deep-bgt",
            ["features.source=input"],
            "train:1: deep-bgt reads UPOS, DEPREL, which this sentence lacks",
        ),
        ("cmu+muse", [], "cmu\\+muse needs word vectors"),
        ("elmo", [], "needs an LM with two or more"),
        ("cw-window", ["features.fields=CHUNK"], "reads CHUNK"),
        ("cw-window", ["features.gazetteers.places=nowhere.txt"], "nowhere.txt: No such file"),
        ("transformer", ["transformer.model=./nowhere"], "cannot be loaded"),
        ("taglm", ["encoder.n_layers=1"], "two recurrent layers"),
        ("mumuls+", ["encoder.n_heads=7"], "a multiple of"),
        ("cmu", ["encoder.atention=true"], "the nearest is encoder.attention"),
    ],
)
def test_what_is_missing_is_named_before_training(tmp_path, preset, settings, message):
    path = write(tmp_path / "train", as_columns(CORPUS))
    with pytest.raises(UserError, match=message):
        train_here(tmp_path / "model", path, preset, settings)
    assert [path.name for path in tmp_path.iterdir()] == ["train"]


@pytest.mark.parametrize(
    ("task", "words", "characters", "hidden_width", "epochs"),
    [
        ("tags", 512, "bilstm", 512, 50),
        ("spans", 256, "bilstm", 256, 20),
        ("vmwe", 512, "normalised-cnn", 512, 20),
    ],
)
def test_the_sizes_are_those_of_the_thesis(task, words, characters, hidden_width, epochs):
    preset = read_preset(PRESET_FOLDER, "flair+all", task)
    assert preset["embeddings"]["words"]["width"] == words
    assert preset["embeddings"]["characters"]["kind"] == characters
    assert preset["encoder"]["hidden_width"] == hidden_width
    assert preset["training"]["epochs"] == epochs


def test_batch_norm_is_saved_with_the_statistics_of_the_saved_weights(tmp_path):
    path = str(write(tmp_path / "train", TEXTS["tags"]))
    settings = ["training={epochs=3, learning_rate=0.05}", "encoder.hidden_width=8"]
    settings += ["embeddings.characters.hidden_width=8", "embeddings.vectors=false"]
    train_here(tmp_path / "model", path, "lample", settings)
    part = load_tagger_part(str(tmp_path / "model"))
    forms = [form for sentence in read_sentences(path) for form in sentence.forms()]
    tagger = Tagger.load(part)
    inputs = tagger.backend.stage("types")(tagger.model.forms.describe(forms))[0]
    saved = part.arrays["weights/encoder.norm.running_mean"]
    assert abs(inputs.mean(axis=0) - saved).max() < 0.05

"""ptnlp-charlm-import, on what Flair wrote in recipes/project/flair_fixtures.py."""

import os
import pickle
import random
import zipfile

import numpy as np
import pytest
import toy_corpus
from commands import FIXTURES, failure, output, run
from training_runs import card, tag_text, train_arguments, words, write

from ptnlp.files.errors import UserError
from ptnlp.training.charlm.flair import import_pair

FLAIR = FIXTURES / "flair"
FORWARD, BACKWARD = FLAIR / "plain-forward.pt", FLAIR / "plain-backward.pt"


def embedded(model, folder):
    lines = []
    for sentence in (FLAIR / "sentences.txt").read_text(encoding="utf-8").splitlines():
        lines += [f"{i}\t{form}" + "\t_" * 8 for i, form in enumerate(sentence.split(), 1)] + [""]
    array = folder / "vectors.npy"
    output("charlm-embed", "-m", model, "--view=words", "--npy", array, stdin="\n".join(lines))
    return np.load(array)


def refusal(path, folder):
    """In this process, since each start of the command imports torch."""
    with pytest.raises(UserError) as caught:
        import_pair(path, BACKWARD, folder / "lm.ptnlp", print)
    assert not (folder / "lm.ptnlp").exists()
    return str(caught.value)


@pytest.fixture(scope="module")
def unlike(tmp_path_factory):
    """A checkpoint with two layers and a projection, and a wider LM without a decoder; swapped."""
    model = tmp_path_factory.mktemp("imported") / "lm.ptnlp"
    done = run(
        "charlm-import", FLAIR / "unlike-backward.pt", FLAIR / "unlike-forward.pt", "-o", model
    )
    assert (done.returncode, done.stdout) == (0, ""), done.stderr
    assert done.stderr.count("\n") == 1 and "unlike-backward.pt has no decoder" in done.stderr
    return model


@pytest.mark.parametrize("pair", ["plain", "legacy"])
def test_vectors_are_flairs(pair, tmp_path):
    model = tmp_path / "lm.ptnlp"
    import_pair(FLAIR / f"{pair}-forward.pt", FLAIR / f"{pair}-backward.pt", model, pytest.fail)
    np.testing.assert_allclose(embedded(model, tmp_path), np.load(FLAIR / f"{pair}.npy"), 0, 1e-5)


def test_unlike_directions_in_the_wrong_order_give_flairs_vectors(unlike, tmp_path):
    np.testing.assert_allclose(embedded(unlike, tmp_path), np.load(FLAIR / "unlike.npy"), 0, 1e-5)


def test_card_names_the_files_without_their_folder(unlike):
    assert "from unlike-forward.pt and unlike-backward.pt" in str(card(unlike))
    assert os.fsencode(FLAIR) not in unlike.read_bytes()


def test_imported_lm_can_be_fine_tuned(unlike, tmp_path):
    for name in ("train-000.txt", "dev.txt", "test.txt"):
        write(tmp_path / name, "a menina leu .\n" * 60)
    tuned = tmp_path / "tuned.ptnlp"
    output("charlm-train", tmp_path, "--init-from", unlike, "-o", tuned, "--set=training.epochs=3")
    change = np.abs(embedded(tuned, tmp_path) - np.load(FLAIR / "unlike.npy")).max()
    assert 1e-3 < change < 0.2


def test_tagger_trains_over_imported_lm(unlike, tmp_path):
    corpus = write(tmp_path / "toy.conllu", toy_corpus.as_conllu(toy_corpus.sentences(40, 1)))
    tagger = tmp_path / "tagger.ptnlp"
    options = ["--task=ud", f"--set=charlm.model={unlike}", "--set=training.epochs=1"]
    output("train", *train_arguments(corpus, tagger, *options))
    assert [word["upos"] != "_" for word in words(tag_text("Ela saiu.", tagger))] == [True] * 3


class MakesFolder:
    def __init__(self, path):
        self.path = str(path)

    def __reduce__(self):
        return os.mkdir, (self.path,)


def test_pickle_that_asks_for_code_is_refused_and_not_run(tmp_path):
    marker = tmp_path / "ran"
    pickled = pickle.dumps({"state_dict": MakesFolder(marker)})
    with zipfile.ZipFile(tmp_path / "zip.pt", "w") as archive:
        archive.writestr("lm/data.pkl", pickled)
    message = failure("charlm-import", tmp_path / "zip.pt", BACKWARD, "-o", tmp_path / "lm.ptnlp")
    assert "zip.pt: asks for 'posix.mkdir'" in message
    with (FLAIR / "legacy-forward.pt").open("rb") as legacy:
        preamble = [pickle.dumps(pickle.load(legacy)) for _ in range(3)]
    for n_before in range(4):
        (tmp_path / "legacy.pt").write_bytes(b"".join(preamble[:n_before]) + pickled)
        assert "asks for 'posix.mkdir'" in refusal(tmp_path / "legacy.pt", tmp_path)
    assert not marker.exists()


@pytest.mark.parametrize("name", ["plain-forward.pt", "legacy-forward.pt"])
def test_file_cut_short_is_refused(name, tmp_path):
    whole, path = (FLAIR / name).read_bytes(), tmp_path / "cut.pt"
    for size in [0, len(whole) - 1, *random.Random(1).sample(range(len(whole)), 100)]:
        path.write_bytes(whole[:size])
        assert refusal(path, tmp_path).startswith(f"{path}: not a Flair LM, or damaged")


@pytest.mark.parametrize(
    ("name", "reason"),
    [
        ("gru.pt", "only an LSTM"),
        ("legacy-backward.pt", "one LM of each direction"),
        ("plain-backward.pt", "one LM of each direction"),
        ("sentences.txt", "not a Flair LM"),
    ],
)
def test_wrong_file_is_refused(name, reason, tmp_path):
    message = refusal(FLAIR / name, tmp_path)
    assert name in message and reason in message


def test_output_never_replaces_an_input(tmp_path):
    copy = tmp_path / "forward.pt"
    copy.write_bytes(FORWARD.read_bytes())
    with pytest.raises(UserError, match="is not a model"):
        import_pair(copy, BACKWARD, copy, print)
    assert copy.read_bytes() == FORWARD.read_bytes()

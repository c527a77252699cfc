"""ptnlp-train on a user's own corpus of spans."""

import gzip
import random
import resource
import signal
import subprocess
import sys

import pytest
from commands import command_line, failure, on_terminal, output, run
from toy_corpus import NOUNS, PLACES, as_columns, as_conllu, sentences
from training_runs import card, entities, scores, tag_text, train_arguments, write

# It kills itself, as a kill from outside could come after so short a run had ended.
KILLED_AFTER_TWO_EPOCHS = """
import signal
from ptnlp.cli.train import main
from ptnlp.training.loop.checkpoint import Checkpoint

def save_and_die(self, progress, state, save=Checkpoint.save):
    save(self, progress, state)
    if progress.n_epochs == 2:
        signal.raise_signal(signal.SIGKILL)

Checkpoint.save = save_and_die
main()
"""


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("train")
    write(folder / "train.txt", as_columns(sentences(150, seed=1)))
    write(folder / "test.txt", as_columns(sentences(40, seed=2)))
    return folder


@pytest.fixture(scope="module")
def first_run(folder):
    done = run("train", *train_arguments(folder / "train.txt", folder / "model"))
    assert done.returncode == 0, done.stderr
    return done


def test_the_model_learns_and_its_labels_go_to_misc(folder, first_run):
    assert scores(folder / "model", folder / "test.txt")["spans"]["overall"]["f1"] == 100
    tagged = tag_text("Rui Matos queixou-se na rua em Viana do Castelo.", folder / "model")
    assert entities(tagged) == [("PESSOA", "Rui Matos"), ("LOCAL", "Viana de o Castelo")]


def test_the_run_says_what_it_inferred_and_how_it_did(folder, first_run):
    assert (
        "task spans, target TAG (as NER); 135 sentences to train on, 15 for dev" in first_run.stderr
    )
    assert "contractions whole, clitics whole" in first_run.stderr
    assert first_run.stderr.count("dev NER F1") == first_run.stderr.count("ETA") == 6
    rows = [line.split()[0] for line in first_run.stdout.splitlines()]
    assert rows == ["NER", "LOCAL", "PESSOA", "overall"]
    assert not list(folder.glob("*checkpoint*")) + list(folder.glob(".*"))


def test_the_card_names_labels_data_and_score_but_no_folder(folder, first_run):
    shown = card(folder / "model")
    assert shown["NER labels"] == ["LOCAL", "PESSOA"]
    assert (shown["data"], shown["dev score"]) == ("train.txt", "NER F1 100.00")
    assert str(folder).encode() not in (folder / "model").read_bytes()


def test_a_killed_run_resumes_to_the_very_model_of_an_unbroken_one(folder, first_run, tmp_path):
    arguments = train_arguments(folder / "train.txt", tmp_path / "model")
    killed = subprocess.run([sys.executable, "-c", KILLED_AFTER_TWO_EPOCHS, *arguments])
    assert killed.returncode == -signal.SIGKILL
    assert not (tmp_path / "model").exists()
    assert "--resume" in failure("train", *arguments)
    changed = run("train", *arguments, "--resume", "--set", "training.seed=2")
    assert changed.returncode == 1
    assert "other data or settings" in changed.stderr
    assert "resuming after epoch" in run("train", *arguments, "--resume").stderr
    assert (tmp_path / "model").read_bytes() == (folder / "model").read_bytes()


def test_it_stops_early_and_keeps_the_best_epoch(folder, tmp_path):
    # The more that the model learns of people, the worse it does on a dev set without any.
    dev = (folder / "test.txt").read_text().replace("B-PESSOA", "O").replace("I-PESSOA", "O")
    train = write(tmp_path / "train.txt", as_columns(sentences(60, seed=3)))
    options = ["--dev", write(tmp_path / "dev.txt", dev), "--set=training.epochs=40"]
    options += ["--set=training.patience=2", "--set=training.learning_rate=0.004"]
    done = run("train", *train_arguments(train, tmp_path / "model", *options))
    by_epoch = [
        float(x.split("F1 ")[1][:5].strip("; ")) for x in done.stderr.splitlines() if "F1" in x
    ]
    assert "stopping early" in done.stderr
    assert len(by_epoch) < 40
    kept = scores(tmp_path / "model", tmp_path / "dev.txt")["spans"]["overall"]["f1"]
    assert kept == pytest.approx(max(by_epoch), abs=0.01)


def test_a_terminal_gets_a_progress_bar_and_dev_may_be_none(folder, tmp_path):
    arguments = train_arguments(folder / "train.txt", tmp_path / "model", "--dev", "none")
    command = command_line("train", *arguments, "--set=training.epochs=1", "--device=cpu")
    done, shown = on_terminal("stderr", command, stdout=subprocess.PIPE)
    assert done.stdout == b""
    assert "150 sentences to train on, 0 for dev" in shown
    assert "%|" in shown
    assert "dev score" not in card(tmp_path / "model")


def test_starting_from_a_bundled_model_with_new_labels(folder, tmp_path):
    text = as_columns(sentences(40, seed=4)).replace("LOCAL", "CIDADE")
    train = write(tmp_path / "train.txt", text)
    options = ["--init-from", "ner", "--dev", "none", "--set", "training.epochs=4"]
    output("train", "--train", train, "--output", tmp_path / "model", *options)
    assert card(tmp_path / "model")["NER labels"] == ["CIDADE", "PESSOA"]
    # Neither name is in the corpus: the parent knew them.
    tagged = tag_text("Joaquim Barbosa pintou uma casa em Curitiba.", tmp_path / "model")
    assert entities(tagged) == [("PESSOA", "Joaquim Barbosa"), ("CIDADE", "Curitiba")]
    assert (tmp_path / "model").stat().st_size > 11e6, "it holds its own copy of the vectors"


def vector_lines():
    """Places and people differ in their vectors alone."""
    generator = random.Random(0)
    places = [word for place in PLACES for word in place.split()] + ["Zuzu"]
    groups = {1: places, -1: ["Ana", "Pedro", "Clara", "Zaza"], 0: NOUNS}
    return [
        f"{word} {sign:.1f} {1 - abs(sign)} {generator.gauss(0, 0.05):.3f}"
        for sign, group in groups.items()
        for word in dict.fromkeys(group)
    ]


def test_vectors_from_a_file_reach_words_that_training_never_saw(tmp_path):
    names = [("Lisboa", "LOCAL"), ("Faro", "LOCAL"), ("Ana", "PESSOA"), ("Pedro", "PESSOA")]
    train = write(tmp_path / "train.txt", "".join(f"vi O\n{n} B-{c}\n\n" for n, c in names) * 60)
    lines = vector_lines()
    vectors = tmp_path / "words.vec.gz"
    vectors.write_bytes(gzip.compress("\n".join([f"{len(lines)} 3", *lines]).encode()))
    off = [f"--set=embeddings.{name}=false" for name in ("characters", "words", "spelling")]
    output("train", *train_arguments(train, tmp_path / "model", "--vectors", vectors, *off))
    vectors.unlink()
    assert entities(tag_text("vi Zuzu\n\nvi Zaza", tmp_path / "model")) == [
        ("LOCAL", "Zuzu"),
        ("PESSOA", "Zaza"),
    ]


def test_a_full_disk_leaves_the_old_model_and_nothing_half_written(folder, first_run, tmp_path):
    old = (folder / "model").read_bytes()
    (tmp_path / "model").write_bytes(old)
    done = run(
        "train",
        *train_arguments(folder / "train.txt", tmp_path / "model"),
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (20_000, 20_000)),
    )
    assert done.returncode == 1
    assert done.stderr.endswith("model.checkpoint: File too large\n")
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [old]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--set", "encoder.hiden_width=3"], "the nearest is encoder.hidden_width"),
        (["--set", "epochs=3"], "the nearest is training.epochs"),
        (["--set", "training.epochs=many"], "training.epochs must be a whole number"),
        (["--set", "encoder.dropout=7"], "must be from 0 to 0.95"),
        (["--set", "encoder"], "key=value"),
        (["--preset", "fats"], "the nearest is fast"),
        (["--config", "absent.toml"], "absent.toml: No such file"),
        (["--init-from", "absent"], "no such model"),
        (["--task", "vmwe"], "found no labels for the task vmwe"),
        (["--target", "LEMMA"], "no word has a LEMMA"),
        (["--target", "form"], "cannot go in 'FORM'"),
        (["--init-from", "ner", "--vectors", "cc.vec"], "drop --vectors"),
        (["--init-from", "ner", "--preset", "flair"], "which is not flair's"),
        (["--init-from", "ner", "--set", "features.fields=UPOS"], "drop the setting"),
        (["--preset", "flair", "--vectors", "cc.vec"], "use no word vectors"),
        (["--dev", "/dev/null"], "holds no sentence"),
        (["--output", "absent/model"], "cannot be written"),
        (["--output", "train.txt"], "exists and is not a model"),
    ],
)
def test_a_mistake_is_one_line_before_any_training(folder, options, message):
    assert message in failure("train", "--train", "train.txt", "-o", "new", *options, cwd=folder)
    assert not (folder / "new").exists()


def test_a_mistyped_span_tag_is_reported_with_its_line(folder, tmp_path):
    train = write(tmp_path / "train.txt", "Ana PESSOA\n\n" + (folder / "train.txt").read_text())
    message = failure("train", "--train", train, "--dev", "none", "-o", tmp_path / "model")
    assert "train.txt:1: 'PESSOA' is not a span tag" in message


@pytest.mark.parametrize(
    ("option", "text", "message"),
    [
        ("--dev", as_conllu(sentences(5, 1), ()), "other:1: no word has a NER"),
        ("--train", as_conllu(sentences(5, 1), ()), "other:1: no word has a NER"),
        ("--train", as_columns(sentences(5, 1), "UPOS"), "other:1: 'PROPN' is not a span tag"),
    ],
)
def test_every_file_has_to_hold_the_labels(folder, tmp_path, option, text, message):
    other = write(tmp_path / "other", text)
    assert message in failure(
        "train", "--train", folder / "train.txt", option, other, "-o", tmp_path / "m"
    )

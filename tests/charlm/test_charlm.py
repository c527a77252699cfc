"""Character LMs: preparing text, training, embedding, and tagging over them."""

import base64
import csv
import gzip
import json
import math
import random
import re
import subprocess
import sys
from collections import Counter

import numpy as np
import pytest
import torch
from commands import command_line, failure, output, run
from msgspec.structs import asdict
from toy_corpus import as_columns, as_conllu, sentences
from training_runs import card, scores, train_arguments, words, write

from ptnlp.backends.base import read_weights
from ptnlp.backends.torch_backend import TorchBackend, to_tensors
from ptnlp.charlm.embedder import CharLm
from ptnlp.charlm.model import DIRECTIONS, CharLmModel, DirectionModel
from ptnlp.features.alphabet import Alphabet
from ptnlp.files.model_file import load_of_kind, save_part
from ptnlp.network.charlm import DirectionConfig
from ptnlp.training.export.onnx_export import export_charlm

SMALL = [
    "--set=network={embedding_width=12, hidden_width=24, dropout=0.1}",
    "--set=text={window=25, n_rows=8}",
    "--set=training={epochs=6, learning_rate=0.03, precision='float32'}",
]
TEXT = "Rui Matos mora na rua. Ana queixou-se em Viana do Castelo. 日本語 😀."


def toy_text(count, seed):
    return output("convert", "--to", "text", stdin=as_conllu(sentences(count, seed)))


def lines_of(folder, pattern):
    return [line for path in sorted(folder.glob(pattern)) for line in path.read_text().splitlines()]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("charlm")
    options = ["--paragraph-per-line", "--shards", 3, "-o", folder / "shards"]
    output("charlm-prepare", *options, stdin=toy_text(1500, seed=1))
    return folder


@pytest.fixture(scope="module")
def first_run(folder):
    done = run("charlm-train", folder / "shards", "-o", folder / "lm", *SMALL)
    assert done.returncode == 0, done.stderr
    return done


@pytest.fixture(scope="module")
def lm(folder, first_run):
    return folder / "lm"


@pytest.fixture(scope="module")
def tokens():
    return output("tokenize", stdin=TEXT)


def column(text):
    cells = [base64.b64decode(word["ptnlp:vector"]) for word in words(text)]
    return np.array([np.frombuffer(cell, "<f2") for cell in cells])


def test_prepare_cleans_deduplicates_shuffles_and_holds_out(tmp_path):
    kept = [f"A frase número {n} fala do tempo ." for n in range(1000)]
    dropped = ["Palavras compridíssimas", "É a de um .", "Muito " * 101]
    text = (
        "\n\n".join([*kept, *dropped, *kept[:50]]).replace(" .", ".").replace("fala", "fa\u00adla")
    )
    (tmp_path / "text.gz").write_bytes(gzip.compress(text.encode("cp1252")))

    def prepare(name, *options):
        given = [tmp_path / "text.gz", "--encoding=cp1252", "--shards=4", "-o", tmp_path / name]
        assert "990 train, 50 repeated" in run("charlm-prepare", *given, *options).stderr
        return lines_of(tmp_path / name, "*.txt")

    lines = prepare("a")
    assert sorted(lines) == sorted(kept)
    assert len(list((tmp_path / "a").glob("train-*"))) == 4
    assert (
        len(lines_of(tmp_path / "a", "dev.txt")) == len(lines_of(tmp_path / "a", "test.txt")) == 5
    )
    assert abs(np.corrcoef([kept.index(line) for line in lines], range(1000))[0, 1]) < 0.15
    (tmp_path / "real").mkdir()
    (tmp_path / "b").symlink_to("real")
    assert prepare("b") == lines != prepare("c", "--seed=2")


def test_prepare_never_overwrites_and_leaves_nothing_after_an_error(folder, tmp_path):
    assert "not an empty folder" in failure("charlm-prepare", "-o", folder / "shards", stdin=TEXT)
    assert "too little text" in failure("charlm-prepare", "-o", tmp_path / "new", stdin="Olá.")
    assert not list(tmp_path.iterdir())


def test_both_directions_beat_a_unigram_model_by_far(folder, first_run):
    counts = Counter("\n".join(lines_of(folder / "shards", "train-*")))
    entropy = -sum(n / counts.total() * math.log(n / counts.total()) for n in counts.values())
    assert first_run.stderr.count("dev perplexity") == 6
    _, _, _, forwards, _, backwards, _ = first_run.stdout.splitlines()[1].split()
    assert min(float(forwards), float(backwards)) > 1
    assert max(float(forwards), float(backwards)) < math.exp(entropy) / 5


def test_a_run_out_of_time_is_usable_and_resumes_exactly(folder, lm, tmp_path, tokens):
    arguments = [folder / "shards", "-o", tmp_path / "lm", *SMALL]
    assert "out of time" in run("charlm-train", *arguments, "--minutes=0").stderr
    assert column(output("charlm-embed", "-m", tmp_path / "lm", stdin=tokens)).shape[1] == 48
    assert "--resume" in failure("charlm-train", *arguments)
    output("charlm-train", *arguments, "--resume", "--device=cpu")
    assert (tmp_path / "lm").read_bytes() == lm.read_bytes()
    assert [path.name for path in tmp_path.iterdir()] == ["lm"]


def test_fine_tuning_starts_where_the_parent_ended(folder, lm, tmp_path):
    config = write(
        tmp_path / "tune.toml", "training = { epochs = 1, learning_rate = 0 }\ntext.window = 25"
    )
    output(
        "charlm-train",
        folder / "shards",
        "--init-from",
        lm,
        "--config",
        config,
        "-o",
        tmp_path / "lm",
    )
    before, after = (float(card(m)["test score"].split()[1]) for m in (lm, tmp_path / "lm"))
    assert after == pytest.approx(before, abs=0.01)


def test_the_thesis_preset_anneals_when_dev_stops_improving(folder, tmp_path):
    options = [
        "--preset=thesis",
        SMALL[0],
        "--set=training={epochs=3, learning_rate=1e-30, anneal_patience=1}",
    ]
    done = run("charlm-train", folder / "shards", "-o", tmp_path / "lm", *options)
    assert [line.count("rate now") for line in done.stderr.splitlines()[:3]] == [0, 1, 1]
    assert "rate now 6.25e-32" in done.stderr


def exported_again(path, is_exact):
    part = load_of_kind(str(path), "charlm")
    model = CharLmModel.from_part(part)
    network = model.build_network()
    network.load_state_dict(to_tensors(read_weights(part)))
    return export_charlm(model, network, is_exact).with_header(card={})


@pytest.mark.parametrize(("is_exact", "error"), [(True, 1e-5), (False, 0.04)])
def test_vectors_are_the_states_after_and_before_each_word(lm, tokens, tmp_path, is_exact, error):
    """Against the LSTMs run plainly over each whole sentence, and not in bytes."""
    part = exported_again(lm, is_exact)
    save_part(part, lm := tmp_path / "lm")
    model = CharLm(part).model
    network = model.build_network().eval()
    network.load_state_dict(to_tensors(read_weights(part)))

    def states(name, text):
        ids = torch.from_numpy(model.directions[name].alphabet.of_text(f"\n{text} "))
        direction = network.directions[name]
        found = direction.lstm(direction.table(ids))[0].detach().numpy()
        return found[[i + 1 for i, letter in enumerate(f"{text} ") if letter == " "]]

    texts = [" ".join(word["form"] for word in words(s)) for s in tokens.strip().split("\n\n")]
    expected = [
        np.hstack([states("forwards", t), states("backwards", t[::-1])[::-1]]) for t in texts
    ]
    options = ["-m", lm, "--view", "words"]
    index = output("charlm-embed", *options, "--npy", tmp_path / "v.npy", stdin=tokens).splitlines()
    saved = np.load(tmp_path / "v.npy")
    assert saved == pytest.approx(np.vstack(expected), abs=error)
    assert np.array_equal(
        column(output("charlm-embed", *options, stdin=tokens)), saved.astype("<f2")
    )
    assert index[:2] == ["row\tsentence\tsent_id\tword\tform", "0\t1\t1\t1\tRui"]
    assert index[-1] == f"{len(saved) - 1}\t3\t3\t3\t."


@pytest.mark.parametrize(
    ("shape", "is_exact", "error"),
    [
        ({}, False, 0.005),
        ({"projection_width": 7}, False, 0.005),
        ({"projection_width": 7}, True, 1e-5),
        ({"n_layers": 3}, False, 0.005),
        ({"n_layers": 2}, True, 1e-5),
    ],
)
def test_torch_gives_the_vectors_that_onnx_does(shape, is_exact, error):
    network = asdict(DirectionConfig(embedding_width=8, hidden_width=20, **shape))
    model = CharLmModel(
        dict.fromkeys(DIRECTIONS, DirectionModel(network, Alphabet(["a", " "]))), {}
    )
    torch.manual_seed(0)
    part = export_charlm(model, model.build_network(), is_exact)
    given = [TEXT.split(), [], ["a"]]
    in_torch = CharLm(part)
    device = "cuda" if torch.cuda.is_available() else "cpu"
    backend = TorchBackend.load(model.build_network(), part, device)
    in_torch._steps = {name: backend.stage(name) for name in DIRECTIONS}
    assert in_torch.embed(given) == pytest.approx(CharLm(part).embed(given), abs=error)


def test_the_words_of_a_token_share_its_vector_and_nothing_else_changes(lm, tokens):
    embedded = output("charlm-embed", "-m", lm, stdin=tokens)
    vectors = column(embedded)
    assert np.array_equal(vectors[3], vectors[4])
    assert not np.array_equal(vectors[2], vectors[3])
    comment = f"# ptnlp_vectors = {card(lm)['hash']} tokens"
    rest = [line for line in embedded.splitlines()[1:] if "ptnlp_vectors" not in line]
    assert embedded.count(comment) == 3
    assert [line.rpartition("\t")[0] or line for line in rest] == tokens.splitlines()
    assert output("charlm-embed", "-m", lm, stdin=embedded) == embedded


def test_the_index_of_an_array_holds_no_formula(lm, tmp_path):
    given = "# sent_id = @a\n1\t=1+1" + "\t_" * 8 + '\n2\t"' + "\t_" * 8 + "\n"
    index = output("charlm-embed", "-m", lm, "--npy", tmp_path / "v.npy", stdin=given)
    rows = list(csv.reader(index.splitlines(), delimiter="\t"))
    assert [row[2:] for row in rows[1:]] == [["'@a", "1", "'=1+1"], ["'@a", "2", '"']]


def test_vectors_are_computed_again_for_edited_words():
    def tags(text):
        return re.findall(r"NER=\S+", output("tag", "-m", "ner-charlm", "--confidence", stdin=text))

    given = output("tokenize", stdin="Vi o gato ontem.")
    edited = output("charlm-embed", stdin=given).replace("\tgato\t", "\tRui\t")
    assert tags(edited) == tags(given.replace("\tgato\t", "\tRui\t"))


def test_vectors_never_depend_on_the_batch(tmp_path):
    blocks = as_conllu(sentences(300, seed=2), ()).strip().split("\n\n")

    def embedded(chosen):
        output("charlm-embed", "--npy", tmp_path / "v.npy", stdin="\n\n".join(chosen))
        return np.split(np.load(tmp_path / "v.npy"), np.cumsum([len(words(b)) for b in chosen]))

    together = embedded(blocks)
    for order in ([7], random.Random(0).sample(range(300), 30)):
        for index, vectors in zip(order, embedded([blocks[i] for i in order]), strict=False):
            assert np.array_equal(vectors, together[index])


def test_a_sentence_of_100000_characters_and_empty_input(lm):
    given = output("tokenize", stdin=f"Vi {'ab' * 50_000} ontem")
    assert np.isfinite(column(output("charlm-embed", "-m", lm, stdin=given))).all()
    assert output("charlm-embed", "-m", lm) == ""


@pytest.fixture(scope="module")
def tagger(folder, lm):
    train = write(folder / "train.txt", as_columns(sentences(200, seed=3)))
    off = [f"--set=embeddings.{name}=false" for name in ("characters", "words", "spelling")]
    off += ["--set=embeddings.width=0", "--set=embeddings.dropout=0"]
    options = ["--preset=fast+charlm", f"--set=charlm={{model='{lm}', width=24, dropout=0}}"]
    output("train", *train_arguments(train, folder / "tagger", *options, *off))
    return folder / "tagger"


def labels(text):
    return [word["misc"]["NER"] for word in words(text)]


def test_a_tagger_learns_from_the_lm_alone_and_holds_a_copy_of_it(folder, tagger):
    gold = write(folder / "test.txt", as_columns(sentences(40, seed=4)))
    assert scores(tagger, gold)["spans"]["overall"]["f1"] > 90
    assert str(folder).encode() not in tagger.read_bytes()


def test_given_vectors_are_used_only_where_model_and_view_match(lm, tagger):
    given = as_conllu(sentences(40, seed=4), ())
    plain = labels(output("tag", "-m", tagger, stdin=given))
    embedded = output("charlm-embed", "-m", lm, stdin=given)
    assert labels(output("tag", "-m", tagger, stdin=embedded)) == plain
    # With every vector made the same, only vectors computed afresh can give the same tags.
    one = words(embedded)[0]["ptnlp:vector"]
    lines = embedded.splitlines()
    forged = "\n".join(f"{x.rpartition(chr(9))[0]}\t{one}" if "\t" in x else x for x in lines)
    assert labels(output("tag", "-m", tagger, stdin=forged)) != plain
    for other in (forged.replace(card(lm)["hash"], "0"), forged.replace(" tokens", " words")):
        assert labels(output("tag", "-m", tagger, stdin=other)) == plain
    assert "damaged" in failure("tag", "-m", tagger, stdin=forged.replace(one, one[4:]))


def test_mistakes_are_one_line(lm, tmp_path):
    assert "not a character LM" in failure("charlm-embed", "-m", "ner")
    assert "not a tagger" in failure("tag", "-m", lm)
    assert "--to conllu" in failure("charlm-embed", "-m", lm, stdin="Ana B-P\nsaiu O\n")
    assert "ptnlp-tokenize" in failure("charlm-embed", "--npy", tmp_path / "v.npy", stdin=TEXT)
    assert "ptnlp-charlm-prepare" in failure("charlm-train", tmp_path, "-o", tmp_path / "lm")
    assert not list(tmp_path.iterdir())
    assert json.loads(output("models", "--json", lm))[0]["width"] == "48"


def run_twice_under_torchrun(command):
    torchrun = [sys.executable, "-m", "torch.distributed.run", "--standalone", "--no-python"]
    options = ["--local-addr=127.0.0.1", "--nproc-per-node=2"]
    done = subprocess.run([*torchrun, *options, *command], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done


def test_peers_leave_no_process_group_whose_threads_could_abort_the_exit():
    program = """
import weakref, torch
from ptnlp.training.loop.distributed import process_group

with process_group(torch.device("cpu")) as peers:
    group = weakref.ref(torch.distributed.group.WORLD)
    torch.optim.AdamW(torch.nn.Linear(1, 1).parameters())
    peers.broadcast(peers.rank)
print("kept" if group() else "freed")
"""
    assert run_twice_under_torchrun([sys.executable, "-c", program]).stdout.count("freed") == 2


def test_two_processes_under_torchrun_learn_what_one_does(folder, tmp_path):
    settings = [*SMALL, "--set=network.dropout=0", "--set=training.epochs=2"]
    alone = output("charlm-train", folder / "shards", "-o", tmp_path / "alone", *settings)
    training = command_line("charlm-train", folder / "shards", "-o", tmp_path / "both", *settings)
    done = run_twice_under_torchrun(training)
    assert done.stderr.count("shard 2/2") == 1
    ours, theirs = (
        [float(x) for x in re.findall(r"\d+\.\d+", text)] for text in (done.stdout, alone)
    )
    assert len(ours) == 4
    assert ours == pytest.approx(theirs, rel=0.01)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["alone", "both"]


@pytest.mark.parametrize(("is_exact", "error"), [(True, 1e-6), (False, 0.005)])
def test_all_the_layers_are_those_of_the_lm_read_a_layer_at_a_time(two_layer_lm, is_exact, error):
    part = exported_again(two_layer_lm, is_exact)
    lm, given = CharLm(part, all_layers=True), [["Ana", "saiu"], ["Rui"]]
    layers = lm.embed(given).reshape(3, 2, 24)
    np.testing.assert_allclose(layers[:, 1], CharLm(part).embed(given), atol=1e-6)
    weights = to_tensors(read_weights(part))
    first = torch.nn.LSTM(8, 12)
    first.load_state_dict({name: weights[f"forwards.lstm.{name}"] for name in first.state_dict()})
    ids = lm.model.directions["forwards"].alphabet.of_text("\nAna ")
    states = first(weights["forwards.table.weight"][ids])[0]
    np.testing.assert_allclose(layers[0, 0, :12], states[-1].detach(), atol=error)

"""The GPU against the CPU. `make test-gpu` runs these."""

import pytest
import torch
from commands import failure, output
from toy_corpus import as_columns, as_conllu, sentences
from training_runs import scores, train_arguments, train_here, write

from ptnlp.corpus.layout import Layout
from ptnlp.corpus.sentence import Sentence
from ptnlp.tagging.model import load_tagger_part
from ptnlp.tagging.tagger import Tagger
from ptnlp.training.config import TrainingConfig
from ptnlp.training.loop.precision import Precision

HAS_GPU = torch.cuda.is_available()
needs_gpu = pytest.mark.skipif(not HAS_GPU, reason="there is no GPU")


@needs_gpu
@pytest.mark.parametrize("name", ["ner", "pos", "parse", "macmorpho", "vmwe", "ner-charlm"])
def test_the_gpu_gives_the_tags_of_the_cpu(name):
    text = as_conllu(sentences(5000, seed=1), ())
    expected = output("tag", "-m", name, stdin=text).splitlines()
    for device in ("cuda", "cuda-half"):
        lines = output("tag", "-m", name, "--device", device, stdin=text).splitlines()
        n_changed = sum(a != b for a, b in zip(lines, expected, strict=True))
        # A CPU runs them in bytes.
        assert n_changed <= len(lines) / 500


@needs_gpu
@pytest.mark.parametrize("preset", ["fast", "fast+charlm"])
def test_a_tagger_trained_on_the_gpu_tags_on_the_cpu(tmp_path, preset):
    corpus = write(tmp_path / "train", as_columns(sentences(200, seed=1)))
    output(
        "train",
        *train_arguments(corpus, tmp_path / "model", "--preset", preset, "--device", "cuda"),
    )
    assert scores(tmp_path / "model", corpus)["spans"]["overall"]["f1"] > 90


@needs_gpu
def test_an_lm_and_vectors_are_trained_on_the_gpu(tmp_path):
    text = output("convert", "--to", "text", stdin=as_conllu(sentences(1500, seed=1)))
    output(
        "charlm-prepare",
        "--paragraph-per-line",
        "--shards=2",
        "-o",
        tmp_path / "shards",
        stdin=text,
    )
    report = output("charlm-train", tmp_path / "shards", "-o", tmp_path / "lm", "--device=cuda")
    assert float(report.split("perplexity ")[1].split()[0]) < 3
    output("vectors", "train", "-o", tmp_path / "vectors", "--device=cuda", stdin=text)
    assert output("vectors", "neighbours", "-n1", tmp_path / "vectors", "ana").startswith("ana\t")


@needs_gpu
def test_small_gradients_reach_a_recurrent_layer():
    def gradient(precision):
        torch.manual_seed(0)
        lstm, inputs = torch.nn.LSTM(16, 32).cuda(), torch.randn(20, 8, 16).cuda()
        arithmetic = Precision(TrainingConfig(precision=precision), torch.device("cuda"))
        with arithmetic.autocast():
            loss = 1e-7 * lstm(inputs)[0].float().square().sum()
        arithmetic.backward(loss)
        return lstm.weight_hh_l0.grad / arithmetic.scaler.get_scale()

    exact = gradient("float32")
    assert (gradient("bfloat16") - exact).norm() < 0.02 * exact.norm()


@pytest.fixture
def little_memory():
    """This process may have 300 MB more of the GPU than it holds now."""
    torch.cuda.empty_cache()
    allowed = torch.cuda.memory_reserved() + 300e6
    torch.cuda.set_per_process_memory_fraction(allowed / torch.cuda.mem_get_info()[1])
    yield
    torch.cuda.set_per_process_memory_fraction(1.0)


@needs_gpu
def test_tagging_carries_on_when_the_gpu_is_full(little_memory):
    part = load_tagger_part("ner-charlm")
    forms = [[word["FORM"] for word in built.words] for built in sentences(5000, seed=2)]
    given = [Sentence(Layout("columns", ("FORM",)), [], [[x] for x in row]) for row in forms]
    n_failures = torch.cuda.memory_stats().get("num_ooms", 0)
    found = Tagger.load(part, "cuda").predict(given)[0]
    assert torch.cuda.memory_stats()["num_ooms"] > n_failures
    expected = Tagger.load(part).predict(given)[0]
    assert sum(a != b for a, b in zip(found, expected, strict=True)) < len(forms) / 50


@needs_gpu
def test_training_carries_on_when_the_gpu_is_full(tmp_path, little_memory):
    corpus = write(tmp_path / "train", as_columns(sentences(3000, seed=1)))
    settings = ["training={epochs=1, batch_sentences=3000}", "encoder.hidden_width=256"]
    notes = train_here(tmp_path / "model", corpus, "fast", settings, ["none"], device="cuda")
    assert any("out of memory" in note for note in notes)
    assert "saved epoch 1" in notes[-1]


@pytest.mark.skipif(HAS_GPU, reason="there is a GPU")
def test_half_precision_without_a_gpu_is_one_line():
    assert "no CUDA GPU" in failure("charlm-embed", "--device", "cuda-half")

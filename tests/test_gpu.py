"""The GPU against the CPU. `make test-gpu` runs these, and prints the speeds."""

import time

import pytest
import torch
from commands import failure, output
from toy_corpus import as_columns, as_conllu, sentences
from training_runs import scores, train_arguments, write

HAS_GPU = torch.cuda.is_available()
needs_gpu = pytest.mark.skipif(not HAS_GPU, reason="there is no GPU")


@needs_gpu
@pytest.mark.parametrize("name", ["ner", "pos", "macmorpho", "vmwe", "ner-charlm"])
def test_the_gpu_gives_the_tags_of_the_cpu(name):
    text, lines = as_conllu(sentences(20_000, seed=1), ()), {}
    for device in ("cpu", "cuda", "cuda-half"):
        started = time.perf_counter()
        lines[device] = output("tag", "-m", name, "--device", device, stdin=text).splitlines()
        rate = len(lines[device]) / (time.perf_counter() - started)
        print(f"\n{name} on {device}: {rate:,.0f} lines a second, start-up included", end="")
    assert lines["cuda"] == lines["cpu"]
    n_changed = sum(a != b for a, b in zip(lines["cuda-half"], lines["cpu"], strict=True))
    assert n_changed < len(lines["cpu"]) / 500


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


@pytest.mark.skipif(HAS_GPU, reason="there is a GPU")
def test_half_precision_without_a_gpu_is_one_line():
    assert "no CUDA GPU" in failure("charlm-embed", "--device", "cuda-half")

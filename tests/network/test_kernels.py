"""Compiled and uncompiled kernels agree, and compiling is safe wherever it happens."""

import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from commands import output

from ptnlp.corpus.tag_schemes import BIOES
from ptnlp.decoding import forward_backward, kernels, viterbi

LABELS = ["O", *(f"{place}-{kind}" for kind in "XYZ" for place in "BIES")]
LEGAL = viterbi.legal_transitions(LABELS, BIOES)
DOUBLING = """
import numpy as np
from ptnlp.decoding.kernels import each, kernel

@kernel("f8[::1]")
def double(values):
    for index in each(0, len(values)):
        values[index] *= 2

def doubled():
    double(values := np.arange(3.0), microseconds=1e9)
    return values.tolist()
"""


def both_ways(kernel, monkeypatch, compute):
    kernel.load()
    compiled = compute()
    monkeypatch.setattr(kernels, "LOADING_MICROSECONDS", np.inf)
    monkeypatch.setattr(kernel, "_compiled", None)
    return compiled, compute()


def plain_viterbi(scores, transitions):
    """With backpointers, which take the first of equals."""
    best, pointers = transitions[-1, :-1] + scores[0], []
    for row in scores[1:]:
        ways = best[:, None] + transitions[:-1, :-1]
        best = ways.max(axis=0) + row
        pointers.append(ways.argmax(axis=0))
    path = [(best + transitions[:-1, -1]).argmax()]
    for pointer in reversed(pointers):
        path.append(pointer[path[-1]])
    return path[::-1]


@pytest.mark.parametrize("n_sentences", [1, 7, 70])
def test_viterbi_breaks_ties_alike_compiled_or_not(n_sentences, monkeypatch):
    generator = np.random.default_rng(n_sentences)
    lengths = generator.integers(1, 20, n_sentences)
    scores = generator.integers(0, 3, (lengths.sum(), len(LABELS))).astype(np.float32)
    scores[:, 1:][generator.random(scores[:, 1:].shape) < 0.1] = -np.inf
    scores.flags.writeable = False
    decoder = viterbi.Viterbi(generator.integers(0, 2, LEGAL.shape), LEGAL)
    sentences = np.split(scores, lengths.cumsum()[:-1])
    expected = [label for x in sentences for label in plain_viterbi(x, decoder.transitions)]
    for path in both_ways(
        viterbi._best_paths, monkeypatch, lambda: decoder.decode(scores, lengths)
    ):
        assert path.tolist() == expected


def test_the_sums_are_equal_to_the_last_bit_compiled_or_not_and_alone(monkeypatch):
    generator = np.random.default_rng(0)
    lengths = generator.integers(1, 20, 40)
    scores = generator.normal(0, 4, (lengths.sum(), len(LABELS)))
    transitions = np.where(LEGAL, generator.normal(size=LEGAL.shape), -np.inf)

    def marginals(n_sentences=40):
        some = lengths[:n_sentences]
        return forward_backward.Lattice(scores[: some.sum()], some, transitions).marginals()

    compiled, uncompiled = both_ways(forward_backward._sum_paths, monkeypatch, marginals)
    assert (compiled == uncompiled).all()
    assert (marginals(1) == compiled[: lengths[0]]).all()


def test_one_sentence_is_tagged_without_numba():
    tokens = output("tokenize", stdin="A Maria mora em Braga.")
    command = [sys.executable, "-X", "importtime", Path(sys.executable).with_name("ptnlp-tag")]
    done = subprocess.run([*command, "-m", "ner"], input=tokens, capture_output=True, text=True)
    assert "NER=B-LOCAL" in done.stdout
    assert "ptnlp.decoding.kernels" in done.stderr
    assert "numba" not in done.stderr


@pytest.fixture
def start(tmp_path):
    """Starts a script beside a kernel that can be cached neither there nor under HOME."""
    (tmp_path / "doubling.py").write_text(DOUBLING)
    # A file in the place of a folder stops even root.
    (tmp_path / "__pycache__").touch()
    nowhere = dict.fromkeys(["HOME", "XDG_CACHE_HOME"], os.devnull)
    environment = os.environ | nowhere | {"TMPDIR": str(tmp_path), "NUMBA_CACHE_DIR": ""}
    return lambda script: subprocess.Popen(
        [sys.executable, "-c", f"from doubling import *\n{script}"],
        cwd=tmp_path,
        env=environment,
        stdout=subprocess.PIPE,
        text=True,
    )


def test_a_read_only_install_is_cached_in_a_private_folder(start, tmp_path):
    script = "print(doubled(), len(double._compiled.stats.cache_hits))"
    for process in [start(script), start(script)]:
        assert process.communicate()[0].startswith("[0.0, 2.0, 4.0]")
    assert start(script).communicate()[0] == "[0.0, 2.0, 4.0] 1\n"
    (folder,) = tmp_path.glob("ptnlp-kernels-*")
    folder.chmod(0o777)
    assert start(script).communicate()[0] == "[0.0, 2.0, 4.0] 0\n"


def test_a_fork_while_a_thread_compiles_leaves_a_child_that_works(start):
    script = """
import os, sys, threading, time
threading.Thread(target=doubled).start()
while "numba" not in sys.modules:
    time.sleep(0.001)
if os.fork() == 0:
    print(doubled(), bool(double._compiled), flush=True)
    os._exit(0)
os.wait()
"""
    assert start(script).communicate(timeout=120)[0] == "[0.0, 2.0, 4.0] True\n"

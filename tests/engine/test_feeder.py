"""The GPU path of ptnlp-tag, with a CPU standing in for the device."""

import subprocess
import sys

import pytest
from commands import output
from toy_corpus import as_conllu, sentences

TOKENS = as_conllu(sentences(150, seed=3), ())
# `load` replaces what puts a network on the GPU.
COMMAND = """
import atexit, os, sys
from ptnlp.backends import choice
from ptnlp.backends.feeder import FedBackend
from ptnlp.cli.tag import main
from ptnlp.files import streams

in_torch = choice.load_in_torch
{}
choice.load_in_torch = load
streams.CHUNK_BYTES, FedBackend.window_words, FedBackend.lm_rows = 2000, 200, 4
os.register_at_fork(before=lambda: print("fork", "torch" in sys.modules, file=sys.stderr))
main()
"""
IN_TORCH = "def load(part, device, build): return in_torch(part, 'cpu', build)"
FAULTY = """
FedBackend.packs_rows = True
class load:
    def __init__(self, part, device, build):
        self.real = choice.load_backend(part, "cpu", build)
    def stage(self, name):
        run = self.real.stage(name)
        def faulty(inputs):
            if name == "words" and len(inputs["words"]) > 100:
                {}
            return run(inputs)
        return faulty
"""


def tag(load, *options):
    line = [sys.executable, "-c", COMMAND.format(load), "--device=cuda", *options]
    return subprocess.run(line, input=TOKENS, capture_output=True, text=True, timeout=300)


def test_workers_forked_without_torch_give_the_tags_of_one_process():
    alone, shared = (tag(IN_TORCH, "-m", "pos", "-m", "ner-charlm", n) for n in ("-j1", "-j2"))
    assert (alone.stderr, shared.stderr) == ("", "fork False\n" * 3)
    assert shared.stdout == alone.stdout
    assert "NER=B-" in shared.stdout


def test_a_full_device_gets_smaller_batches():
    done = tag(FAULTY.format("raise MemoryError"), "-m", "ner", "-j2")
    assert done.stdout == output("tag", "-m", "ner", stdin=TOKENS), done.stderr


@pytest.mark.parametrize("fault", ["os._exit(1)", "raise RuntimeError"])
def test_a_failed_feeder_ends_the_command(fault):
    done = tag(FAULTY.format(fault), "-m", "ner", "-j2")
    assert done.returncode == 1
    assert "ptnlp-tag: the process that feeds the GPU died; try --jobs 1\n" in done.stderr

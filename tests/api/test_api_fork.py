"""The API in a program that forks."""

import subprocess
import sys

SCRIPT = """
import os, signal, time
import ptnlp
from ptnlp.features.type_cache import TypeCache

find = TypeCache.find
# A thread is then sure to be at work at the fork, unless the fork waits.
TypeCache.find = lambda *arguments: time.sleep(0.3) or find(*arguments)
ner = ptnlp.load("ner", threads=2)
texts = [" ".join(f"Fui a Braga ver x{i}y{j}." for j in range(100)) for i in range(80)]
results = ner.pipe(texts)
next(results)
time.sleep(0.1)
if not (child := os.fork()):
    signal.alarm(120)
    print(ptnlp.spans(ner("A Joana saiu."))[0].text, flush=True)
else:
    assert os.waitpid(child, 0)[1] == 0
print(1 + sum(1 for _ in results), flush=True)
"""


def test_a_child_can_tag_and_read_on_while_a_pipe_is_part_read():
    printed = subprocess.check_output([sys.executable, "-c", SCRIPT], text=True)
    assert printed.split() == ["Joana", "80", "80"]

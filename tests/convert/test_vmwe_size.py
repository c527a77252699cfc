"""The work for a sentence grows as its expressions do."""

import sys

import pytest
from in_process import run_here

from ptnlp.corpus.spans import Span

HEADER = "# global.columns = ID FORM PARSEME:MWE\n"
SHAPES = {
    "apart": lambda k, n: (3 * k, 3 * k + 2),
    "chained": lambda k, n: (3 * k, 3 * k + 1, 3 * k + 3),
    "nested": lambda k, n: (3 * k, 3 * k + 1) if k else (0, 3 * n),
    "piled": lambda k, n: (0, k + 1),
}


def cupt(path, shape, count, shift=0):
    cells = [[] for _ in range(3 * count + 2)]
    for k in range(count):
        for i, position in enumerate(SHAPES[shape](k, count)):
            cells[position + shift].append(f"{k + 1}" if i else f"{k + 1}:VID")
    rows = (f"{n}\tw\t{';'.join(codes) or '*'}\n" for n, codes in enumerate(cells, 1))
    path.write_text(HEADER + "".join(rows) + "\n")
    return path


def n_steps(*arguments):
    """Lines of Python run, which unlike time is the same on a busy machine."""
    count, tracer = 0, sys.gettrace()

    def step(*_):
        nonlocal count
        count += 1
        return step

    sys.settrace(step)
    try:
        done = run_here(*arguments)
    finally:
        sys.settrace(tracer)
    assert done.returncode == 0, done.stderr
    return count


@pytest.mark.parametrize("shape", ["apart", "chained", "nested"])
def test_linear_work(tmp_path, shape, monkeypatch):
    # So that searches through a list of spans are counted too.
    monkeypatch.setattr(Span, "__eq__", lambda one, other: tuple.__eq__(one, other), raising=False)

    def work(count):
        gold, system = cupt(tmp_path / "a", shape, count), cupt(tmp_path / "b", shape, count, 1)
        (tags := tmp_path / "tags").write_text(run_here("vmwe-encode", gold).stdout)
        assert run_here("vmwe-decode", tags).stdout == gold.read_text()
        commands = [["vmwe-encode", gold], ["vmwe-decode", tags], ["spans", gold]]
        return [n_steps(*x) for x in [*commands, ["score", "--train", gold, gold, system]]]

    work(2)
    assert all(large < 4.5 * small for small, large in zip(work(150), work(600), strict=True))


def test_a_pile_of_expressions_is_refused_past_the_limit(tmp_path):
    assert run_here("vmwe-encode", cupt(tmp_path / "a", "piled", 100)).returncode == 0
    done = run_here("vmwe-encode", cupt(tmp_path / "a", "piled", 101))
    assert "a:2: over 100 expressions overlap" in done.stderr

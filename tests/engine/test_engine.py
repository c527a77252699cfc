"""Windows and workers, with items that are not sentences."""

import itertools
import random
import time

import pytest

from ptnlp.engine.files import Job, map_files
from ptnlp.engine.windows import Stall, cut_windows
from ptnlp.engine.workers import map_windows
from ptnlp.files.errors import UserError


def doubled(numbers):
    return [2 * number for number in numbers]


def test_a_window_ends_when_full_or_at_a_stall_and_never_inside_a_group():
    groups = [[1], [2, 9, 1], [3], Stall(), Stall(), [5], [4]]
    assert list(cut_windows(groups, int, 5)) == [
        *(([1, 2, 9, 1], True), ([3], False), ([], False), ([5], True), ([4], False))
    ]


@pytest.mark.parametrize("n_threads", [1, 3])
def test_two_stages_keep_the_order_read_little_ahead_and_answer_before_a_stall(n_threads):
    dice, results = random.Random(0), []

    def read():
        for number in range(200):
            assert number - len(results) <= 4 * 2 * (n_threads + 1)
            yield [number]
            if number % 70 == 3:
                yield Stall()
                assert len(results) == number + 1

    def unevenly(numbers):
        time.sleep(dice.random() / 1000)
        return doubled(numbers)

    first = map_windows(unevenly, cut_windows(read(), lambda _: 1, 4), n_threads)
    for window in map_windows(doubled, first, n_threads):
        results.extend(window.items)
    assert results == list(range(0, 800, 4))


def test_each_file_gets_its_own_results_and_an_abandoned_one_is_not_read_on():
    def read(name):
        yield from ([n] for n in (itertools.count() if name == "endless" else range(len(name))))
        if name == "bad":
            raise UserError("broken", name)

    job = Job(read, lambda _: 1, 4, doubled, runs_in_torch=True)
    files = map_files(job, ["", "endless", "bad", "ok", "ok"], 2)
    assert list(next(files)) == []
    assert list(itertools.islice(next(files), 2)) == [0, 2]
    bad = next(files)
    assert list(itertools.islice(bad, 3)) == [0, 2, 4]
    with pytest.raises(UserError, match="bad: broken"):
        next(bad)
    assert list(map(list, files)) == [[0, 2], [0, 2]]

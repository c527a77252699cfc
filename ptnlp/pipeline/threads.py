"""Keeping the cores busy from one process, while only one thread at a time can run Python."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from functools import cache
from typing import TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")

# Beyond this, the Python around the network is the limit and more threads only take memory.
MOST_THREADS = 4
AHEAD = 5


def count_threads() -> int:
    n_cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(n_cores or 1, MOST_THREADS)


def map_ahead(run: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
    """For a `run` that releases the interpreter: it goes on while the caller uses the results."""
    started: deque[Future[Result]] = deque()
    for item in items:
        started.append(_pool().submit(run, item))
        if len(started) > AHEAD:
            yield started.popleft().result()
    for job in started:
        yield job.result()


@cache
def _pool() -> ThreadPoolExecutor:
    return ThreadPoolExecutor(count_threads())

"""How many cores there are to use, and results in order from work that runs ahead on them."""

import math
import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import suppress
from pathlib import Path
from threading import Lock
from typing import Any, TypeVar
from weakref import WeakSet

Item = TypeVar("Item")
Result = TypeVar("Result")

# Beyond this, the Python around the network is the limit and more threads only take memory.
MOST_THREADS = 4


def count_cores(root: Path = Path("/")) -> int:
    """Those that the process may run on, or fewer where a container's quota says so."""
    n_cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min([n_cores or 1, *_quotas(root)])


def count_threads() -> int:
    return min(count_cores(), MOST_THREADS)


def map_ahead(
    run: Callable[[Item], Result], items: Iterable[Item], n_threads: int
) -> Iterator[Result]:
    """For a `run` that often releases the interpreter. It takes only a few items ahead."""
    started: deque[Future[Result]] = deque()
    for item in items:
        finished = [started.popleft().result()] if len(started) == n_threads else []
        # A thread for each item: those of a lasting pool would be missing after a fork.
        with _starting:
            pool = ThreadPoolExecutor(1)
            started.append(pool.submit(run, item))
            pool.shutdown(wait=False)
            _running.add(started[-1])
        yield from finished
    for job in started:
        yield job.result()


def _finish_running() -> None:
    """A child must not inherit a lock that a thread holds, be it ours or ONNX Runtime's."""
    _starting.acquire()
    wait(list(_running))


_starting = Lock()
_running: WeakSet[Future[Any]] = WeakSet()
os.register_at_fork(
    before=_finish_running, after_in_parent=_starting.release, after_in_child=_starting.release
)


def _quotas(root: Path) -> Iterator[int]:
    """In cores, of the process's control groups and of all above them."""
    try:
        memberships = (root / "proc/self/cgroup").read_text().splitlines()
    except OSError:
        return
    for _, controllers, group in (line.split(":", 2) for line in memberships):
        # Version 2 names no controller.
        files = ["cpu.cfs_quota_us", "cpu.cfs_period_us"] if controllers else ["cpu.max"]
        own = Path(group.lstrip("/"))
        for level in (own, *own.parents):
            folder = root / "sys/fs/cgroup" / controllers / level
            # No limit is no file, `max` or -1.
            with suppress(OSError, ValueError):
                quota, period = map(int, " ".join((folder / f).read_text() for f in files).split())
                if quota > 0:
                    yield math.ceil(quota / period)

"""Running windows on several workers at once, with the results in the order of the input.

Both functions take windows and yield windows, so one's output can be another's input.
"""

import sys
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import closing
from itertools import chain
from typing import TypeVar

from ptnlp.engine.windows import Item, Window

Result = TypeVar("Result")
Work = Callable[[Sequence[Item]], Sequence[Result]]


def map_windows(
    work: Work[Item, Result], windows: Iterable[Window[Item]], n_threads: int
) -> Iterator[Window[Result]]:
    """Run `work` on threads, reading at most `n_threads` + 1 windows ahead of the results."""
    # Imported here to keep start-up short.
    from concurrent.futures import Future

    from ptnlp.engine.threads import start_thread

    running: deque[Future[Window[Result]]] = deque()
    for window in windows:
        # Start the next window before yielding, so that no thread idles while the caller writes.
        finished = [running.popleft().result()] if len(running) == n_threads else []
        running.append(start_thread(_run, work, window))
        yield from finished
        # After a stall the next read may block, so hand over every result first.
        while running and not window.is_full:
            yield running.popleft().result()
    for future in running:
        yield future.result()


def map_windows_in_command(
    work: Work[Item, Result], windows: Iterable[Window[Item]], n_workers: int, fork: bool
) -> Generator[Window[Result], None, None]:
    """`map_windows` for a command, which owns its process and so may fork its workers.

    Workers start at the first full window, so that a short input does not pay for them.
    Close the generator to stop them.
    """
    windows = iter(windows)
    for window in windows:
        if window.is_full and n_workers > 1:
            break
        yield _run(work, window)
    else:
        return
    windows = chain([window], windows)
    # A thread that returns from I/O or from the network should get the GIL back quickly.
    sys.setswitchinterval(0.0005)
    if not fork:
        yield from map_windows(work, windows, n_workers)
        return
    from ptnlp.engine.processes import ProcessPool

    with closing(ProcessPool(work, n_workers)) as pool:
        # One thread waits on each process, and one more holds the next window ready.
        yield from map_windows(pool.call, windows, n_workers + 1)


def _run(work: Work[Item, Result], window: Window[Item]) -> Window[Result]:
    return Window(work(window.items) if window.items else [], window.is_full)

"""Files through a model: in bounded windows that span them, on every core, and in order."""

import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack
from functools import partial
from typing import Any

from ptnlp.corpus.layout import Layout
from ptnlp.engine.threads import count_cores
from ptnlp.engine.windows import Job, Outcome, count_words, run_window, whole_contexts
from ptnlp.files.errors import UserError
from ptnlp.formats.passages import Passage
from ptnlp.formats.reader import ReadOptions, read_passages

# About as many as one process can feed.
MOST_JOBS = 16
# One parses or renders while the other is in the network, which has threads of its own.
TORCH_THREADS = 2

# A file's number with a passage of it, or with its end: a mistake, or None.
Piece = tuple[int, Passage | UserError | None]


class Stream(ExitStack):
    """Reads ahead through `paths`, whose results are to be asked for in that order."""

    def __init__(
        self, paths: Sequence[str], reading: ReadOptions, job: Job, n_jobs: int | None
    ) -> None:
        super().__init__()
        self._paths, self._reading, self._job = paths, reading, job
        self._n_jobs = n_jobs or min(count_cores(), MOST_JOBS)
        if job.runs_in_torch:
            self._n_jobs = min(self._n_jobs, TORCH_THREADS)
        self._run: Callable[[list[Passage]], list[Outcome]] = partial(run_window, job)
        self._pool: ThreadPoolExecutor | None = None
        # The file whose results are being given out. Those before it are no longer wanted.
        self._current = -1
        self._finished = self._finish_windows()

    def results(self, path: str, on_stall: Callable[[], object]) -> Iterator[tuple[Layout, Any]]:
        """For each passage of a file, its layout and its packed results."""
        self._current = self._paths.index(path, self._current + 1)
        for finished in self._finished:
            if finished is None:
                on_stall()
                continue
            (number, content), outcome = finished
            if number < self._current:
                continue
            if isinstance(content, UserError):
                raise content
            if content is None or outcome is None:
                return
            yield content.layout, outcome.packed
            if outcome.error:
                raise outcome.error

    def _finish_windows(self) -> Iterator[tuple[Piece, Outcome | None] | None]:
        running: deque[tuple[list[Piece], Future[list[Outcome]]]] = deque()
        for window, is_full in self._cut_windows():
            passages = [content for _, content in window if isinstance(content, Passage)]
            running.append((window, self._submit(passages, is_full)))
            while len(running) > (self._n_jobs + 1 if is_full and self._pool else 0):
                pieces, job = running.popleft()
                outcomes = iter(job.result())
                for piece in pieces:
                    yield piece, next(outcomes) if isinstance(piece[1], Passage) else None
            if not is_full:
                yield None

    def _cut_windows(self) -> Iterator[tuple[list[Piece], bool]]:
        """Each window, and whether it is full, rather than cut short by a stall or the end."""
        window: list[Piece] = []
        n_words = 0
        for number, path in enumerate(self._paths):
            ending = None
            try:
                for group in self._read(path):
                    if number < self._current:
                        break
                    window += [(number, passage) for passage in group or ()]
                    n_words += sum(map(count_words, group or ()))
                    if group is None or n_words >= self._job.window_words:
                        yield window, group is not None
                        window, n_words = [], 0
            except UserError as error:
                ending = error
            window.append((number, ending))
        yield window, False

    def _read(self, path: str) -> Iterable[list[Passage] | None]:
        """The groups of passages that a window may end after. None is a stall."""
        passages = read_passages(path, self._reading)
        if self._job.reads_context:
            return whole_contexts(passages)
        return (None if passage is None else [passage] for passage in passages)

    def _submit(self, passages: list[Passage], is_full: bool) -> Future[list[Outcome]]:
        if is_full and self._n_jobs > 1 and not self._pool:
            self._start_pool()
        if self._pool and passages:
            return self._pool.submit(self._run, passages)
        done: Future[list[Outcome]] = Future()
        done.set_result(self._run(passages) if passages else [])
        return done

    def _start_pool(self) -> None:
        # A thread that is back from waiting should not wait long for the interpreter too.
        sys.setswitchinterval(0.0005)
        self._pool = ThreadPoolExecutor(self._n_jobs)
        self.callback(self._pool.shutdown, cancel_futures=True)
        if not self._job.runs_in_torch:
            from ptnlp.engine.workers import Workers

            workers = Workers(self._run, self._n_jobs)
            self.callback(workers.stop)
            self._run = workers.call

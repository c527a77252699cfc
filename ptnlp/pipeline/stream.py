"""A stream of sentences through the models: in bounded windows, on every core, and in order."""

import os
import sys
from collections import deque
from collections.abc import Callable, Iterable
from concurrent.futures import Future, ThreadPoolExecutor

from ptnlp.pipeline.annotator import Annotator
from ptnlp.text.errors import UserError
from ptnlp.text.sentence import Sentence
from ptnlp.text.source import OnStall
from ptnlp.text.writer import SentenceWriter

# Enough for sorting by length to leave little padding.
BATCHES_PER_WINDOW = 12
# Bounds a window in memory even where its words are enormous or it holds only comments.
CHARACTERS_PER_WORD = 100
# Beyond this, the Python around the network is the limit and more threads only take memory.
MOST_THREADS = 4


def tag_stream(
    annotator: Annotator, read: Callable[[OnStall], Iterable[Sentence]], writer: SentenceWriter
) -> None:
    """`read` is handed what to call when its producer stalls."""
    n_cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    n_threads = min(n_cores or 1, MOST_THREADS)
    # A thread that is back from the network should not wait long for the interpreter.
    sys.setswitchinterval(0.0005)
    with ThreadPoolExecutor(n_threads) as pool:
        windows = _Windows(annotator, writer, pool, n_threads)
        try:
            for sentence in read(windows.drain):
                windows.add(sentence)
        except UserError:
            windows.drain()
            raise
        windows.drain()


class _Windows:
    def __init__(
        self, annotator: Annotator, writer: SentenceWriter, pool: ThreadPoolExecutor, n_threads: int
    ) -> None:
        self._annotator, self._writer, self._pool = annotator, writer, pool
        self._most_running = n_threads
        self._most_words = BATCHES_PER_WINDOW * annotator.batch_cells
        self._running: deque[tuple[list[Sentence], Future[None]]] = deque()
        self._filling: list[Sentence] = []
        self._n_words = 0

    def add(self, sentence: Sentence) -> None:
        self._filling.append(sentence)
        n_characters = sum(map(len, sentence.comments))
        self._n_words += max(len(sentence.rows), n_characters // CHARACTERS_PER_WORD, 1)
        if self._n_words >= self._most_words:
            self._start()
            self._finish(self._most_running)

    def drain(self) -> None:
        self._start()
        self._finish(0)
        self._writer.flush()

    def _start(self) -> None:
        window, self._filling, self._n_words = self._filling, [], 0
        if window:
            self._running.append((window, self._pool.submit(self._annotator.annotate, window)))

    def _finish(self, n_left: int) -> None:
        while len(self._running) > n_left:
            window, job = self._running.popleft()
            if error := job.exception():
                # What follows a failed window must not be written as if nothing were missing.
                self._running.clear()
                raise error
            for sentence in window:
                self._writer.write(sentence)

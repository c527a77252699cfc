"""A stream of sentences through a model: in bounded windows, on every core, and in order."""

import sys
from collections import deque
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

from ptnlp.pipeline.threads import count_threads
from ptnlp.text.errors import UserError
from ptnlp.text.sentence import Sentence
from ptnlp.text.source import OnStall

Result = TypeVar("Result")

# Bounds a window in memory even where it holds little but comments.
CHARACTERS_PER_WORD = 100


def run_stream(
    read: Callable[[OnStall], Iterable[Sentence]],
    work: Callable[[list[Sentence]], Sequence[Result]],
    write: Callable[[Sentence, Result], None],
    flush: Callable[[], None],
    window_words: int,
) -> None:
    """`work` gives a result per sentence, on any thread. `read` is told what to call on a stall."""
    running: deque[tuple[list[Sentence], Future[Sequence[Result]]]] = deque()
    window: list[Sentence] = []
    n_words, n_threads = 0, count_threads()

    def advance(n_left_running: int) -> None:
        nonlocal window, n_words
        if window:
            running.append((window, pool.submit(work, window)))
            window, n_words = [], 0
        try:
            while len(running) > n_left_running:
                sentences, job = running.popleft()
                for sentence, result in zip(sentences, job.result(), strict=True):
                    write(sentence, result)
        except UserError:
            # What follows a failed window must not be written as if nothing were missing.
            running.clear()
            raise

    def drain() -> None:
        advance(0)
        flush()

    # A thread that is back from the network should not wait long for the interpreter.
    sys.setswitchinterval(0.0001)
    with ThreadPoolExecutor(n_threads) as pool:
        try:
            for sentence in read(drain):
                window.append(sentence)
                n_characters = sum(map(len, sentence.comments))
                n_words += max(len(sentence.rows), n_characters // CHARACTERS_PER_WORD, 1)
                if n_words >= window_words:
                    advance(n_threads)
        except UserError:
            drain()
            raise
        drain()

"""One function on several cores, in forked processes that share this one's models."""

import gc
import multiprocessing
import os
import signal
from collections.abc import Callable
from contextlib import suppress
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from queue import SimpleQueue
from threading import Thread
from typing import Generic, TypeVar

from ptnlp.files.errors import FatalError

Item = TypeVar("Item")
Result = TypeVar("Result")


class Workers(Generic[Item, Result]):
    """Make them before any thread. ProcessPoolExecutor can hang when a worker dies in mid-reply."""

    def __init__(self, function: Callable[[Item], Result], n_workers: int) -> None:
        self._processes: list[BaseProcess] = []
        self._idle: SimpleQueue[tuple[BaseProcess, Connection]] = SimpleQueue()
        context = multiprocessing.get_context("fork")
        # A collection would write to every object, and so copy the pages that the workers share.
        gc.freeze()
        # The workers are born deaf to Ctrl-C, which is this process's to answer.
        mask = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
        try:
            for _ in range(n_workers):
                ours, theirs = context.Pipe()
                process = context.Process(target=_serve, args=(function, theirs))
                process.start()
                theirs.close()
                self._processes.append(process)
                self._idle.put((process, ours))
        except OSError as error:
            self.stop()
            raise FatalError(f"cannot start a worker ({error.strerror}); lower --jobs") from None
        finally:
            signal.pthread_sigmask(signal.SIG_SETMASK, mask)

    def call(self, item: Item) -> Result:
        """From a thread other than the main one, which waits for the answer."""
        # Writing to a dead worker must not pass for a closed stdout.
        signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGPIPE])
        process, connection = worker = self._idle.get()
        try:
            connection.send(item)
            result: Result = connection.recv()
        except (EOFError, OSError):
            message = f"a worker (process {process.pid}) died; if memory ran out, lower --jobs"
            raise FatalError(message) from None
        finally:
            self._idle.put(worker)
        return result

    def stop(self) -> None:
        for process in self._processes:
            process.kill()
        for process in self._processes:
            process.join()


def _serve(function: Callable[[Item], Result], connection: Connection) -> None:
    Thread(target=_end_with_parent, daemon=True).start()
    # The parent reports a worker's end, so these need no traceback.
    with suppress(MemoryError, EOFError):
        while True:
            connection.send(function(connection.recv()))


def _end_with_parent() -> None:
    parent = multiprocessing.parent_process()
    assert parent
    parent.join()
    os._exit(1)

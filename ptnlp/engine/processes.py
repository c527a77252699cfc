"""A pool of forked worker processes, which share the models that the parent has loaded."""

import gc
import multiprocessing
import os
import signal
from collections.abc import Callable
from contextlib import suppress
from multiprocessing.process import BaseProcess
from queue import SimpleQueue
from threading import Thread
from typing import Generic, TypeVar

from ptnlp.files.channel import ChannelEnd, open_channel
from ptnlp.files.errors import FatalError

Item = TypeVar("Item")
Result = TypeVar("Result")

# Room for a window, or for its results.
CHANNEL_BYTES = 1 << 24


class ProcessPool(Generic[Item, Result]):
    """Create it before any thread. ProcessPoolExecutor can hang if a worker dies in mid-reply."""

    def __init__(self, function: Callable[[Item], Result], n_workers: int) -> None:
        self._processes: list[BaseProcess] = []
        self._idle: SimpleQueue[tuple[BaseProcess, ChannelEnd]] = SimpleQueue()
        context = multiprocessing.get_context("fork")
        # Once glibc has freed a block this large, it stops returning each window's memory to the
        # system and faulting it in again.
        bytes(CHANNEL_BYTES)
        # Garbage collection would write to every object, and so copy the shared pages.
        gc.freeze()
        # The workers inherit a blocked SIGINT, so only the parent handles Ctrl-C.
        mask = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
        try:
            for _ in range(n_workers):
                parent_end, child_end = open_channel(CHANNEL_BYTES)
                process = context.Process(target=_serve, args=(function, child_end))
                process.start()
                child_end.connection.close()
                self._processes.append(process)
                self._idle.put((process, parent_end))
        except OSError as error:
            self.close()
            raise FatalError(f"cannot start a worker ({error.strerror}); lower --jobs") from None
        finally:
            signal.pthread_sigmask(signal.SIG_SETMASK, mask)

    def call(self, item: Item) -> Result:
        """Run the function in an idle worker and wait for it. Not for the main thread."""
        # Otherwise a write to a dead worker would end the command silently, like a closed stdout.
        signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGPIPE])
        process, channel = worker = self._idle.get()
        try:
            channel.send(item)
            result: Result = channel.receive()
        except (EOFError, OSError):
            message = f"a worker (process {process.pid}) died; if memory ran out, lower --jobs"
            raise FatalError(message) from None
        finally:
            self._idle.put(worker)
        return result

    def close(self) -> None:
        for process in self._processes:
            process.kill()
        for process in self._processes:
            process.join()


def _serve(function: Callable[[Item], Result], channel: ChannelEnd) -> None:
    Thread(target=_exit_with_parent, daemon=True).start()
    # The parent reports a worker's death, so these need no traceback.
    with suppress(MemoryError, EOFError):
        while True:
            channel.send(function(channel.receive()))


def _exit_with_parent() -> None:
    parent = multiprocessing.parent_process()
    assert parent
    parent.join()
    os._exit(1)

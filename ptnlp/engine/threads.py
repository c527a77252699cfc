"""Threads that are safe in a program that forks: os.fork() waits until they have finished."""

import os
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from threading import Lock
from typing import Any, TypeVar
from weakref import WeakSet

Result = TypeVar("Result")

_starting = Lock()
_running: WeakSet[Future[Any]] = WeakSet()


def start_thread(function: Callable[..., Result], *arguments: object) -> Future[Result]:
    """Each call gets a new thread, since the threads of a pool would be missing after a fork."""
    with _starting:
        executor = ThreadPoolExecutor(1)
        _running.add(future := executor.submit(function, *arguments))
        executor.shutdown(wait=False)
    return future


def _wait_for_threads() -> None:
    """A child must not inherit a lock that a thread holds, in ptnlp or in ONNX Runtime."""
    _starting.acquire()
    wait(list(_running))


os.register_at_fork(
    before=_wait_for_threads, after_in_parent=_starting.release, after_in_child=_starting.release
)

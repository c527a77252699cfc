"""Loops that numba compiles once that pays. Until then the same source runs in NumPy.

A kernel takes arrays and numbers, fills its outputs in place, and calls no other function of ours
but `each`. Its results are the same either way, to the last bit, if it uses only arithmetic and
comparisons, in one floating-point type.
"""

# For its fork hook, which must be registered before ours: numba logs while it loads.
import logging  # noqa: F401
import os
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import partial
from threading import Lock
from types import FunctionType
from typing import Any, ClassVar

# What it costs to import numba and load compiled code.
LOADING_MICROSECONDS = 500_000

_loading = Lock()
os.register_at_fork(
    before=_loading.acquire, after_in_parent=_loading.release, after_in_child=_loading.release
)


def each(start: int, end: int) -> Iterable[Any]:
    """`range`, for independent turns. Uncompiled, they are all taken at once, as a slice."""
    return (slice(start, end),)


class Kernel:
    # The time that all kernels would have taken so far, uncompiled.
    microseconds: ClassVar[float] = 0

    def __init__(self, signature: str, source: Callable[..., None]) -> None:
        self._signature, self._source = signature, source
        self._compiled: Callable[..., None] | None = None

    def __call__(self, *arguments: Any, microseconds: float) -> None:
        """`microseconds` is about how long this call takes uncompiled."""
        Kernel.microseconds += microseconds
        if Kernel.microseconds > LOADING_MICROSECONDS:
            self.load()
        (self._compiled or self._source)(*arguments)

    def load(self) -> None:
        # A fork that holds the lock may be waiting for this thread, so never wait for it.
        if not self._compiled and _loading.acquire(blocking=False):
            try:
                self._compiled = self._compiled or _compile(self._source, self._signature)
            finally:
                _loading.release()


def kernel(signature: str) -> Callable[[Callable[..., None]], Kernel]:
    """A decorator. `signature` gives the types of the arguments, in numba's notation."""
    return partial(Kernel, f"void({signature})")


def _compile(source: Callable[..., None], signature: str) -> Callable[..., None]:
    import numba

    function = FunctionType(source.__code__, source.__globals__ | {"each": range})
    jit: Any = partial(numba.njit, signature, nogil=True, error_model="numpy")
    config: Any = numba.config
    usual = config.CACHE_DIR
    # numba caches beside the source or under HOME, and raises if it can write to neither, if the
    # disk is full, or if a file of the cache is damaged.
    for folder in (lambda: usual, _private_folder):
        try:
            with suppress(Exception):
                config.CACHE_DIR = folder()
                return jit(cache=True)(function)  # type: ignore[no-any-return]
        finally:
            config.CACHE_DIR = usual
    return jit()(function)  # type: ignore[no-any-return]


def _private_folder() -> str:
    """A cache is code that will be run, so nobody else may be able to write to it."""
    import tempfile

    folder = os.path.join(tempfile.gettempdir(), f"ptnlp-kernels-{os.getuid()}")
    os.makedirs(folder, 0o700, exist_ok=True)
    status = os.lstat(folder)
    if status.st_uid != os.getuid() or status.st_mode & 0o077:
        raise PermissionError(folder)
    return folder

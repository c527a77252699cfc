"""Keeping freed memory for the next step, which needs the same again."""

import ctypes
import platform

# From glibc's malloc.h.
TRIM_THRESHOLD, MMAP_MAX, ARENA_MAX = -1, -4, -8


def keep_freed_memory() -> None:
    """Left alone, glibc hands large blocks back, and faulting them in takes a quarter of a step."""
    if platform.libc_ver()[0] == "glibc":
        for option, value in ((TRIM_THRESHOLD, 1 << 30), (MMAP_MAX, 0), (ARENA_MAX, 1)):
            ctypes.CDLL(None).mallopt(option, value)

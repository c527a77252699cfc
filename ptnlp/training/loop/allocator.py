"""Making malloc keep freed memory, since the next training step needs as much again."""

import ctypes
import platform

# From glibc's malloc.h.
TRIM_THRESHOLD, MMAP_MAX, ARENA_MAX = -1, -4, -8


def keep_freed_memory() -> None:
    """By default glibc releases large blocks, and the page faults take a quarter of a step."""
    if platform.libc_ver()[0] == "glibc":
        for option, value in ((TRIM_THRESHOLD, 1 << 30), (MMAP_MAX, 0), (ARENA_MAX, 1)):
            ctypes.CDLL(None).mallopt(option, value)

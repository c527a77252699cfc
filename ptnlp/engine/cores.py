"""How many cores this process may use, and how many workers to run on them by default."""

import math
import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

# About as many as one parent process can feed.
MOST_PROCESSES, MOST_TOKENIZERS = 24, 8
# One tokenizer keeps this many cores of a tagger busy. Each further one has a cache to fill.
CORES_PER_TOKENIZER = 4
# Beyond this, the Python around the network is the limit and more threads only take memory.
MOST_THREADS = 4


def count_processes() -> int:
    return min(count_cores(), MOST_PROCESSES)


def count_tokenizers(is_piped: bool) -> int:
    """A pipe is taken to lead to a tagger, which needs most of the cores."""
    return min(math.ceil(count_cores() / (CORES_PER_TOKENIZER if is_piped else 1)), MOST_TOKENIZERS)


def count_threads() -> int:
    return min(count_cores(), MOST_THREADS)


def count_cores(root: Path = Path("/")) -> int:
    """The cores in the process's affinity mask, or fewer under a container's CPU quota."""
    n_cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min([n_cores or 1, *_quotas(root)])


def _quotas(root: Path) -> Iterator[int]:
    """The CPU quota, in cores, of each of the process's cgroups and of their ancestors."""
    try:
        memberships = (root / "proc/self/cgroup").read_text().splitlines()
    except OSError:
        return
    for _, controllers, group in (line.split(":", 2) for line in memberships):
        # cgroup v1 names its controllers, and v2 does not.
        files = ["cpu.cfs_quota_us", "cpu.cfs_period_us"] if controllers else ["cpu.max"]
        path = Path(group.lstrip("/"))
        for level in (path, *path.parents):
            folder = root / "sys/fs/cgroup" / controllers / level
            # Without a quota, the file is missing or says `max` or -1.
            with suppress(OSError, ValueError):
                quota, period = map(int, " ".join((folder / f).read_text() for f in files).split())
                if quota > 0:
                    yield math.ceil(quota / period)

"""A bar that counts files, for a person at a terminal."""

import sys
from collections.abc import Iterable, Sequence


def counting_files(paths: Sequence[str], quiet: bool) -> Iterable[str]:
    if quiet or len(paths) < 2 or not sys.stderr.isatty():
        return paths
    from tqdm import tqdm

    # Its monitor is a thread, which a process that forks should not have.
    tqdm.monitor_interval = 0
    return tqdm(paths, unit=" files", leave=False, miniters=1)

"""The time and memory of shell commands. Linux only: memory is read from /proc."""

import os
import re
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path
from statistics import median
from threading import Event, Thread
from typing import NamedTuple

CORES = sorted(os.sched_getaffinity(0))
ONE_CORE = f"OMP_NUM_THREADS=1 taskset -c {CORES[-1]}"
# Reading a process's memory map takes it milliseconds, so a long run is sampled less often.
FIRST_PAUSE, LONGEST_PAUSE = 0.02, 0.5


class Cost(NamedTuple):
    seconds: float
    # The peak resident memory of the largest process.
    largest_mb: float
    # The highest sampled sum over all processes, in which a shared page counts once (PSS).
    total_mb: float

    def __str__(self) -> str:
        return f"{self.seconds:.2f} s, {self.largest_mb:.0f} / {self.total_mb:.0f} MB"


def family_mb(pid: int | str) -> float:
    total = 0.0
    with suppress(OSError):
        sizes = re.findall(r"^Pss: +(\d+)", Path(f"/proc/{pid}/smaps_rollup").read_text(), re.M)
        total += sum(map(int, sizes)) / 1024
        for children in Path(f"/proc/{pid}/task").glob("*/children"):
            total += sum(map(family_mb, children.read_text().split()))
    return total


def start(command: str, **streams: object) -> subprocess.Popen:
    shell = ["bash", "-e", "-o", "pipefail", "-c", command]
    return subprocess.Popen(shell, stdin=subprocess.DEVNULL, **streams)


def output_of(command: str) -> str:
    process = start(command, stdout=subprocess.PIPE, text=True)
    output = process.communicate()[0]
    if process.returncode:
        sys.exit(f"failed: {command}")
    return output


def run(command: str) -> Cost:
    """A child reports its parent's memory as its own peak, so this process has to stay small."""
    samples, ended = [0.0], Event()

    def sample() -> None:
        while not ended.wait(min(FIRST_PAUSE * len(samples), LONGEST_PAUSE)):
            samples.append(family_mb(process.pid))

    with tempfile.TemporaryFile("w+") as remarks:
        started = time.perf_counter()
        process = start(command, stdout=subprocess.DEVNULL, stderr=remarks)
        Thread(target=sample, daemon=True).start()
        _, process.returncode, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - started
        ended.set()
        if process.returncode:
            remarks.seek(0)
            sys.exit(f"{remarks.read()}failed: {command}")
    return Cost(seconds, usage.ru_maxrss / 1024, max(samples))


def warm_up(*commands: str) -> None:
    """Run once untimed, so that no timed run reads its libraries or its model from the disk."""
    for command in commands:
        run(command)


def in_turns(commands: list[str], n_rounds: int) -> list[Cost]:
    """Return medians. The commands take turns, so that a change in load affects them all."""
    rounds = [list(map(run, commands)) for _ in range(n_rounds)]
    return [Cost(*map(median, zip(*runs, strict=True))) for runs in zip(*rounds, strict=True)]

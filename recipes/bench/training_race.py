"""`ptnlp-train` beside `spacy train`, in CPU time, so that it may run on a busy machine."""

import gzip
import os
import re
import shlex
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

from measuring import ONE_CORE, run, start
from tables import header, ratio, row
from workload import Setup

# The dev F1 in a line of each log. spaCy's columns are epoch, step, two losses, F1, and three more.
SPACY_F1 = r"^ *\d+ +\d+ +\S+ +\S+ +([\d.]+) "
OUR_F1 = r"epoch \d+/\d+: .* F1 ([\d.]+)"


class Run(NamedTuple):
    # Each dev F1, and the CPU seconds that had been spent by then.
    scores: list[tuple[float, float]]
    seconds: float
    megabytes: float

    @property
    def best(self) -> float:
        return max(self.scores)[0]

    def seconds_to(self, target: float) -> float | None:
        return next((seconds for f1, seconds in self.scores if f1 >= target), None)


def cpu_seconds(pid: int) -> float:
    user, system = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[11:13]
    return (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")


def follow(command: str, f1_pattern: str) -> Run:
    """Copy the log to stderr, with the CPU time before each line."""
    line = f"exec env PYTHONUNBUFFERED=1 {ONE_CORE} {command}"
    process, scores = start(line, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True), []
    for line in process.stdout:
        seconds = cpu_seconds(process.pid)
        print(f"{seconds:7.1f} s  {line}", end="", file=sys.stderr)
        scores += [(float(f1), seconds) for f1 in re.findall(f1_pattern, line)]
    _, process.returncode, usage = os.wait4(process.pid, 0)
    if process.returncode or not scores:
        sys.exit(f"failed: {command}")
    return Run(scores, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)


def training(setup: Setup) -> None:
    """Training on LeNER-Br beside spaCy's efficiency config with the same vectors, on one core."""
    spacy, share = f"{shlex.quote(setup.spacy_python)} -m spacy", min(setup.scale, 1)
    for split in ("train", "dev"):
        with gzip.open(
            setup.corpora / f"lener-br/{split}.conll.gz", "rt", encoding="utf-8"
        ) as file:
            sentences = file.read().strip().split("\n\n")
        kept = sentences[: max(round(share * len(sentences)), 10)]
        Path(f"{split}.conll").write_text("\n\n".join(kept) + "\n", encoding="utf-8")
        run(f"{spacy} convert {split}.conll . --converter ner --n-sents 10 --lang pt")
    run(f"{spacy} init config spacy.cfg --lang pt --pipeline ner --optimize efficiency")
    theirs = follow(
        f"{spacy} train spacy.cfg --output spacy-model --paths.train train.spacy "
        f"--paths.dev dev.spacy --paths.vectors {shlex.quote(setup.spacy_model)} "
        "--components.tok2vec.model.embed.include_static_vectors true "
        f"--training.max_steps {max(round(share * setup.spacy_steps), 1)}",
        SPACY_F1,
    )
    ours = follow("ptnlp-train --train train.conll --dev dev.conll -o lener.ptnlp", OUR_F1)
    mine, other = (x.seconds_to(theirs.best) for x in (ours, theirs))
    reached = f"{mine:.0f} s" if mine else "never"
    header("CPU time", "ptnlp", "spaCy", "ratio")
    row(
        f"to spaCy's best dev F1, {theirs.best:.2f}",
        reached,
        f"{other:.0f} s",
        ratio(other, mine) if mine else "",
    )
    whole = f"{theirs.seconds:.0f} s"
    row(
        "the same, against spaCy's whole run",
        reached,
        whole,
        ratio(theirs.seconds, mine) if mine else "",
    )
    cells = [f"{x.seconds:.0f} s, {x.megabytes:.0f} MB, F1 {x.best:.2f}" for x in (ours, theirs)]
    row("the whole runs", *cells, ratio(theirs.seconds, ours.seconds))

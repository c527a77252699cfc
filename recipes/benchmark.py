"""Time whole commands beside spaCy, in one run, and print the table of docs/figures.md."""

import argparse
import lzma
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median
from typing import NamedTuple

BIN = Path(sys.executable).parent
PEER = Path(__file__).with_name("spacy_peer.py")
SENTENCE = "A Maria Silva chegou ontem a Lisboa.\n"
N_WORDS = 600_000


class Pipe(NamedTuple):
    text: Path
    commands: list[list[str]]


class Cost(NamedTuple):
    seconds: float
    # Of the largest process.
    megabytes: float


def run(pipes: list[Pipe]) -> Cost:
    """Run the pipes side by side."""
    started, processes = time.perf_counter(), []
    for text, commands in pipes:
        source = text.open("rb")
        for number, command in enumerate(commands, 1):
            sink = subprocess.DEVNULL if number == len(commands) else subprocess.PIPE
            processes.append(subprocess.Popen(command, stdin=source, stdout=sink))
            source.close()
            source = processes[-1].stdout
    peak = 0
    for process in processes:
        _, process.returncode, usage = os.wait4(process.pid, 0)
        if process.returncode:
            sys.exit(f"failed: {process.args}")
        peak = max(peak, usage.ru_maxrss)
    return Cost(time.perf_counter() - started, peak / 1024)


def report(job: str, contenders: list[list[Pipe]], n_rounds: int) -> None:
    """The contenders take turns, so that a change in the machine's load falls on both."""
    rounds = [[run(pipes) for pipes in contenders] for _ in range(n_rounds)]
    costs = [
        Cost(median(c.seconds for c in runs), max(c.megabytes for c in runs))
        for runs in zip(*rounds, strict=True)
    ]
    cells = [f"{cost.seconds:.2f} s, {cost.megabytes:.0f} MB" for cost in costs]
    cells += [f"{costs[1].seconds / costs[0].seconds:.1f}x"] if len(costs) > 1 else ["", ""]
    print(f"| {job} | {' | '.join(cells)} |", flush=True)


def ours(text: Path, *taggers: str) -> list[Pipe]:
    """Each tagger is one process, with the models that its string names."""
    tag = [[f"{BIN}/ptnlp-tag", *(f"--model={m}" for m in names.split())] for names in taggers]
    return [Pipe(text, [[f"{BIN}/ptnlp-tokenize"], *tag])]


def write_words(source: Path, path: Path, start: int, end: int) -> Path:
    """The paragraphs from word `start` up to word `end`, going round if the source runs out."""
    count = 0
    # Line by line: a process forked from a large parent reports the parent's memory as its peak.
    with path.open("w", encoding="utf-8") as output:
        while count < end:
            with lzma.open(source, "rt", encoding="utf-8") as lines:
                for line in lines:
                    if count >= end:
                        break
                    output.write(line if count >= start else "")
                    count += len(line.split())
    return path


def main(news: Path, spacy_python: str, spacy_model: str, rounds: int) -> None:
    def spacy(job: str, *texts: Path) -> list[Pipe]:
        command = ["env", "OMP_NUM_THREADS=1", spacy_python, str(PEER), spacy_model, job]
        return [Pipe(text, [command]) for text in texts]

    with tempfile.TemporaryDirectory() as folder:
        bounds = [(0, 1), (0, 0.5), (0.5, 1), (0, 10), (1, 1.01)]
        whole, first, second, tenfold, document = (
            write_words(news, Path(folder, str(i)), int(start * N_WORDS), int(end * N_WORDS))
            for i, (start, end) in enumerate(bounds)
        )
        sentence = Path(folder, "sentence")
        sentence.write_text(SENTENCE)
        # Fills numba's cache, as the first run after installing does.
        run(ours(document, "ner"))
        print("| job | ptnlp | peer | ratio |\n|---|---|---|---|")
        for job in ("ner", "pos"):
            report(f"`{job}`, 600K words", [ours(whole, job), spacy(job, first, second)], rounds)
            report(
                f"`{job}`, 6K words", [ours(document, job), spacy(job, document)], 2 * rounds + 1
            )
            report(
                f"`{job}`, one sentence",
                [ours(sentence, job), spacy(job, sentence)],
                2 * rounds + 1,
            )
            report(f"`{job}`, 6M words", [ours(tenfold, job)], 1)
        both = [ours(whole, "pos ner"), ours(whole, "pos", "ner")]
        report("`pos` and `ner` in one process, against two; 600K words", both, 2 * rounds - 1)
        for job in ("macmorpho", "vmwe"):
            report(f"`{job}`, 600K words", [ours(whole, job)], rounds)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("news", type=Path, help="xz-compressed text, a paragraph a line")
    parser.add_argument("--spacy-python", required=True, help="a Python with spaCy and no torch")
    parser.add_argument("--spacy-model", default="pt_core_news_md", help="its name or folder")
    parser.add_argument("--rounds", type=int, default=3)
    main(**vars(parser.parse_args()))

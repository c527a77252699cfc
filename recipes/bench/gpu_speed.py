"""Time ptnlp-tag on each device, and count the lines in which a GPU differs from the CPU."""

import argparse
import subprocess
import time
from pathlib import Path

from ptnlp.backends.choice import DEVICES

SAMPLE = Path(__file__).parents[2] / "docs" / "sample.txt"


def timed(command: list[str], given: bytes) -> tuple[float, bytes]:
    started = time.perf_counter()
    done = subprocess.run(command, input=given, stdout=subprocess.PIPE, check=True)
    return time.perf_counter() - started, done.stdout


def main(text: Path | None, models: list[str]) -> None:
    raw = text.read_bytes() if text else (SAMPLE.read_bytes() + b"\n") * 5000
    tokenize = ["ptnlp-tokenize", "--paragraph-per-line"]
    whole, least = (timed(tokenize, given)[1] for given in (raw, "Olá.".encode()))
    n_words = len(raw.split())
    print(f"| model | device | start-up | {n_words:,} words | words a second after it | changed |")
    print("|---" * 6 + "|")
    for model in models:
        expected: list[bytes] = []
        for device in DEVICES:
            command = ["ptnlp-tag", "--model", model, "--device", device]
            start, (seconds, tagged) = timed(command, least)[0], timed(command, whole)
            expected = expected or tagged.splitlines()
            n_changed = sum(map(bytes.__ne__, expected, tagged.splitlines()))
            rate = round(n_words / (seconds - start), -3)
            cells = f"{start:.1f} s | {seconds:.1f} s | {rate:,.0f} | {n_changed}"
            print(f"| `{model}` | `{device}` | {cells} |", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("text", nargs="?", type=Path, help="by default a short sample, repeated")
    parser.add_argument("--models", nargs="+", default=["ner", "ner-charlm"])
    main(**vars(parser.parse_args()))

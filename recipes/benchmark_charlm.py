"""Time the character LM's whole commands beside Flair, at one size and on the same two cores."""

import argparse
import json
import os
import subprocess
import tempfile
from pathlib import Path
from statistics import median

from benchmark import BIN, SENTENCE, Pipe, run, write_words

from ptnlp.arrays.model_file import load_of_kind
from ptnlp.pipeline.charlm_model import FORWARD, CharLmModel

PEER = Path(__file__).with_name("flair_peer.py")
# Counted between spaces; tokenising makes about 40,000 words of the first, and preparing leaves
# about 600,000 characters of the second.
N_EMBEDDED_WORDS, N_TRAINING_WORDS = 32_000, 105_000
N_SHARDS = 3
TEXT_SETTINGS = {"window": 100, "n_rows": 48, "n_characters": 160}
NO_INPUT = Path(os.devnull)


def compare(job: str, whole: list[Pipe], start_up: list[Pipe], n_rounds: int) -> None:
    """Each list is ours, then Flair's. They take turns, so that a change of load falls on both."""
    rounds = [[run([pipe]) for pipe in whole + start_up] for _ in range(n_rounds)]
    columns = list(zip(*rounds, strict=True))
    ours, flair, our_start, flair_start = (median(c.seconds for c in runs) for runs in columns)
    for name, mine, theirs in (
        (job, ours, flair),
        ("the same, less start-up", ours - our_start, flair - flair_start),
    ):
        ratio = f"{theirs / mine:.1f}x" if min(mine, theirs) > 0 else "too short to tell"
        print(f"| {name} | {mine:.2f} s | {theirs:.2f} s | {ratio} |", flush=True)


def tokenized(text: Path) -> Path:
    path = text.with_suffix(".conllu")
    with path.open("wb") as output:
        subprocess.run([BIN / "ptnlp-tokenize", text], stdout=output, check=True)
    return path


def count_words(conllu: Path) -> int:
    with conllu.open("rb") as lines:
        return sum(line.partition(b"\t")[0].isdigit() for line in lines)


def embedding(folder: Path, texts: list[Path], model: str, peer: list[str], rounds: int) -> None:
    array = str(folder / "vectors.npy")
    ours = [f"{BIN}/ptnlp-charlm-embed", f"--model={model}", "--view=words", f"--npy={array}"]
    commands = [ours, [*peer, "embed", str(folder), array]]
    sentence, whole, fivefold = map(tokenized, texts)
    pipes = [[Pipe(text, [command]) for command in commands] for text in (whole, sentence)]
    compare(f"embedding {count_words(whole):,} words", *pipes, rounds)
    for text in (whole, fivefold):
        peak = run([Pipe(text, [ours])]).megabytes
        print(f"| peak memory, embedding {count_words(text):,} words | {peak:.0f} MB | | |")


def training(folder: Path, text: Path, shape: dict[str, int], peer: list[str], rounds: int) -> None:
    shards, least = folder / "shards", folder / "least"
    prepare = [BIN / "ptnlp-charlm-prepare", "--paragraph-per-line", f"--shards={N_SHARDS}"]
    subprocess.run([*prepare, "--output", shards, text], check=True)
    least.mkdir()
    for name in ("train-0.txt", "dev.txt", "test.txt"):
        # Flair needs two characters in each row.
        (least / name).write_text(SENTENCE * 3)
    # At a small --scale, the held-out sets are too short for it too.
    for name in ("dev.txt", "test.txt"):
        with (shards / name).open("a") as held_out:
            held_out.write(SENTENCE * 3)
    settings = [f"--set=network.{key}={value}" for key, value in shape.items()]
    settings += [f"--set=text.{key}={value}" for key, value in TEXT_SETTINGS.items()]
    sizes = json.dumps(shape | TEXT_SETTINGS)

    def pipes(source: Path, n_shards: int) -> list[Pipe]:
        ours = [f"{BIN}/ptnlp-charlm-train", str(source), f"--output={folder}/lm.ptnlp", *settings]
        ours.append(f"--set=training.epochs={n_shards}")
        flair = [*peer, "train", str(folder), sizes, str(source)]
        return [Pipe(NO_INPUT, [ours]), Pipe(NO_INPUT, [flair])]

    size = sum(len(path.read_text(encoding="utf-8")) for path in shards.glob("train-*.txt"))
    compare(f"training on {size:,} characters", pipes(shards, N_SHARDS), pipes(least, 1), rounds)


def main(news: Path, flair_python: str, model: str, scale: float, rounds: int) -> None:
    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:2])
    network = CharLmModel.from_part(load_of_kind(model, "charlm")).directions[FORWARD].network
    shape = {key: network[key] for key in ("embedding_width", "hidden_width", "n_layers")}
    peer = [flair_python, str(PEER)]
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        whole, fivefold, text = (
            write_words(news, folder / str(n_words), 0, int(n_words * scale))
            for n_words in (N_EMBEDDED_WORDS, 5 * N_EMBEDDED_WORDS, N_TRAINING_WORDS)
        )
        sentence = folder / "sentence"
        sentence.write_text(SENTENCE)
        subprocess.run([*peer, "create", folder, json.dumps(shape | TEXT_SETTINGS)], check=True)
        print("| job | ptnlp | Flair | ratio |\n|---|---|---|---|")
        embedding(folder, [sentence, whole, fivefold], model, peer, rounds)
        training(folder, text, shape, peer, rounds)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("news", type=Path, help="xz-compressed text, a paragraph a line")
    parser.add_argument("--flair-python", required=True, help="a Python with Flair")
    parser.add_argument("--model", default="charlm", help="ours; both sides take its size")
    parser.add_argument("--scale", type=float, default=1, help="multiplies the amounts of text")
    parser.add_argument("--rounds", type=int, default=1)
    main(**vars(parser.parse_args()))

"""The benchmark against Flair, with networks of the sizes of ner-charlm and its LM."""

import json
from pathlib import Path

from measuring import in_turns, output_of, run, warm_up
from tables import COMPARISON, header, ratio, row
from workload import SENTENCE, SENTENCE_TEXT, Setup, made, script

N_READ_WORDS, N_TRAINING_WORDS = 30_000, 60_000
N_SHARDS = 2
TEXT_SETTINGS = {"window": 100, "n_rows": 48, "n_characters": 160}
STYLES = {"tuned": "Flair, tuned", "tutorial": "Flair, as in its tutorial"}


def compare(job: str, commands: dict[str, str], inputs: list[object], n_rounds: int) -> None:
    """Time ptnlp first. Each command runs on the whole input, then on a tiny one for start-up."""
    warm_up(f"{commands['']} {inputs[1]}")
    costs = in_turns([f"{command} {x}" for command in commands.values() for x in inputs], n_rounds)
    (_, ours, our_start), *peers = zip(commands, costs[::2], costs[1::2], strict=True)
    for peer, theirs, their_start in peers:
        row(
            *(job, ours, peer, theirs, ratio(theirs.seconds, ours.seconds)),
            f"{our_start.seconds:.2f} s, {their_start.seconds:.2f} s",
            ratio(theirs.seconds - their_start.seconds, ours.seconds - our_start.seconds),
        )


def prepare_shards(text: Path) -> int:
    """Fills the folders `shards` and `least`, and counts the characters of the first."""
    run(f"ptnlp-charlm-prepare --paragraph-per-line --shards {N_SHARDS} -o shards {text}")
    Path("least").mkdir()
    short = [f"least/train-{number}.txt" for number in range(N_SHARDS)]
    short += [f"{folder}/{name}.txt" for folder in ("least", "shards") for name in ("dev", "test")]
    for name in short:
        # Flair needs two characters in each row, which held-out sets lack at a small scale.
        with open(name, "a") as file:
            file.write(SENTENCE_TEXT * 3)
    return sum(len(path.read_text(encoding="utf-8")) for path in Path("shards").glob("train-*"))


def flair(setup: Setup) -> None:
    """The character LM and the tagger over it, beside Flair."""
    sizes = json.loads(output_of(f"{script('networks.py')} sizes")) | {"text": TEXT_SETTINGS}
    Path("sizes.json").write_text(json.dumps(sizes))
    peer = script("flair_peer.py", setup.flair_python)

    def peers(job: str) -> dict[str, str]:
        return {name: f"{peer} {job} {style}" for style, name in STYLES.items()}

    size = setup.scaled(N_READ_WORDS)
    tokens = [made(size, "conllu"), made(SENTENCE, "conllu")]
    run(f"{peer} create tuned {tokens[0]}")
    header(*COMPARISON, "start-ups", "ratio less start-up")
    taggers = {"": "ptnlp-tag -m ner-charlm"} | peers("tag")
    compare(f"`ner-charlm`, {size:,} words", taggers, tokens, setup.rounds)
    embedders = {"": "ptnlp-charlm-embed --npy vectors.npy"} | peers("embed")
    compare(f"embedding {size:,} words", embedders, tokens, setup.rounds)

    n_characters = prepare_shards(made(setup.scaled(N_TRAINING_WORDS), "txt"))
    settings = [f"--set={x}.{k}={v}" for x in ("network", "text") for k, v in sizes[x].items()]
    train = f"ptnlp-charlm-train -o lm.ptnlp --set=training.epochs={N_SHARDS} {' '.join(settings)}"
    job = f"training on {n_characters:,} characters"
    compare(job, {"": train} | peers("train"), ["shards", "least"], setup.rounds)
    imported = in_turns(["ptnlp-charlm-import forward.pt backward.pt -o flair.ptnlp"], setup.rounds)
    row("`ptnlp-charlm-import`", *imported, *[""] * 5)

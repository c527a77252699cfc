"""The benchmarks that compare ptnlp with itself, and need no other tool."""

from pathlib import Path

from measuring import ONE_CORE, in_turns, output_of, warm_up
from tables import COMPARISON, compare, header, ratio, row
from workload import (
    DOCUMENT,
    JOBS,
    SENTENCE,
    TOKENIZE,
    USUAL,
    WORDS_PER_RECORD,
    Setup,
    made,
    records,
    script,
)

N_FILES = 5_000
# These refuse to learn from one sentence.
NEED_A_CORPUS = ("ptnlp-charlm-prepare", "ptnlp-vectors train")


def commands(setup: Setup) -> None:
    """Time every command, on inputs from one sentence to ten times its usual corpus."""
    document = setup.scaled(DOCUMENT)
    header(
        *("command", "one sentence", f"{document:,} words", "usual words", "usual", "ten times"),
        *("growth of time", "less start-up", "words a second"),
    )
    for name, job in JOBS.items():
        usual = setup.scaled(job.usual)
        sizes = [SENTENCE] * (not job.command.startswith(NEED_A_CORPUS))
        lines = [job.line(size) for size in (*sizes, document, usual, 10 * usual)]
        warm_up(lines[0])
        *start_up, short, once, tenfold = in_turns(lines, setup.rounds)
        growths = [ratio(tenfold.seconds - x.seconds, once.seconds - x.seconds) for x in start_up]
        row(
            *(name, *(start_up or [""]), short, f"{usual:,}", once, tenfold),
            *(ratio(tenfold.seconds, once.seconds), *(growths or [""])),
            f"{round(10 * usual / tenfold.seconds, -2):,.0f}",
        )
    print()
    header("command", "cost")
    vectors = f"{10 * setup.scaled(JOBS['`ptnlp-vectors train`'].usual)}.vec"
    for name, command in {
        "`ptnlp-models`": "ptnlp-models",
        "`ptnlp-vectors neighbours`": f"ptnlp-vectors neighbours {vectors} de",
    }.items():
        row(name, *in_turns([command], setup.rounds))


def files(setup: Setup) -> None:
    """Many files against one stream of the same text."""
    size = setup.scaled(N_FILES * WORDS_PER_RECORD)
    Path("texts").mkdir()
    for count, record in enumerate(records(size), 1):
        Path(f"texts/{count:06}.txt").write_text(record, encoding="utf-8")
    header(
        "command",
        f"one stream of {size:,} words",
        f"{count:,} files",
        "ratio",
        "with `--output-dir`",
        "ratio",
    )
    for command, suffix, folder, results in (
        (TOKENIZE, "txt", "texts", "tokens"),
        ("ptnlp-tag -m ner", "conllu", "tokens", "tagged"),
    ):
        # All three write to the disk.
        inputs = (
            f"{made(size, suffix)} > stream",
            f"{folder} > stream",
            f"{folder} --output-dir {results} --overwrite",
        )
        stream, *others = in_turns([f"{command} {x}" for x in inputs], setup.rounds)
        cells = [cell for x in others for cell in (x, ratio(x.seconds, stream.seconds))]
        row(f"`{command}`", stream, *cells)


def two_models(setup: Setup) -> None:
    """Two models in one command against a pipe of two."""
    size = setup.scaled(USUAL)
    tag = f"ptnlp-tag {made(size, 'conllu')} -m pos"
    header(*COMPARISON)
    job = f"`pos` and `ner`, {size:,} words"
    compare(job, f"{tag} -m ner", "a pipe", f"{tag} | ptnlp-tag -m ner", setup.rounds)


def arithmetic(setup: Setup) -> None:
    """The whole command on one core, against that core's float32 matrix products."""
    networks = f"{ONE_CORE} {script('networks.py')}"
    peak = float(output_of(f"{networks} peak"))
    header(
        "model", "words", "MFLOP a word", "time", "GFLOP/s", f"share of {peak / 1e9:.0f} GFLOP/s"
    )
    for model, usual in {"ner": USUAL, "pos": USUAL, "ner-charlm": 30_000}.items():
        size = setup.scaled(usual)
        tokens = made(size, "conllu")
        n_operations = int(output_of(f"{networks} operations {model} {tokens}"))
        [cost] = in_turns([f"{ONE_CORE} ptnlp-tag -m {model} {tokens}"], setup.rounds)
        rate = n_operations / cost.seconds
        per_word = f"{n_operations / size / 1e6:.2f}"
        row(f"`{model}`", f"{size:,}", per_word, cost, f"{rate / 1e9:.0f}", f"{rate / peak:.0%}")

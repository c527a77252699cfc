"""The benchmarks of the engine: its parent process, its GPU path, and the API."""

from measuring import CORES, in_turns, output_of, warm_up
from tables import header, row
from workload import SENTENCE, TOKENIZE, Setup, made, script

N_WORDS = 2_000_000


def cores(setup: Setup) -> None:
    """How the work is shared among cores."""
    size = setup.scaled(N_WORDS)
    text, tokens = made(size, "txt"), made(size, "conllu")
    header(f"{size:,} words", "figure", "against")

    tag = f"-m ner --jobs {max(len(CORES), 2)}"
    start = _cpu_seconds(f"{tag} {made(SENTENCE, 'conllu')}")[0]
    parent, workers = _cpu_seconds(f"{tag} {tokens}")
    share = f"{parent / (parent + workers):.1%}"
    less = f"{(parent - start) / (parent - start + workers):.1%} less one sentence's start-up"
    row("the parent's share of the CPU time of `ptnlp-tag -m ner`", share, less)

    gpu_path = f"{script('without_network.py')} --device cuda {tag}"
    warm_up(f"{gpu_path} {made(SENTENCE, 'conllu')}")
    [cost] = in_turns([f"{gpu_path} {tokens}"], setup.rounds)
    rate = f"{round(size / cost.seconds, -3):,.0f} words a second"
    row("the GPU path with the network left out", rate, cost)

    pipe = f"{TOKENIZE} {text} | ptnlp-tag -m ner | ptnlp-spans"
    for job, first, second in (
        ("tokenizing, one job to all", f"{TOKENIZE} -j1 {text}", f"{TOKENIZE} {text}"),
        ("the Python API, to the commands", f"{script('api_user.py')} {text}", pipe),
    ):
        one, other = in_turns([first, second], setup.rounds)
        row(job, f"{one.seconds / other.seconds:.2f}x", f"{one}, to {other}")


def _cpu_seconds(options: str) -> list[float]:
    """Those of ptnlp-tag's parent process, and of its workers together."""
    command = f"{script('cpu_shares.py')} {options} 2>&1 > /dev/null"
    return list(map(float, output_of(command).split()[-2:]))

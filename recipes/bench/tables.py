"""Markdown tables, printed a row at a time."""

from measuring import in_turns

COMPARISON = ("job", "ptnlp", "peer", "its cost", "ratio")


def row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def header(*names: str) -> None:
    row(*names)
    print("|---" * len(names) + "|")


def ratio(more: float, less: float) -> str:
    return f"{more / less:.1f}x" if min(more, less) > 0 else "too short to tell"


def compare(job: str, ours: str, peer: str, theirs: str, n_rounds: int) -> None:
    costs = in_turns([ours, theirs], n_rounds)
    row(job, costs[0], peer, costs[1], ratio(costs[1].seconds, costs[0].seconds))

"""A map from words to numbers as a minimal acyclic automaton, which is searched as it is stored."""

from collections.abc import Iterable

import numpy as np

from ptnlp.files.model_file import Arrays

# The value of a word that is not in the map.
ABSENT = 0


class Automaton:
    """The edges of state `s` are `edge_bounds[s]` to `edge_bounds[s + 1]`. The last is the root."""

    def __init__(self, arrays: Arrays) -> None:
        self._letters = arrays["letters"].tobytes()
        # A memoryview gives a Python integer several times as fast as an array does.
        self._edge_bounds, self._targets, self._values = (
            arrays[name].data for name in ("edge_bounds", "targets", "values")
        )

    def find(self, word: str) -> int:
        find_edge, bounds, targets = self._letters.find, self._edge_bounds, self._targets
        state = len(self._values) - 1
        for letter in word.encode():
            if (edge := find_edge(letter, bounds[state], bounds[state + 1])) < 0:
                return ABSENT
            state = targets[edge]
        return self._values[state]


def build_automaton(items: Iterable[tuple[str, int]]) -> Arrays:
    """From distinct words in sorted order, by the algorithm of Daciuk et al. (2000)."""
    # A state is its value, then the letter and the target of each edge.
    numbers: dict[tuple[int, ...], int] = {}
    # The states along the last word, which may still gain edges.
    path, last = [[ABSENT]], b""

    def close_down_to(depth: int) -> None:
        while len(path) > depth + 1:
            number = numbers.setdefault(tuple(path.pop()), len(numbers))
            path[-1] += last[len(path) - 1], number

    for word, value in items:
        letters = word.encode()
        shared = min(len(letters), len(last))
        while not last.startswith(letters[:shared]):
            shared -= 1
        close_down_to(shared)
        path += ([ABSENT] for _ in letters[shared:])
        path[-1][0], last = value, letters
    close_down_to(0)
    states = [*numbers, tuple(path[0])]
    values = [state[0] for state in states]
    return {
        "edge_bounds": np.cumsum([0, *(len(state) // 2 for state in states)], dtype=np.uint32),
        "letters": np.array([x for state in states for x in state[1::2]], np.uint8),
        "targets": np.array([x for state in states for x in state[2::2]], np.uint32),
        "values": np.array(values, np.min_scalar_type(max(values))),
    }

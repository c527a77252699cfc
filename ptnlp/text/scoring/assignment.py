"""The most words that expressions can share when each is paired with at most one of the others."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence

Words = Collection[int]


def most_shared_words(gold: Sequence[Words], system: Sequence[Words]) -> int:
    if not (gold and system):
        return 0
    if len(gold) == 1 or len(system) == 1:
        return max(len(set(ours).intersection(theirs)) for ours in gold for theirs in system)
    holders = defaultdict(list)
    for column, words in enumerate(system):
        for word in words:
            holders[word].append(column)
    overlaps = [Counter(column for word in words for column in holders[word]) for words in gold]
    return sum(map(_best_assignment, _tangles(overlaps)))


def _tangles(overlaps: list[Counter[int]]) -> Iterator[list[list[int]]]:
    """A matrix for each set of expressions linked by overlaps, to keep long sentences cheap."""
    rows_of = defaultdict(list)
    for row, columns in enumerate(overlaps):
        for column in columns:
            rows_of[column].append(row)
    waiting = {row for row, columns in enumerate(overlaps) if columns}
    while waiting:
        rows, tangled = [waiting.pop()], []
        for row in rows:
            for column in overlaps[row].keys() & rows_of.keys():
                tangled.append(column)
                linked = waiting.intersection(rows_of.pop(column))
                waiting -= linked
                rows += linked
        yield [[overlaps[row][column] for column in tangled] for row in rows]


def _best_assignment(weights: Sequence[Sequence[int]]) -> int:
    """The Hungarian method: rows are added one by one, each along the best augmenting path."""
    if len(weights) > len(weights[0]):
        weights = list(zip(*weights, strict=True))
    if len(weights) == 1:
        return max(weights[0])
    columns = range(len(weights[0]))
    # A row's price and a column's together never fall below the weight between them.
    row_price, column_price = list(map(max, weights)), [0] * len(columns)
    owner: dict[int, int] = {}
    for new_row in range(len(weights)):
        # For each column not yet reached: its slack, and the column whose owner gives that slack.
        frontier = dict.fromkeys(columns, (1 << 62, -1))
        came_from: dict[int, int] = {}
        row, last = new_row, -1
        while True:
            for column, best in frontier.items():
                slack = row_price[row] + column_price[column] - weights[row][column]
                frontier[column] = min(best, (slack, last))
            last = min(frontier, key=frontier.__getitem__)
            step, before = frontier.pop(last)
            row_price[new_row] -= step
            for column in came_from:
                row_price[owner[column]] -= step
                column_price[column] += step
            frontier = {column: (slack - step, via) for column, (slack, via) in frontier.items()}
            came_from[last] = before
            if last not in owner:
                break
            row = owner[last]
        while last >= 0:
            owner[last] = owner.get(came_from[last], new_row)
            last = came_from[last]
    return sum(weights[row][column] for column, row in owner.items())

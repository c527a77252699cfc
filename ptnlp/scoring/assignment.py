"""The most words that expressions can share when each is paired with at most one of the others."""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from heapq import heappop, heappush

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
    return _best_assignment(overlaps)


def _best_assignment(overlaps: Sequence[Mapping[int, int]]) -> int:
    """The Hungarian method: rows are added one by one, each along the best augmenting path.

    Dijkstra's search finds the path through overlaps alone, which keeps long sentences cheap.
    """
    # To stay unpaired, a row takes a column of its own, which has a negative number.
    weights = [{**columns, ~row: 0} for row, columns in enumerate(overlaps)]
    # A row's price and a column's together never fall below the weight between them.
    row_price = [max(columns.values()) for columns in weights]
    column_price: Counter[int] = Counter()
    owner: dict[int, int] = {}
    for new_row in range(len(weights)):
        # A column's distance, whether it is taken (a free one wins a tie), and the one before it.
        frontier: list[tuple[int, bool, int, int]] = []
        reached: dict[int, tuple[int, int]] = {}
        row, last, distance = new_row, ~len(weights), 0
        while True:
            for column, weight in weights[row].items():
                slack = row_price[row] + column_price[column] - weight
                heappush(frontier, (distance + slack, column in owner, column, last))
            while frontier[0][2] in reached:
                heappop(frontier)
            distance, is_taken, last, before = heappop(frontier)
            reached[last] = distance, before
            if not is_taken:
                break
            row = owner[last]
        row_price[new_row] -= distance
        for column, (own_distance, _) in reached.items():
            if column in owner:
                row_price[owner[column]] -= distance - own_distance
                column_price[column] += distance - own_distance
        while last in reached:
            before = reached[last][1]
            owner[last], last = owner.get(before, new_row), before
    return sum(weights[row][column] for column, row in owner.items())

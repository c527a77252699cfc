"""The one-to-one pairing of gold and system expressions that shares the most words."""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from heapq import heappop, heappush

Words = Collection[int]


def most_shared_words(gold: Sequence[Words], system: Sequence[Words]) -> int:
    if not (gold and system):
        return 0
    if len(gold) == 1 or len(system) == 1:
        return max(len(set(words).intersection(other)) for words in gold for other in system)
    expressions_with = defaultdict(list)
    for column, words in enumerate(system):
        for word in words:
            expressions_with[word].append(column)
    overlaps = [
        Counter(column for word in words for column in expressions_with[word]) for words in gold
    ]
    return _best_assignment(overlaps)


def _best_assignment(overlaps: Sequence[Mapping[int, int]]) -> int:
    """The Hungarian method: rows are added one by one, each along the best augmenting path.

    Dijkstra's search visits only overlapping pairs, which keeps long sentences cheap.
    """
    # Each row gets a dummy column, with a negative number, which stands for staying unpaired.
    weights = [{**columns, ~row: 0} for row, columns in enumerate(overlaps)]
    # Dual variables: a row's price plus a column's is never below the weight between them.
    row_price = [max(columns.values()) for columns in weights]
    column_price: Counter[int] = Counter()
    owner: dict[int, int] = {}
    for new_row in range(len(weights)):
        # Entries are (distance, is taken, column, previous column), so a free column wins a tie.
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
        for column, (column_distance, _) in reached.items():
            if column in owner:
                row_price[owner[column]] -= distance - column_distance
                column_price[column] += distance - column_distance
        while last in reached:
            before = reached[last][1]
            owner[last], last = owner.get(before, new_row), before
    return sum(weights[row][column] for column, row in owner.items())

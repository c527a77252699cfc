"""The table of a test set whose items are sorted into kinds."""


def print_shares(results: dict[str, list[bool]]) -> None:
    whole = [x for of_kind in results.values() for x in of_kind]
    for kind, right in (results | {"all": whole}).items():
        print(f"{kind:20}{sum(right):4} of {len(right):3}{sum(right) / len(right):8.1%}")

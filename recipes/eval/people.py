"""How many of the people in people.txt MODEL finds: every word of the name must be in a PER.

python recipes/eval/people.py [--errors] MODEL
"""

import argparse
import re
from collections import defaultdict
from pathlib import Path

from by_kind import print_shares

import ptnlp

NAME = re.compile(r"\[(.*?)\]")


def main(model: str, shows_errors: bool) -> None:
    tagger, results, kind = ptnlp.load(model), defaultdict(list), ""
    for line in Path(__file__).with_suffix(".txt").read_text(encoding="utf-8").splitlines():
        if "[" not in line:
            kind = line
            continue
        text = NAME.sub(r"\1", line)
        spans = list(ptnlp.spans(tagger(text)))
        found = {i for x in spans if x.label.startswith("PE") for i in range(x.start, x.end)}
        for number, name in enumerate(NAME.finditer(line)):
            start = name.start() - 2 * number
            is_found = all(i in found for i, x in enumerate(name[1], start) if x.isalpha())
            results[kind].append(is_found)
            if shows_errors and not is_found:
                print(line, *(f"{x.label} {x.text}" for x in spans), sep="\t")
    print_shares(results)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model")
    parser.add_argument("--errors", action="store_true", help="list the people that it missed")
    arguments = parser.parse_args()
    main(arguments.model, arguments.errors)

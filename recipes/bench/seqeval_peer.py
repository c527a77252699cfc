"""seqeval's report on two files of plain columns, the gold and a system's."""

import sys
from pathlib import Path

from seqeval.metrics import classification_report


def tags(path: str) -> list[list[str]]:
    sentences = Path(path).read_text(encoding="utf-8").strip().split("\n\n")
    return [[line.split()[-1] for line in sentence.split("\n")] for sentence in sentences]


if __name__ == "__main__":
    print(classification_report(*map(tags, sys.argv[1:]), digits=4))

"""Choose excerpts of raw text for a teacher to label: at random, or for their names.

A teacher is slow, and news repeats the same few names. So with --names an excerpt scores for its
capitalised words and numbers, and rare ones score more. Reads one paragraph per line, and writes
the chosen excerpts as documents, shuffled.
"""

import argparse
import math
import random
import re
from collections import Counter
from collections.abc import Iterator

from ptnlp.files.streams import read_text

STRETCH_WORDS = 100
SENTENCE_END = re.compile(r"(?<=[a-zà-ú]{3}[.!?]) (?=[A-ZÀ-Ú])")
NAME_OR_NUMBER = re.compile(r"(?<=[\w,(«“\"] )(?:[A-ZÀ-Ú][\w-]+|\d[\d.,]*)")
# Lists and headlines are dense in capitals, and teach little about prose.
MOST_DENSITY = 0.3


def stretches(path: str) -> Iterator[str]:
    for document in "".join(read_text(path)).split("\n\n"):
        stretch, n_words = "", 0
        for paragraph in document.splitlines():
            for sentence in SENTENCE_END.split(paragraph):
                stretch, n_words = f"{stretch}{sentence} ", n_words + sentence.count(" ") + 1
                if n_words >= STRETCH_WORDS:
                    yield stretch.strip()
                    stretch, n_words = "", 0
            stretch = f"{stretch.rstrip()}\n" if stretch else ""
        if stretch.strip():
            yield stretch.strip()


def main(sources: list[str], names: bool) -> None:
    wanted = dict(source.rsplit("=", 1) for source in sources)
    texts = {path: list(dict.fromkeys(stretches(path))) for path in wanted}
    counts = Counter(
        x for own in texts.values() for text in own for x in NAME_OR_NUMBER.findall(text)
    )

    def worth(text: str) -> float:
        found, n_words = set(NAME_OR_NUMBER.findall(text)), len(text.split())
        density = len(found) / n_words
        crowding = min(MOST_DENSITY / max(density, 0.01), 1) ** 2
        return crowding * sum(1 / math.log2(3 + counts[x]) for x in found) / (n_words + 20)

    chosen, generator = [], random.Random(1)
    for path, own in texts.items():
        n_words = 0
        for text in sorted(own, key=worth if names else lambda _: generator.random(), reverse=True):
            if (n_words := n_words + len(text.split())) > int(wanted[path]):
                break
            chosen.append(text)
    generator.shuffle(chosen)
    print(*chosen, sep="\n\n")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sources", nargs="+", metavar="FILE=N_WORDS")
    parser.add_argument("--names", action="store_true")
    main(**vars(parser.parse_args()))

"""Rebuild the tokenizer's list of sentence starters from raw text.

A starter is a word that opens sentences and is seldom capitalised anywhere else.
"""

import argparse
import lzma
import re
import textwrap
from collections import Counter
from pathlib import Path

from ptnlp.text.tokenizer.starters import STARTERS_FILE

CORPORA = ("machado", "essays-br", "school-br", "parliament-pt", "wikipedia")
CREDIT = """\
# Words that open sentences and are seldom names. Made by recipes/tokenizer_model.py from counts in
# Machado de Assis (public domain), Essay-BR (Marinho et al., MIT), school texts (Gazzola et al.,
# CC BY 4.0), Europarl (Koehn) and WikiNEuRal's Wikipedia sentences (Tedeschi et al., CC BY-SA).
"""
FEWEST_OPENINGS = 4
# The share of capitals in mid-sentence above which a word is too often a name.
MOST_CAPITALS = 0.04

OPENING = re.compile(r"(?:^|[a-zà-ú]{3} ?[.!?] )(?:[—–-]+ ?)?([A-ZÀ-Ú][a-zà-ú]*)(?=[ ,])")
INSIDE = re.compile(r"(?<=[a-zà-ú,] )[^\W\d_]+")


def find_starters(folder: Path) -> list[str]:
    openings: Counter[str] = Counter()
    inside: Counter[str] = Counter()
    for corpus in CORPORA:
        with lzma.open(folder / "raw" / f"{corpus}.txt.xz", "rt", encoding="utf-8") as lines:
            for line in lines:
                openings.update(OPENING.findall(line))
                inside.update(INSIDE.findall(line))
    return sorted(
        word.lower()
        for word, count in openings.items()
        if count >= FEWEST_OPENINGS
        and inside[word] < MOST_CAPITALS * (inside[word.lower()] + inside[word])
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path, help="the folder that holds raw/NAME.txt.xz")
    starters = find_starters(parser.parse_args().corpora)
    text = CREDIT + textwrap.fill(" ".join(starters), 100) + "\n"
    Path(STARTERS_FILE).write_text(text, encoding="utf-8")
    print(f"{len(starters)} words in {STARTERS_FILE}")

"""Rebuild the tokenizer's two learned lists from raw text.

A starter is a word that opens sentences and is seldom capitalised anywhere else. The other list
has the words that the rule for hyphens would misspell, were they broken at a line end.
"""

import argparse
import lzma
import re
import textwrap
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from ptnlp.tokenizer.final_punctuation import STARTERS_FILE
from ptnlp.tokenizer.hyphens import HYPHENS_FILE, looks_hyphenated
from ptnlp.tokenizer.wordlists import learned_path

STARTER_CORPORA = ("machado", "essays-br", "school-br", "parliament-pt", "wikipedia-articles")
STARTER_CREDIT = """\
# Words that open sentences and are seldom names. Made by recipes/models/tokenizer_model.py from
# counts in Machado de Assis (public domain), Essay-BR (Marinho et al., MIT), school texts (Gazzola
# et al., CC BY 4.0), Europarl (Koehn) and the Carolina corpus's Wikipedia (CC BY-SA 4.0).
"""
FEWEST_OPENINGS = 4
# The share of capitals in mid-sentence above which a word is too often a name.
MOST_CAPITALS = 0.04

HYPHEN_CORPORA = (*STARTER_CORPORA, "wikinews")
HYPHEN_CREDIT = """\
# Exceptions to the rule in hyphens.py. Made by recipes/models/tokenizer_model.py from counts in
# Machado de Assis (public domain), Essay-BR (Marinho et al., MIT), school texts (Gazzola et al.,
# CC BY 4.0), Europarl (Koehn), and the Carolina corpus's Wikipedia (CC BY-SA 4.0) and Wikinews
# (CC BY 4.0).
"""
FEWEST_USES = 2

WORD = re.compile(r"(?<![\w/.@-])[^\W\d_]+(?:-[^\W\d_]+)*(?![\w/@-])")
# Where a typesetter may break a word: before a syllable's consonants, or between strong vowels.
SYLLABLE_START = re.compile(
    r"(?<=..)(?:(?=(?:[bcdfgptv][lr]|[cln]h)[aeiouà-ú])"
    r"|(?=[bcçdfgjkmnpqstvxz][aeiouà-ú])|(?<![bcdfgptv])(?=[lr][aeiouà-ú])|(?<=[aeiou])(?=[aeo].))"
)
OPENING = re.compile(r"(?:^|[a-zà-ú]{3} ?[.!?] )(?:[—–-]+ ?)?([A-ZÀ-Ú][a-zà-ú]*)(?=[ ,])")
INSIDE = re.compile(r"(?<=[a-zà-ú,] )[^\W\d_]+")


def corpus_lines(folder: Path, corpora: tuple[str, ...]) -> Iterator[str]:
    for corpus in corpora:
        with lzma.open(folder / "raw" / f"{corpus}.txt.xz", "rt", encoding="utf-8") as lines:
            yield from lines


def find_starters(folder: Path) -> list[str]:
    openings: Counter[str] = Counter()
    inside: Counter[str] = Counter()
    for line in corpus_lines(folder, STARTER_CORPORA):
        openings.update(OPENING.findall(line))
        inside.update(INSIDE.findall(line))
    return sorted(
        word.lower()
        for word, count in openings.items()
        if count >= FEWEST_OPENINGS
        and inside[word] < MOST_CAPITALS * (inside[word.lower()] + inside[word])
    )


def find_hyphen_exceptions(folder: Path) -> list[str]:
    """Take the commoner of a word's spellings, with and without the hyphen, as correct."""
    written: Counter[str] = Counter()
    for line in corpus_lines(folder, HYPHEN_CORPORA):
        written.update(WORD.findall(line))
    counts: Counter[str] = Counter()
    for word, count in written.items():
        # A capital after the hyphen settles it without the list.
        if word[1:].islower():
            counts[word.lower()] += count
    return sorted(
        word
        for word, count in counts.items()
        if count >= FEWEST_USES and is_exception(word, counts)
    )


def is_exception(word: str, counts: Counter[str]) -> bool:
    if "-" in word:
        cuts = [(word[:i], word[i + 1 :]) for i, letter in enumerate(word) if letter == "-"]
        return any(counts[a + b] < counts[word] and not looks_hyphenated(a, b) for a, b in cuts)
    cuts = [(word[: cut.start()], word[cut.start() :]) for cut in SYLLABLE_START.finditer(word)]
    return any(counts[f"{a}-{b}"] <= counts[word] and looks_hyphenated(a, b) for a, b in cuts)


def save(name: str, credit: str, words: list[str]) -> None:
    lines = textwrap.fill(" ".join(words), 100, break_on_hyphens=False)
    Path(learned_path(name)).write_text(f"{credit}{lines}\n", encoding="utf-8")
    print(f"{len(words)} words in {name}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path, help="the folder that holds raw/NAME.txt.xz")
    folder = parser.parse_args().corpora
    save(STARTERS_FILE, STARTER_CREDIT, find_starters(folder))
    save(HYPHENS_FILE, HYPHEN_CREDIT, find_hyphen_exceptions(folder))

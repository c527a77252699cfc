"""Words whose capital letter is a sign of a new sentence, because they are seldom names."""

from functools import cache
from os.path import dirname, join

from ptnlp.text.tokenizer.tokens import Token

STARTERS_FILE = join(dirname(__file__), "starters.txt")


@cache
def _starters() -> frozenset[str]:
    with open(STARTERS_FILE, encoding="utf-8") as lines:
        return frozenset(" ".join(line for line in lines if line[0] != "#").split())


def is_starter(token: Token) -> bool:
    word = token.plain
    if not word[0].isupper() or (word.isupper() and len(word) > 1):
        return False
    has_clitic = "-" in word and bool(token.words)
    return has_clitic or word.endswith("mente") or word.lower() in _starters()

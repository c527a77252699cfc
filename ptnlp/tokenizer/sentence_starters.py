"""Sentence starters: words that are seldom names, so that their capital signals a new sentence."""

from ptnlp.tokenizer.tokens import Token
from ptnlp.tokenizer.wordlists import learned_words

STARTERS_FILE = "starters.txt"


def is_starter(token: Token) -> bool:
    word = token.plain
    if not word[0].isupper() or (word.isupper() and len(word) > 1):
        return False
    has_clitic = "-" in word and bool(token.words)
    return has_clitic or word.endswith("mente") or word.lower() in learned_words(STARTERS_FILE)

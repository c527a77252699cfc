"""Whether a hyphen at the end of a line belongs to the word, or only marks where it was broken."""

import re

from ptnlp.tokenizer.multiword_tokens import possible_words
from ptnlp.tokenizer.wordlists import learned_words, word_set

HYPHENS_FILE = "hyphens.txt"

_FIRST_ELEMENTS = word_set(
    "ex vice pré pós pró recém além aquém grã grão bem sem guarda porta norte latino luso"
)
_LAST_ELEMENTS = word_set(
    """feira feiras chefe chefes geral gerais chave chaves mor mirim americano americana americanos
    americanas brasileiro brasileira brasileiros brasileiras presidente executivo executiva
    ministro ministra lei base padrão símbolo alvo sede prima primas"""
)
_LINKS = word_set("de do da dos das a à o os e em")
# No syllable ends here: a consonant goes with the vowel after it, as in `su-la-no`.
_NO_SYLLABLE_BREAK = re.compile(
    r"[b-df-hj-np-tv-z]-[aeiouáéíóúâêô]|(?:r|nti|emi)-h|([ai])-\1|ão-|ões-"
)
# An accent falls on one of a word's last three syllables, so `teórico-prática` is two words.
_TWO_STRESSES = re.compile(r"[áéíóúâêô]\w*[^aeiou-][aeiou]+s?-\w*[aeiouá-ú][^aeiou]+[aeiou]")
_VOWEL = re.compile("[aeiouyà-ú]")
# These are far more often a word's last syllable than a pronoun.
_RARELY_PRONOUNS = re.compile(r"(?:[mt]|lh)[oa]s?|vos")
_LAST_WORD = re.compile(r"[\w-]*$")
_FIRST_WORD = re.compile(r"\w+(?:-\w+)*")
_ADDRESS = re.compile(r"://|www\.|\w@")


def keeps_hyphen(before: str, after: str) -> bool:
    """`before` and `after` are the text on either side of the hyphen, up to white space."""
    last, first = _LAST_WORD.search(before), _FIRST_WORD.match(after)
    if not (last and first) or _ADDRESS.search(before + after):
        return True
    left, right = last[0].lstrip("-_"), first[0].rstrip("_")
    if not (left[-1:].isalpha() and right[:1].isalpha()):
        return True
    if left[-1].isupper() != right[0].isupper() and len(left) > 1:
        return True  # `anti-Trump`, `PT-sp`
    if right.istitle() and len(right) > 1:
        return True
    is_capitals, left, right = right.isupper(), left.lower(), right.lower()
    if is_capitals and not (_VOWEL.search(left) and _VOWEL.search(right)):
        return True  # `PUC-SP`
    known = learned_words(HYPHENS_FILE)
    ending, opening = left.rpartition("-")[2], right.partition("-")[0]
    if f"{left}-{right}" in known or f"{ending}-{opening}" in known:
        return True
    if left + right in known or ending + opening in known:
        return False
    return looks_hyphenated(left, right)


def looks_hyphenated(left: str, right: str) -> bool:
    """Guess by rule whether two lower-case parts need a hyphen. hyphens.txt has the exceptions."""
    ending, opening = left.rpartition("-")[2], right.partition("-")[0]
    words = possible_words(f"{left}-{right}")
    if words and (opening in words[1:] or ending in words[1:]):
        if opening in ("lo", "la", "los", "las"):
            return ending[-1] in "áêíôi" or ending.endswith(("mo", "no", "vo"))
        if opening in ("o", "a", "os", "as") and ending[-1] in "iu":
            return ending[-2:] in ("ou", "eu", "iu", "ei")
        is_subjunctive = opening == "se" and ending[-1] == "s" and ending[-2:] not in ("ôs", "is")
        return not (is_subjunctive or _RARELY_PRONOUNS.fullmatch(opening))
    return (
        ending in _FIRST_ELEMENTS
        or opening in _LAST_ELEMENTS
        or (ending in _LINKS and ending != left and len(opening) > 3)
        or (opening == "de" and opening != right and not words)
        or bool(_TWO_STRESSES.search(f"{ending}-{opening}"))
        or bool(_NO_SYLLABLE_BREAK.search(f"{ending[-3:]}-{opening[0]}"))
    )

"""Tokens that are several words: contractions, and verbs with clitic pronouns."""

import re
from collections.abc import Sequence

from ptnlp.tokenizer.homographs import context_test

Words = tuple[str, ...]


def _inflected(*stems: str) -> list[str]:
    """The masculine and feminine, singular and plural, of determiners given in the masculine."""
    return [form + s for stem in stems for form in (stem, stem[:-1] + "a") for s in ("", "s")]


def _fused(preposition: str, onset: str, seconds: Sequence[str]) -> dict[str, Words]:
    return {onset + second: (preposition, second) for second in seconds}


_ARTICLES = _inflected("o")
_INDEFINITES = ["um", "uma", "uns", "umas"]
_PRONOUNS_AND_DEMONSTRATIVES = [
    *_inflected("ele", "este", "esse", "aquele"),
    "isto",
    "isso",
    "aquilo",
]
_OTHER_INDEFINITES = [*_inflected("outro"), "algum", "alguma", "alguns", "algumas"]

# Contractions that writers all but always make, so their two words can be joined again.
_OBLIGATORY = {
    **_fused("de", "d", [*_ARTICLES, *_PRONOUNS_AND_DEMONSTRATIVES, "aqui", "aí", "ali"]),
    **_fused("em", "n", [*_ARTICLES, *_PRONOUNS_AND_DEMONSTRATIVES, *_INDEFINITES]),
    **_fused("por", "pel", _ARTICLES),
    **_fused("a", "a", ["o", "os"]),
    **{"à" + second[1:]: ("a", second) for second in ["a", "as", *_inflected("aquele"), "aquilo"]},
}
_CONTRACTIONS = {
    **_OBLIGATORY,
    **_fused("de", "d", [*_INDEFINITES, *_OTHER_INDEFINITES, "antes"]),
    **_fused("em", "n", _OTHER_INDEFINITES),
    "comigo": ("com", "mim"),
    "contigo": ("com", "ti"),
    "conosco": ("com", "nós"),
    "connosco": ("com", "nós"),
    "consigo": ("com", "si"),
    "convosco": ("com", "vós"),
}
_JOINED = {words: token for token, words in _OBLIGATORY.items()}

_PERSONAL = ["me", "te", "se", "nos", "vos", "lhe", "lhes"]
_COMBINED = _inflected("mo", "to", "lho")
CLITICS = frozenset([*_PERSONAL, *_COMBINED, *_inflected("o", "lo", "no")])

# The pronoun `o` is `lo` after a verb that lost its last consonant, and `no` after a nasal.
_PRONOUNS = rf"""
    (?: (?<=[aeiouáéêíóômrsz]) (?:-se)? - (?:{"|".join(_PERSONAL)}|lh[oa]s?|[nv]o-l[oa]s?)
      | (?<=[aeiouáéêíóô]) -l?[oa]s? | (?<=[aei]r) -l?[oa]s?
      | (?:(?<=m)|(?<=ão)|(?<=õe)) -n[oa]s?
      | (?:(?<=[aeiáê])|(?<=[oei]u)|(?<=[aei][mrz])) -[mt][oa]s? )
    (?:-[oa]s?)?"""
_FUTURE_ENDINGS = "ei|ás|á|emos|eis|ão|ia|ias|íamos|íeis|iam"
_VERB_WITH_CLITICS = (
    rf"(?ix) ((?:[^\W\d_]{{2,}}-)??(?:[^\W\d_]{{2,}}|é)) ({_PRONOUNS}) (?:-({_FUTURE_ENDINGS}))?"
)
_UNACCENTED = str.maketrans("áêíôÁÊÍÔ", "aeioAEIO")
_LONGEST_VERB = 60


def split_words(tokens: Sequence[str]) -> dict[int, Words]:
    """Map the position of each multiword token in a sentence to its words."""
    return {
        position: words
        for position, token in enumerate(tokens)
        if (words := possible_words(token))
        and ((test := context_test(token)) is None or test(tokens, position))
    }


def may_hold_contraction(tokens: Sequence[str]) -> bool:
    return not _CONTRACTIONS.keys().isdisjoint(map(str.lower, tokens))


def possible_words(token: str) -> Words:
    """Return the words that a token may stand for, or () if it is always a single word."""
    if words := _CONTRACTIONS.get(token.lower()):
        if token.islower():
            return words
        if token.isupper() and len(token) > 1:
            return tuple(word.upper() for word in words)
        # Mixed case, as in `DoS` or `NaS`, makes it a name.
        return (words[0].capitalize(), *words[1:]) if token.istitle() else ()
    return _verb_and_clitics(token) if "-" in token and len(token) <= _LONGEST_VERB else ()


def join_contraction(first: str, second: str) -> str | None:
    """The token that two words are usually written as, in their case."""
    token = _JOINED.get((first.lower(), second.lower()))
    if token is None or first.islower():
        return token
    return token.upper() if first.isupper() and second.isupper() else token.capitalize()


def _verb_and_clitics(token: str) -> Words:
    match = re.fullmatch(_VERB_WITH_CLITICS, token)
    if not match:
        return ()
    verb, pronouns, ending = match.groups()
    clitics = pronouns[1:].split("-")
    # A capital after the hyphen is a label and not a pronoun, as in `vitamina-A` and `TV-A`.
    if not pronouns.islower() and not (token.isupper() and len(verb) + len(pronouns) > 4):
        return ()
    if ending:
        if verb[-1] not in "rR":
            if clitics[0].lower() not in _inflected("lo"):
                return ()
            verb = verb[:-1] + verb[-1].translate(_UNACCENTED) + ("R" if ending.isupper() else "r")
        verb += ending
    return (verb, *clitics)

"""Which of a document's names are variants of one name."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import islice
from typing import NamedTuple

from ptnlp.query.person_names import PARTICLES, PersonName, Title, are_two_people, parse_name
from ptnlp.query.selection import folded, is_of_class

PERSON_CLASSES = ("pessoa", "per", "person")
BODY_CLASSES = ("organizacao", "org", "organization", "organisation")
# A son bears his father's name and one of these.
GENERATIONS = frozenset(("filho", "junior", "jr", "neto", "sobrinho", "ii", "iii", "iv"))
# Only a word for a kind of body stands for a longer name: `Globo` is not `Globo Esporte`.
_KINDS = """
academia agencia assembleia associacao autoridade banco camara centro comando comissao comite
companhia confederacao congresso conselho corte cpi departamento empresa escola exercito faculdade
federacao fundacao fundo governo hospital instituto laboratorio liga marinha mesa ministerio museu
observatorio ordem organizacao parlamento partido prefeitura procuradoria secretaria senado
sindicato supremo tribunal universidade
"""
KINDS = frozenset(_KINDS.split())
_LEGAL_FORMS = ("s.a", "s/a", "sa", "ltda", "lda", "ltd", "inc", "corp", "plc")
LEGAL_FORMS = {form + dot for form in _LEGAL_FORMS for dot in ("", ".")}
# The whole of which the federal and state prosecutors are parts.
NEVER_SHORT = (("ministerio", "publico"),)
# No short name is as long as this.
MOST_WORDS = 20
# A name is not placed if each of its words is in more of its document's names than this.
MOST_CANDIDATES = 200

Words = tuple[str, ...]


class FullName(NamedTuple):
    # Names with one key are counted together, in whichever document they are.
    key: Words
    spelling: str


def full_names(spellings: Sequence[str], label: str) -> list[FullName]:
    """The name for each of a class's spellings, which come in the order of their document."""
    if is_of_class(label, PERSON_CLASSES):
        return _people(list(map(parse_name, spellings)))
    names = [FullName(tuple(folded(spelling).split()), spelling) for spelling in spellings]
    return _bodies(names) if is_of_class(label, BODY_CLASSES) else names


def _people(names: list[PersonName]) -> list[FullName]:
    titles: dict[Words, frozenset[Title]] = defaultdict(frozenset)
    spellings: dict[Words, str] = {}
    # Lone names whose titles show that two people bear them.
    shared: set[Words] = set()
    for name in (name for name in names if name.is_personal):
        if len(name.words) == 1 and are_two_people(name.titles, titles[name.words]):
            shared.add(name.words)
        titles[name.words] |= name.titles
        spellings.setdefault(name.words, name.spelling)
    # For each word, the names that have it and that no other name holds.
    longest: dict[str, list[Words]] = defaultdict(list)
    holders: dict[Words, list[Words]] = {}
    for words in sorted(titles, key=len, reverse=True):
        candidates = min((longest[word] for word in words), key=len)
        candidates = candidates if len(candidates) <= MOST_CANDIDATES else []
        holders[words] = list(islice((x for x in candidates if _holds(x, words)), 2))
        if not holders[words]:
            for word in set(words):
                longest[word].append(words)

    def full_name(name: PersonName) -> FullName:
        words = name.words
        if not name.is_personal:
            # An office alone is held by many, so it is joined with nothing.
            return FullName((name.written,) if name.is_office else words, name.spelling)
        own = name.titles if words in shared else titles[words]
        held = holders[words] if own or words not in shared else []
        if len(held) == 1 and not are_two_people(own, titles[held[0]]):
            return FullName(held[0], spellings[held[0]])
        kept = [t for t in own if len(words) == 1 and (words in shared or not t.is_office)]
        key = (*sorted(f"{title.name}/{title.gender}" for title in kept), *words)
        return FullName(key, name.written if kept else name.spelling)

    return list(map(full_name, names))


def _holds(longer: Words, short: Words) -> bool:
    """Whether a person's name has all the words of a shorter one, in the same order."""
    if len(short) > 1 and longer[-1] in GENERATIONS and short[-1] != longer[-1]:
        return False
    # What follows `bin` is the father's name.
    if longer[-len(short) - 1 :] in (("bin", *short), ("ibn", *short)):
        return False
    remaining = iter(longer)
    return not PARTICLES.issuperset(short) and all(word in remaining for word in short)


def _bodies(names: list[FullName]) -> list[FullName]:
    """A body is shortened to its first words, once named: `Brasil` is not `Banco do Brasil`."""
    firsts: dict[Words, FullName] = {}
    for name in names:
        firsts.setdefault(name.key, name)
    places = {key: place for place, key in enumerate(firsts)}
    # For the first words of names, the longest names that begin with them.
    longest: dict[Words, list[Words]] = defaultdict(list)
    for key in sorted(firsts, key=len, reverse=True):
        if key not in longest:
            for length in range(1, min(len(key), MOST_WORDS)):
                longest[key[:length]].append(key)

    def full_name(name: FullName) -> FullName:
        key = name.key
        if len(held := longest.get(key, [])) != 1 or key in NEVER_SHORT or key[-1] in LEGAL_FORMS:
            return name
        is_same = len(key) > 1 or key[0] in KINDS or " ".join(held[0][1:]) in LEGAL_FORMS
        return firsts[held[0]] if is_same and places[held[0]] < places[key] else name

    return list(map(full_name, names))

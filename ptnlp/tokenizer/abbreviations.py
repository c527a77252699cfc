"""Abbreviations, which keep their full stop, grouped by whether they can end a sentence."""

from enum import Enum, auto

import regex


class Abbreviation(Enum):
    # Comes before a name or a number, so it hardly ever ends a sentence: `Dr.`, `pág.`.
    LEADING = auto()
    # Often ends a sentence, with no second full stop: `etc.`, `Ltda.`, `a.C.`.
    TRAILING = auto()
    # An initial or, at the end of a sentence, a letter and a stop: `J.`.
    INITIAL = auto()
    # At the end of a sentence, a word and a stop: `mar.`, `min.`, `3º.`.
    DOUBTFUL = auto()


_LEADING = """
    sr sra srs sras srta snr snra dr dra drs dras prof profa profs profª drª srª dr.ª sr.ª prof.ª
    eng engª engº eng.º eng.ª arq arqt adv exmo exma exmos exmas ilmo ilma excia revmo revdo
    pe fr mons sto sta st mr mrs mme mlle gen gal ten sgt maj alm cmdt brig dep sen gov pres
    des desemb rel av avda al trav tv pça pç rod estr lgo ed edif apto apt ap aptº cj conj bl qd
    art arts parág p pp pg pgs pag pags pág págs fl fls vol vols fig figs tab séc sécs sec
    c d e j r eg n nº n.º nºs n° nr nro núm tel tels telef cel cx cód proc doc docs dec resol
    aprox cf cfr vs v vd ex p.ex p.e i.e e.g op cit obs ref refs org orgs coord trad
    dept depto dpto univ fac inst hosp assoc fund secr adm esq dir dto
    resp aresp eresp agrg agint agr edcl embs emb súm cív crim publ julg trib subst
    desa desª relª desembª minª exmº exmª ilmº ilmª depª pref cmte sarg ten-cel tte"""
_TRAILING = """
    etc ltda lda cia jr inc corp co ltd bros ibid ib id ss segs sgs hab exa exª ex.ª exas sª s.ª
    ph.d"""
_DOUBTFUL = """
    jan fev mar abr mai jun jul ago set out nov dez seg ter qua qui sex sáb sab dom
    min máx mín hs hrs cap caps col rev ver par num tel liv lat ing port adj"""
# Titles when capitalised: ministro, capitão, vereador, reverendo.
_LEADING_IF_CAPITALISED = frozenset(["min", "cap", "ver", "rev"])
ALSO_NAMES = frozenset(["Gal", "Sen", "Ed", "Al", "Bel", "Fed", "Col"])
# Kinds of court case, which come before a number.
_CASES = frozenset(["RE", "ARE", "HC", "RHC", "RMS", "ADI", "ADIn", "ADPF", "AI", "RR", "AIRR"])
# Abbreviations only in this casing: meritíssimo, agravo, acórdão, resolução, cabo.
_LEADING_AS_SPELLED = frozenset(["MM", "Mm", "MMª", "MMº", "Ag", "Ac", "Res", "Reg", "Cons", "Cb"])
# Abbreviations even in capitals. Other short ones (`TV`, `PE`, `PP`) are often acronyms.
_NEVER_ACRONYMS = frozenset(
    ["sr", "sra", "srs", "dr", "dra", "av", "jr", "art", "fl", "fls", "des", "rel", "dep", "pág"]
)

_KINDS = {
    **dict.fromkeys(_LEADING.split(), Abbreviation.LEADING),
    **dict.fromkeys(_TRAILING.split(), Abbreviation.TRAILING),
    **dict.fromkeys(_DOUBTFUL.split(), Abbreviation.DOUBTFUL),
}
_DOTTED = regex.compile(r"(?:\p{L}\.)+\p{L}|V\.[ES]\p{L}{1,4}")


def abbreviation_kind(stem: str) -> Abbreviation | None:
    """Classify the word before a full stop; None means that the stop is a separate token."""
    lower = stem.lower()
    if len(stem) == 1 and stem.isupper():
        return Abbreviation.INITIAL if stem.isascii() or stem == "Á" else None
    if stem in ALSO_NAMES or stem in _CASES:
        return Abbreviation.DOUBTFUL
    if stem in _LEADING_AS_SPELLED or stem in ("MIN", "SEN"):
        return Abbreviation.LEADING
    if kind := _KINDS.get(lower):
        if stem.istitle() and lower in _LEADING_IF_CAPITALISED:
            return Abbreviation.LEADING
        is_acronym = stem.isupper() and len(stem) < 4 and lower not in _NEVER_ACRONYMS
        return Abbreviation.DOUBTFUL if is_acronym else kind
    if "." in stem and _DOTTED.fullmatch(stem):
        return Abbreviation.TRAILING
    is_ordinal = stem[:1].isdigit() and stem[-1] in "ºª"
    is_letter = len(stem) == 1 and stem in "bfghklqst"
    return Abbreviation.DOUBTFUL if is_ordinal or is_letter else None

"""The regular expressions that split a run (text without white space) into tokens."""

from itertools import accumulate, pairwise

import regex

from ptnlp.corpus.normalisation import plain_spelling
from ptnlp.tokenizer.abbreviations import abbreviation_kind

DOMAINS = (
    "com|org|net|gov|edu|mil|int|info|biz|pt|br|ao|mz|cv|eu|uk|fr|es|it|io|ly|gl|co|tv|fm|app|dev"
)
_SUFFIXES = rf"{DOMAINS}|html?|php|aspx?|pdf|docx?|xlsx?|txt|csv|jpe?g|png|gif|zip|exe|mp[34]"
_HOST = rf"(?:\w[\w-]{{0,62}}\.){{1,8}} (?:{_SUFFIXES}) (?![\w-]) (?:\.[a-z][a-z]\b)?"
_PATH = r"(?: [!\#-'*-;=?-Z\\^-~\w] | \([\w,.-]{0,200}\) )* (?<![.,;:!?'*])"
_LETTERS = r"[^\W_]+"
# A hyphen before a time of day is a dash.
_HYPHEN = r"[-‐‑] (?!\d\d?h(?:\d\d)?\b)"
_JOINT = rf"(?: {_HYPHEN} | ['’´] | _+ | (?<=\p{{Lu}})&(?=\p{{Lu}}) | (?<=\d)[.,](?=\d) )"
_WORD = rf"{_LETTERS} (?:{_JOINT}{_LETTERS})*"
# A number's sign, but not before a year or ordinal. An en dash needs a decimal or a percentage.
_SIGN = r"""(?: (?<![^(\[:=$*"«“]) (?: [-+−] (?!(?:1[5-9]|20)\d\d(?![.,]?\d|%) | \d+\.?[ºª](?!C))
                                    | –(?=\d{1,9}(?:,\d|%)) ) )?"""
_KINDS_OF_NUMBER = {
    "the number of 25km": r"\d{1,9} (?:[.,]\d{1,9}){0,4} (?=(?i:km|kg|min|cc)\b)",
    "the number of 1,80m": r"\d{1,9} , \d{1,9} (?=m\b)",
    "3.º": r"\d{1,9} \.? [ºª°] (?:s\b)? (?![CF]\b) (?:-\w+)*",
    "the number of 5°C": r"\d{1,9} (?:[.,]\d{1,9})? (?=[º°][CF]\b)",
    "1.250,90, 14h30": rf"\d+ (?:[.,:/$-]\d+)* (?:-?{_WORD})?",
}

# The first match wins; the keys are only documentation. Any repetition that can be followed by a
# failure is bounded, to keep the time linear.
_KINDS_OF_TOKEN = {
    # These two are shortcuts for the commonest tokens.
    "a plain word": r"""\p{L}++ (?:-\p{Ll}++)*+ (?=\.?(?:[,;!?"”»)]|$))""",
    "a plain mark": r"""[,!?"“”«»()%] | \.$""",
    "ana@exemplo.pt": r"\w[\w.+-]{0,63} @ [\w-]{1,63} (?:\.[\w-]{1,63})+",
    "https://exemplo.pt/a": rf"(?i:https?://|ftp://|www\.) {_PATH} (?:\.?…$)?",
    "exemplo.pt/a, nota.pdf": rf"{_HOST} (?:/{_PATH})?",
    "#tema, @conta, $PETR4": r"[\#@]\w+ | \$[A-Z]{2}\w*",
    "R$": r"(?:[A-Z]{1,3}|N?C[rz]|r|us)\$",
    "n.º, Sr.ª": r"(?:[nNS]|[DS]ra?|[Pp]rof|[Ee]ng|[Ee]x)\.[ºª°]s? | [nN][º°]s?(?!\p{L})",
    "p.ex, V.Exa": r"(?i:p\.ex|ph\.d)\b | V\.[ES]\p{L}{1,4}(?=\.|$)",
    "S.Bento": r"(?:\p{Lu}\.){1,4} \p{Lu}\p{Ll}+ (?:-\p{L}+)*",
    "a.C": r"(?:\p{L}\.){1,12} \p{L} \b",
    "km/h, p/": r"(?i:e/ou|km/h|m/s|s/a|n/d|s/n[º°]?)\b | [cpsCP]/(?=$|\p{L}{2})",
    "-0,90": rf"{_SIGN} (?=\d) (?:{'|'.join(_KINDS_OF_NUMBER.values())})",
    "°C": r"[º°][CF]\b",
    "d', C++": r"[dDnNlL]['’]$ | C(?:\+\+|\#)",
    "a plural before a dash": r"\p{Ll}{2,30}(?:ões|ães) (?=-\p{Lu}\p{Ll})",
    "guarda-chuva, aluno(s)": rf"{_WORD} (?:\((?:[aos]|[aeo]s)\))?",
    ":-)": r"^(?:[:;=]-?[()DPp]+|<3)$",
    "=>, ¹², ##": r"[-=]{1,2}> | [⁰¹²³⁴-⁹]+ (?:[,˒⁻–-][⁰¹²³⁴-⁹]+)* | \#{2,} | ```",
    "..., --, ***": r"\.{2,} | -{2,} | '' | `` | (?P<rule>[*=_~$])(?P=rule)+",
    "&amp;": r"&(?:amp|quot|lt|gt);",
    "any other character": ".",
}
_TOKEN = regex.compile("|".join(_KINDS_OF_TOKEN.values()), regex.VERBOSE | regex.DOTALL)
_ADDRESS = regex.compile(
    rf"[\w.+-]{{0,64}}@\w | (?i:\w{{1,9}}://|www\.) | {_HOST}(?:/|$)", regex.VERBOSE
)
# Characters that may combine with the previous one, or may not be in NFC.
_NEEDS_CLUSTERS = regex.compile(r"[^!-~¡-¬®-ɏ‐-‧€]")
# A grapheme cluster, with any invisible characters next to it. Flags are matched first, because \X
# takes quadratic time on a row of them.
_CLUSTER = regex.compile(r"\p{Cf}*+(?:\p{Regional_Indicator}{1,2}|\X)[\p{Cf}\p{M}]*|\p{Cf}+")


def cut_tokens(run: str) -> list[str]:
    """Return tokens that add up to the run. An accent or emoji modifier stays with its base."""
    if run.isalpha():
        return [run]
    if not _NEEDS_CLUSTERS.search(run):
        return _cut_plain(run)
    clusters, bases = [], ""
    for cluster in _CLUSTER.findall(run):
        plain = plain_spelling(cluster) or cluster
        # A ligature is several letters.
        base = plain if plain.isascii() and plain.isalpha() else plain[0]
        clusters += [cluster, *[""] * (len(base) - 1)]
        bases += base
    ends = accumulate(map(len, _cut_plain(bases)), initial=0)
    return [piece for start, end in pairwise(ends) if (piece := "".join(clusters[start:end]))]


def _cut_plain(run: str) -> list[str]:
    pieces: list[str] = []
    for match in _TOKEN.finditer(run):
        piece = match[0]
        if piece in (".", "..") and pieces and abbreviation_kind(pieces[-1]):
            pieces[-1] += "."
            piece = piece[1:]
        if piece:
            pieces.append(piece)
    return pieces


def is_address(token: str) -> bool:
    """Whether it is a URL, an e-mail address or an @handle."""
    return bool(_ADDRESS.match(token))

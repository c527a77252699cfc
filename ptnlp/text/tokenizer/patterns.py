"""Where a run of text without white space parts into tokens."""

import unicodedata
from itertools import accumulate

import regex

from ptnlp.text.tokenizer.abbreviations import abbreviation_kind

_SUFFIXES = (
    "com|org|net|gov|edu|mil|int|info|biz|pt|br|ao|mz|cv|eu|uk|fr|es|it|io|ly|gl|co|tv|fm|app|dev"
    "|html?|php|aspx?|pdf|docx?|xlsx?|txt|csv|jpe?g|png|gif|zip|exe|mp[34]"
)
# Every repetition that can fail at its end is bounded, which keeps the time linear.
_TOKEN = regex.compile(
    rf"""
      \w[\w.+-]{{0,63}} @ [\w-]{{1,63}} (?:\.[\w-]{{1,63}})+   # e-mail
    | (?: (?i:https?://|ftp://|www\.)
        | (?:\w[\w-]{{0,62}}\.){{1,8}} (?:{_SUFFIXES}) (?![\w-]) (?:\.[a-z][a-z]\b)? / )
      (?:[!\#-'*-;=?-Z\\^-~\w] | \([\w,.-]{{0,200}}\))* (?<![.,;:!?'*])         # URL
    | (?:\w[\w-]{{0,62}}\.){{1,8}} (?:{_SUFFIXES}) (?![\w-]) (?:\.[a-z][a-z]\b)?  # host or file
    | [\#@]\w+ | \$[A-Z]{{2}}\w*                                                # #tema @conta $PETR4
    | (?:[A-Z]{{1,3}}|N?C[rz]|r|us)\$                                          # R$
    | (?:[nN]|[DS]ra?|[Pp]rof|[Ee]ng|[Ee]x)\.[ºª°]s? | [nN][º°]s?(?!\p{{L}})   # n.º
    | (?i:p\.ex|ph\.d)\b | V\.[ES]\p{{L}}{{1,4}}(?=\.|$)
    | (?:\p{{Lu}}\.){{1,4}} \p{{Lu}}\p{{Ll}}+ (?:-\p{{L}}+)*                   # S.Bento
    | (?:\p{{L}}\.){{1,12}} \p{{L}} \b                                         # a.C
    | (?i:e/ou|km/h|m/s|s/a|s/n[º°]?)\b | [cps]/(?!\d)                         # km/h
    | \d{{1,9}} (?:[.,]\d{{1,9}}){{0,4}} (?=(?i:km|kg|min|cc)\b)               # 25 of 25km
    | \d{{1,9}} \.? [ºª°] (?:s\b)? (?![CF]\b) (?:-\w+)*                        # 3.º
    | \d+ (?:[.,:/$-]\d+)* (?:[^\W_]+(?:[-'’][^\W_]+)* | (?:-[^\W_]+)+)?       # 1.250,90 14h30
    | [º°][CF]\b
    | [^\W_]+ (?: (?:[-‐‑'’´]|_+|(?<=\p{{Lu}})&(?=\p{{Lu}})) [^\W_]+ | (?<=\d)[.,]\d+ )*
      (?: \((?:[aos]|[aeo]s)\) | (?<=\b[dDnNlL])['’]$ | (?<=\b[CF])(?:\+\+|\#) )?  # aluno(s)
    | ^(?:[:;=]-?[()DPp]+|<3)$                                                 # :-)
    | \.{{2,}} | -{{2,}} | '' | `` | (?P<rule>[*=_~])(?P=rule)+ | .
    """,
    regex.VERBOSE | regex.DOTALL,
)
# Anything that may belong with the character before it, or that is not in NFC.
_INTRICATE = regex.compile(r"[^!-~¡-¬®-ɏ‐-‧€]")
# A character as a reader sees it, with the invisible ones that cling to it.
_CLUSTER = regex.compile(r"\p{Cf}*+\X(?:[\p{Cf}\p{M}])*|\p{Cf}+", regex.DOTALL)
_INVISIBLE = regex.compile(r"\p{Cf}+")


def cut_tokens(run: str) -> list[str]:
    """The pieces, which add up to the run and never part an accent or an emoji from its base."""
    if not _INTRICATE.search(run):
        return _cut_plain(run)
    clusters = _CLUSTER.findall(run)
    bases = "".join([(plain_spelling(cluster) or cluster)[0] for cluster in clusters])
    ends = list(accumulate(map(len, _cut_plain(bases))))
    return ["".join(clusters[start:end]) for start, end in zip([0, *ends], ends, strict=False)]


def plain_spelling(text: str) -> str:
    """The text in NFC, less soft hyphens, joiners and the like."""
    return unicodedata.normalize("NFC", text if text.isprintable() else _INVISIBLE.sub("", text))


def _cut_plain(run: str) -> list[str]:
    pieces: list[str] = []
    for match in _TOKEN.finditer(run):
        piece = match[0]
        if piece == "." and pieces and abbreviation_kind(pieces[-1]):
            pieces[-1] += piece
        else:
            pieces.append(piece)
    return pieces

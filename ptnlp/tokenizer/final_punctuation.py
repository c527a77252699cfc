"""Whether punctuation ends a sentence. A "stop" is any final mark, such as `.`, `?` or `…`.

These rules and those for line breaks look ahead only as far as they must, and raise IndexError if
they need a token that has not arrived yet.
"""

import re

from ptnlp.corpus.spacing import FINAL_PUNCTUATION
from ptnlp.tokenizer.abbreviations import ALSO_NAMES, Abbreviation, abbreviation_kind
from ptnlp.tokenizer.closing_marks import (
    CLOSING_MARKS,
    EMPHASIS,
    is_emoji,
    opens_trailer,
    trailer_start,
)
from ptnlp.tokenizer.tokens import Token
from ptnlp.tokenizer.wordlists import LETTERED, NEVER_NAMES, UNFINISHED, learned_words

STARTERS_FILE = "starters.txt"
DASHES = frozenset(["-", "--", "---", "–", "—", "―"])
_ELLIPSES = frozenset(["..", "...", "…"])
_BRACKETS = frozenset("«“‘([{")
_OPENERS = _BRACKETS | _ELLIPSES | DASHES | EMPHASIS | frozenset([*"\"'¿¡>", "``"])
_CONTINUERS = frozenset(",;:.!?%")
_ITEM_NUMBER = re.compile(r"\d{1,3}(?:\.\d+)*(?:\.?[ºª°o])?(?:-[A-Z])?\.?|[IVXL]+\.?|[a-zA-Z]\.?")
_ITEM_NAMES = frozenset(["art.", "artigo", "§", "fig.", "figura", "tabela", "quadro"])
# How a Portuguese word ends, and most abbreviations do not.
_WORD_ENDING = re.compile(r"[aeiouáéêíóôã][sr]?$|[aeioué][lmz]$|ns$")
_LONGEST_RUN = 8
# The most tokens of trailers after a stop. A note mark such as `[3]` is three.
_LONGEST_TRAIL = 40


def stop_ends_sentence(tokens: list[Token], first: int, last: int) -> bool:
    """Whether the sentence that opens at `first` ends at `last`, a stop or a trailer of one."""
    following = tokens[last + 1].plain
    if tokens[last].spaced == ". " and last - first > 3 and following.istitle():
        return True  # By far the commonest case.
    stop = _stop_behind(tokens, first, last)
    if stop is None:
        if is_emoji(tokens[last]):
            return _emoji_ends(tokens, first, last)
        ends_aside = _closes_final_aside(tokens, first, last)
        return ends_aside and tokens[next_word(tokens, last + 1)].plain[0].isupper()
    if following in _CONTINUERS or opens_trailer(tokens, first, last + 1):
        return False
    if following in _ELLIPSES and not tokens[last].gap:
        return False
    if stop - first < 3 and _is_item_label(tokens[first : stop + 1]):
        return False
    word = next_word(tokens, last + 1)
    if tokens[stop].plain[0].isalnum() and tokens[stop].plain[-1] == ".":
        return _abbreviation_ends(tokens, first, stop, word)
    if following[0].isdigit() and last == stop and _cites_number(tokens, stop):
        return False
    if not tokens[last].gap and (last == stop or tokens[last].plain in CLOSING_MARKS - {"]"}):
        # A space was forgotten, unless this is a name such as `Yahoo!News` or `Node.JS`.
        return tokens[word].plain.istitle() and (
            tokens[stop - 1].plain.islower() or is_starter(tokens[word])
        )
    if tokens[word].plain[0].islower():
        is_bare = last == stop or is_emoji(tokens[last])
        return word == last + 1 and is_bare and _ends_before_lower_case(tokens, first, stop)
    return _mark_ends(tokens, tokens[stop].plain, last + 1, word)


def _stop_behind(tokens: list[Token], first: int, last: int) -> int | None:
    """Return the position of the stop at `last`, or before the trailers that end at `last`."""
    position = last
    while tokens[position].plain != "." and position > max(first, last - _LONGEST_TRAIL):
        if (start := trailer_start(tokens, first, position)) is None:
            break
        position = start - 1
    form = tokens[position].plain
    if form[-1] not in FINAL_PUNCTUATION:
        return None
    if form[0].isalnum():
        return position
    # `... e depois`, `(...)` and `(?)` end nothing.
    return position if position > first and tokens[position - 1].plain not in _BRACKETS else None


def _emoji_ends(tokens: list[Token], first: int, last: int) -> bool:
    """An emoji acts as a stop in `Que lindo 😊 Vamos?`, and as a word in `Eu ❤️ Lisboa`."""
    word = next_word(tokens, last + 1)
    if not tokens[word].plain[0].isupper():
        return False
    words = [token.plain for token in tokens[first:last] if token.plain[0].isalnum()]
    if not words or words[-1] in UNFINISHED or tokens[last - 1].plain in ",:":
        return False
    return is_starter(tokens[word]) or (len(words) > 2 and tokens[word + 1].plain.islower())


def _cites_number(tokens: list[Token], stop: int) -> bool:
    """Whether an unlisted abbreviation precedes a case or act number: `HC. 123 do STF`."""
    before = tokens[stop - 1].plain
    if tokens[stop].plain != "." or len(before) > 6 or not before.isalpha() or before.islower():
        return False
    if "\n" in tokens[stop].gap or (before.istitle() and _WORD_ENDING.search(before)):
        return False
    return "/" in tokens[stop + 1].plain or tokens[stop + 2].plain in ("/", "do", "da")


def _mark_ends(tokens: list[Token], mark: str, following: int, word: int) -> bool:
    """Whether a mark ends its sentence when what follows is not in lower case."""
    initial = tokens[word].plain[0]
    if initial in ",;.":
        return False
    if tokens[following].plain in ("(", "["):
        if initial in ")]":
            return mark == "."
        if not _opens_with_starter(tokens, word):
            return mark == "." and not _is_short_aside(tokens, word)
    is_ellipsis = mark != "." and mark[-1] in ".…"
    return initial.isalpha() or not is_ellipsis


def _closes_final_aside(tokens: list[Token], first: int, last: int) -> bool:
    """Whether this is the end of a remark such as `(risos)` that follows a finished sentence."""
    if tokens[last].plain != ")":
        return False
    for position in range(last - 1, max(first, last - 2 * _LONGEST_RUN), -1):
        if tokens[position].plain == "(":
            stop = _stop_behind(tokens, first, position - 1)
            return stop is not None and tokens[stop].plain in ".!?"
    return False


def is_starter(token: Token) -> bool:
    """Whether a word is seldom a name, so that its capital signals a new sentence."""
    word = token.plain
    if not word[0].isupper() or (word.isupper() and len(word) > 1):
        return False
    has_clitic = "-" in word and bool(token.words)
    return has_clitic or word.endswith("mente") or word.lower() in learned_words(STARTERS_FILE)


def next_word(tokens: list[Token], position: int) -> int:
    """Return the first position that is not an opening quote, bracket or dash."""
    limit = position + _LONGEST_RUN
    while tokens[position].plain in _OPENERS and position < limit:
        if tokens[position].spaced in ("** ", "*** "):
            break
        position += 1
    return position


def _is_item_label(tokens: list[Token]) -> bool:
    """`1.`, `IV.` and `Art. 5º.` belong with the text that they number."""
    forms = [token.plain for token in tokens]
    if forms[0].lower() in _ITEM_NAMES:
        del forms[0]
    return bool(_ITEM_NUMBER.fullmatch("".join(forms))) and forms[0] not in ("é", "É")


def _abbreviation_ends(tokens: list[Token], first: int, position: int, word: int) -> bool:
    following = tokens[word].plain
    if not following[0].isupper() and not _labels_item(tokens, first, word):
        return False
    kind = abbreviation_kind(tokens[position].plain[:-1])
    if tokens[position].plain[:-1] in ALSO_NAMES:
        # `Amartya Sen.` is a name, and `O Sen. Ivo Sá` a title.
        before = tokens[position - 1].plain if position - 1 > first else ""
        is_surname = before.istitle() and before.isalpha() and not before.startswith("Relator")
        # `Fed.` qualifies a title, as in `Dep. Fed.`; alone, it is the bank.
        is_bank = tokens[position].plain == "Fed." and not before.endswith(".")
        return is_surname or is_bank or (position > first and _opens_with_starter(tokens, word))
    if kind is Abbreviation.DOUBTFUL:
        return not tokens[position].plain[0].isdigit() or is_starter(tokens[word])
    if kind is Abbreviation.TRAILING:
        is_etc = tokens[position].plain.lower() in ("etc.", "a.c.", "d.c.")
        return is_starter(tokens[word]) or (is_etc and tokens[position + 1].plain != "(")
    if position == first:
        return False
    if kind is Abbreviation.INITIAL and tokens[position - 1].plain.lower() in LETTERED:
        return True
    if kind is Abbreviation.LEADING and following.lower() not in NEVER_NAMES:
        return False  # `Av. Nove de Julho`
    return tokens[position + 1].plain != "(" and _opens_with_starter(tokens, word)


def _labels_item(tokens: list[Token], first: int, position: int) -> bool:
    """Whether a list item such as `4)` starts here, with no open bracket before it."""
    if not tokens[position].spaced.isdecimal() or tokens[position + 1].plain != ")":
        return False
    return all(token.plain != "(" for token in tokens[first:position])


def _opens_with_starter(tokens: list[Token], word: int) -> bool:
    """`O tempo` opens a sentence, where `O Globo` and `Das Neves` are names."""
    if not is_starter(tokens[word]):
        return False
    return len(tokens[word].plain) > 3 or not tokens[word + 1].plain[0].isupper()


def _is_short_aside(tokens: list[Token], word: int) -> bool:
    """Whether this is a bracketed source or signature, which belongs to the previous sentence."""
    for position in range(word, word + _LONGEST_RUN):
        if tokens[position].plain == ")":
            return True
        if tokens[position].may_end and not tokens[position].plain[0].isalnum():
            break
    return False


def _ends_before_lower_case(tokens: list[Token], first: int, stop: int) -> bool:
    """Informal text starts sentences in lower case, but the stop may be an abbreviation's."""
    before = tokens[stop - 1].plain
    if tokens[stop].plain == ".":
        if before in CLOSING_MARKS or (len(before) > 3 and before.isdigit()):
            return True
        shortest = 4 if before.islower() else 6
        return len(before) >= shortest and bool(_WORD_ENDING.search(before[-3:]))
    # `Ah! que pena` is one sentence, so `!` and `?` end only one that began in lower case.
    return tokens[stop].plain in "!?" and tokens[first].plain[0].islower()

"""Numbers as Portuguese writes them, in digits or in words. Texts are in lower case, unaccented."""

import re
from decimal import Decimal

_UNITS = "um dois tres quatro cinco seis sete oito nove"
_TEENS = "dez onze doze treze catorze quinze dezesseis dezessete dezoito dezenove"
_TENS = "vinte trinta quarenta cinquenta sessenta setenta oitenta noventa"
_HUNDREDS = "duzent trezent quatrocent quinhent seiscent setecent oitocent novecent"
WORDS = {
    **{word: n for n, word in enumerate(f"{_UNITS} {_TEENS}".split(), 1)},
    **{word: 10 * n for n, word in enumerate(_TENS.split(), 2)},
    **{stem + end: 100 * n for n, stem in enumerate(_HUNDREDS.split(), 2) for end in ("os", "as")},
    **{"uma": 1, "duas": 2, "quatorze": 14, "dezasseis": 16, "dezassete": 17, "dezanove": 19},
    **{"cem": 100, "cento": 100},
}
# Largest first. `bilião` and `trilião` are absent: Portugal's press uses them on both scales.
SCALES: list[tuple[re.Pattern[str], int]] = [
    (re.compile(rf"(?<![a-z])(?:{names})(?![a-z])\.?"), 10**exponent)
    for names, exponent in (
        ("trilhao|trilhoes|tri", 12),
        ("bilhao|bilhoes|bi", 9),
        ("milhao|milhoes|mi", 6),
        ("mil", 3),
    )
]
# A dot that three digits follow parts thousands, and any other can only be a decimal point.
_DIGITS = re.compile(
    r"(?P<whole>[1-9][0-9]{0,2}(?:(?:\.[0-9]{3})+|(?: [0-9]{3})+)|[0-9]+)"
    r"(?:,(?P<fraction>[0-9]+))?|[0-9]+\.[0-9]{1,2}"
)
# A singular scale says that the dot is a decimal point, and the digits that it is not.
_EITHER_WAY = re.compile(r"\.[0-9]{3} ?(?:[a-z]+ao|bi|tri)\b")


def read_number(text: str) -> Decimal | None:
    """The number that the whole text states, if it states just one."""
    return None if _EITHER_WAY.search(text) else _scaled(text.strip(), 0)


def _scaled(text: str, level: int) -> Decimal | None:
    if level == len(SCALES):
        return _in_digits(text) if text[:1].isdigit() else _in_words(text)
    name, scale = SCALES[level]
    head, *tails = name.split(text, maxsplit=1)
    if not tails:
        return _scaled(text, level + 1)
    head, tail = head.strip(), tails[0].removeprefix(",").strip().removeprefix("e ")
    if head == "meio" or (not head and scale == 1000):
        factor: Decimal | None = Decimal("0.5" if head else 1)
    else:
        factor = _scaled(head, level + 1)
    if tail in ("", "meio"):
        rest: Decimal | None = Decimal(scale // 2 if tail else 0)
    else:
        rest = _scaled(tail, level + 1)
    # In `2 milhões e 300`, people mean 300 thousand as often as 300.
    if factor is None or rest is None or rest >= scale or 0 < rest < 1000 < scale:
        return None
    return factor * scale + rest


def _in_digits(text: str) -> Decimal | None:
    if not (match := _DIGITS.fullmatch(text)):
        return None
    if not match["whole"]:
        return Decimal(text)
    return Decimal(f"{re.sub('[. ]', '', match['whole'])}.{match['fraction'] or 0}")


def _in_words(text: str) -> Decimal | None:
    """A number below 1000: hundreds, tens and units, each at most once and in that order."""
    total, limit = 0, 1000
    for word in text.split(" e "):
        if (number := WORDS.get(word, limit)) >= limit:
            return None
        total += number
        limit = 100 if number >= 100 else 10 if number >= 20 else 0
    return Decimal(total)

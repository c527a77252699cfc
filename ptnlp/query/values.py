"""The date or the sum of money that a span states, where the span alone settles it."""

import re
from contextlib import suppress
from datetime import date
from decimal import Decimal
from functools import lru_cache

from ptnlp.corpus.normalisation import plain_spelling
from ptnlp.query.numbers import read_number
from ptnlp.query.selection import folded, is_of_class

# Longer than any sum written out in full, and than any number that arithmetic would round.
MOST_CHARACTERS = 300
MOST_DIGITS = re.compile(r"[0-9][0-9., ]{26}")
# Only in these classes is a bare `2021` a year, and `3/2021` a month.
TIME_CLASSES = ("tempo", "data", "date", "time")

_MONTHS = "janeiro fevereiro marco abril maio junho julho agosto setembro outubro novembro dezembro"
MONTHS = {name: n for n, month in enumerate(_MONTHS.split(), 1) for name in (month, month[:3])}
_BEFORE_DATE = re.compile(
    r"(?:(?:em|a|aos|n?o) )?"
    r"(?:(?:(?:segunda|terca|quarta|quinta|sexta)(?:[- ]feira)?|sabado|domingo),? )?"
    r"(?:dia |(?:mes|ano) de )?"
)
_HOUR = re.compile(r",? (?:[ap]?e?l?as? )?[0-9]{1,2}(?:[h:][0-9]{2}(?:min)?|h| horas?)$")
_JOINT = r"(?: de | ?[/,-] ?| )"
_NAMED_MONTH = re.compile(
    rf"(?:(?P<day>.+?){_JOINT})?(?P<month>{'|'.join(MONTHS)})\.?"
    rf"(?: do ano de |{_JOINT})(?P<year>.+)"
)
_DAY_FIRST = re.compile(
    r"(?P<day>[0-9]{1,2})[º°]?(?P<mark> ?[/.-] ?)(?P<month>[0-9]{1,2})(?P=mark)(?P<year>[0-9]{4})"
)
_YEAR_FIRST = re.compile(
    r"(?P<year>[0-9]{4})(?P<mark>[/.-])(?P<month>[0-9]{2})(?P=mark)(?P<day>[0-9]{2})"
)
_PARTIAL = re.compile(r"(?:(?P<month>[0-9]{1,2})/)?(?P<year>[12][0-9]{3})")

# A bare `$`, `libras` and `pesos` are absent, as each may be several things.
_CURRENCIES = {
    "BRL": r"r ?\$|reais|real",
    "EUR": r"€|euros?",
    "USD": r"(?:us ?\$|u\$s?)|dolar(?:es)?(?: (?:norte-)?americanos?| dos eua)?",
    "GBP": r"£|libras? esterlinas?",
    "CAD": r"c\$|dolar(?:es)? canad(?:ense|iano)s?",
    "AUD": r"au?\$|dolar(?:es)? australianos?",
    "CHF": r"francos? suicos?",
    "JPY": r"ienes?",
    "CNY": r"[iy]uan(?:s|es)?",
    "AOA": r"kz|kwanzas?",
    "MZN": r"meticais|metical",
}
_CURRENCY = re.compile(
    "|".join(
        rf"(?P<{code}>(?:^|(?<![a-z])(?:de )?)(?:{names}|{code.lower()})(?![a-z]| [cad]\w{{4}}))"
        for code, names in _CURRENCIES.items()
    )
)
_CENTS = re.compile(r"(.*(?:reais|real|euros?|dolar|dolares)) e (.+) (?:centavos?|centimos?)")
# Contracts and rulings repeat a sum in words.
_REPEATED = re.compile(r"(.+) \((.+)\)")


@lru_cache(maxsize=4096)
def read_value(text: str, label: str) -> str | None:
    """`2021-03-03`, `2021-03` or `2021` for a date, and the likes of `1250.90 BRL` for money."""
    if len(text) > MOST_CHARACTERS or MOST_DIGITS.search(text):
        return None
    text = " ".join(folded(plain_spelling(text)).split())
    return _date(text, is_of_class(label, TIME_CLASSES)) or _money(text)


def _date(text: str, is_time: bool) -> str | None:
    text = _HOUR.sub("", _BEFORE_DATE.sub("", text, count=1))
    match = _DAY_FIRST.fullmatch(text) or _YEAR_FIRST.fullmatch(text)
    match = match or _NAMED_MONTH.fullmatch(text) or (_PARTIAL.fullmatch(text) if is_time else None)
    # `dez mil` is a number, and no December.
    if not match or text.startswith("dez mil"):
        return None
    stated = map(match.groupdict().get, ("year", "month", "day"))
    numbers = [_date_number(part) for part in stated if part]
    year, month, day, *_ = *numbers, 1, 1
    # A shorter year may lack its century.
    if year >= 1000:
        with suppress(ValueError, OverflowError):
            return "-".join(date(year, month, day).isoformat().split("-")[: len(numbers)])
    return None


def _date_number(text: str) -> int:
    """0, which no date has, for anything else."""
    number = read_number(re.sub(r"(?<=[0-9])\.?[º°o]$", "", text.replace("primeiro", "um")))
    return MONTHS.get(text) or (int(number) if number and number == int(number) else 0)


def _money(text: str) -> str | None:
    repeated = _REPEATED.fullmatch(text)
    sums = set(map(_sum, repeated.groups() if repeated else [text]))
    if len(sums) > 1 or not (found := sums.pop()):
        return None
    amount, currency = found
    places = -int(amount.normalize().as_tuple().exponent)
    return f"{amount:.{max(places, 2) if places > 0 else 0}f} {currency}"


def _sum(text: str) -> tuple[Decimal, str] | None:
    cents: Decimal | None = Decimal(0)
    if match := _CENTS.fullmatch(text):
        text, cents = match[1], read_number(match[2])
    marks = list(_CURRENCY.finditer(text))
    currencies = {mark.lastgroup for mark in marks}
    if len(currencies) != 1 or any(m.start() and m.end() < len(text) for m in marks):
        return None
    amount = read_number(_CURRENCY.sub("", text))
    if amount is None or cents is None or cents >= 100:
        return None
    return amount + cents / 100, str(currencies.pop())

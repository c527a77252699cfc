"""The bundled rules `ids`: Brazil's and Portugal's identifiers, as people type them.

Where digits alone could be several things, the last word before them that names a kind decides.
"""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator
from itertools import filterfalse
from typing import NamedTuple

from stdnum import iban
from stdnum.br import cnpj, cpf
from stdnum.iso7064 import mod_97_10
from stdnum.pt import nif

from ptnlp.corpus.table import Table
from ptnlp.query.patterns.pattern import WordRange
from ptnlp.query.sentence_text import SentenceText
from ptnlp.tokenizer.token_patterns import DOMAINS

CUE_CHARACTERS = 50
_CUE = re.compile(
    r"""(?ix) \b(?: (?P<CPF>cpfs?) | (?P<CNPJ>cnpjs?)
    | (?P<NIF> nifs? | nipc | n\.i\.f | contribuintes? | pessoa\ colec?tiva
        | (?:n\.?[º°o]?\.?|número|identificação|id\.?)\ fiscal)
    | (?P<POSTCODE> cep | postal)
    | (?P<PHONE> tele?f?s? | tlf | tlm | telem | (?:tele)?fones? | telem[óo]ve(?:l|is) | fax
        | cel(?:ular(?:es)?)? | whats(?:app)? | zap | lig(?:ue|ar|a) | contac?t(?:os?|e|ar))
    | (?P<OTHER> rg | niss | pis | utente | fac?tura | encomenda | protocolo | refer[êe]ncia | ref)
    ) (?![^\W\d])"""
)
# What may part a cue from its own number: `fatura n.º`, `o RG dele é`, `Ref.ª MB:`.
_AFTER_CUE = re.compile(
    r"(?i)(?:[\W_ªº]|\b(?:n[.º°or]*|n[úu]m(?:ero)?|é|d?[eoa]|del[ea]|\w{1,3}(?=:))\b)*+"
)
_MONEY_BEFORE = re.compile(r"(?:[$€£]|\b(?:EUR|BRL|USD)) ?$")
_UNIT_AFTER = re.compile(
    r"(?i) ?(?:[$€£%]|(?:de )?(?:eur(?:os)?|reais|dólares|escudos|habitantes|pessoas|votos)\b)"
)
_DIGITS_BEFORE, _DIGITS_AFTER = re.compile(r"(?<!\d)\d{1,3} $"), re.compile(r" \d{3}(?!\d)")
_MAY_HOLD_NUMBER = re.compile(r"\d(?:\D{0,7}\d){6}|[./]\w{4}-\d\d|\b\w{12}\d\d\b")
_INNER_SIGN = re.compile(r"\w[.@:][\w/]")
# The tokenizer keeps an address whole.
_ADDRESS = re.compile(
    rf"""(?x) (?P<URL> (?i:https?://|ftp://|www\.) \w\S*
                    | (?:[\w-]++\.)+ (?:{DOMAINS}) (?:\.[a-z][a-z])? (?:/\S*)?)
    | (?P<EMAIL> [\w.+'-]++ @ (?:[\w-]++\.)++ [^\W\d_]{{2,}})"""
)
# One character for another, so that offsets hold.
_PLAIN = str.maketrans("\t\n\xa0\u2009\u202f\u2010\u2011\u2012\u2013\u2212", "     -----")


def _has_cpf_digits(number: str) -> bool:
    return cpf.is_valid(number) and len(set(number)) > 1


def _lost_zeros(is_valid: Callable[[str], bool], length: int) -> Callable[[str], bool]:
    """A spreadsheet drops the zeros that a number starts with."""
    return lambda number: is_valid(number.zfill(length))


def _has_case_digits(number: str) -> bool:
    """The check digits stand after the seventh, but are worked out as if they came last."""
    number = number.zfill(20)
    return bool(mod_97_10.is_valid(number[:7] + number[9:] + number[7:9]))


def _has_phone_length(number: str) -> bool:
    return 8 <= len(number.lstrip("0")) <= 15


class _Shape(NamedTuple):
    label: str
    # A space stands for any dot, hyphen, slash or space, or none. `_` is a real space.
    written: str
    # Takes the letters and digits alone.
    is_valid: Callable[[str], bool] = bool
    # Whether other numbers look the same: "always" needs a cue, and "often" no other kind's cue.
    is_ambiguous: str = "never"


_BR_LINE = r"(?:9 \d{4}|[2-5]\d{3}) \d{4}"
_PT_PHONE = r"(?:2\d|9[1236]|30|70|76|80)(?:[_.-]?\d){7}"
# Of two that cover the same text, the first wins.
_SHAPES = (
    _Shape("CASE", r"(?:\d{7} |\d{1,6}-_?)\d\d \d{4} \d \d\d \d{4}", _has_case_digits),
    _Shape("CNPJ", r"[\dA-Z]{2} [\dA-Z]{3} [\dA-Z]{3} [\dA-Z]{4} \d\d", cnpj.is_valid),
    _Shape("CPF", r"\d{3}\.\d{3}\.\d{3}-\d\d", _has_cpf_digits),
    _Shape("CPF", r"\d{3} \d{3} \d{3} \d\d", _has_cpf_digits, "often"),
    _Shape("CPF", r"\d{10}", _lost_zeros(_has_cpf_digits, 11), "always"),
    _Shape("CNPJ", r"\d{12,13}", _lost_zeros(cnpj.is_valid, 14), "always"),
    _Shape("NIF", r"PT_?\d{3} \d{3} \d{3}", nif.is_valid),
    _Shape("NIF", r"(?!9[1236])\d{3}_?\d{3}_?\d{3}", nif.is_valid, "often"),
    _Shape("NIF", r"\d{3} \d{3} \d{3}", nif.is_valid, "always"),
    _Shape("PHONE", rf"\(?(?:\+_?|00_?)?351\)? {_PT_PHONE}"),
    _Shape("PHONE", rf"\(?(?:\+_?|00_?)55\)? \(?0?[1-9]{{2}}\)? {_BR_LINE}"),
    _Shape("PHONE", r"(?:\+|\(\+)(?!351|55)[1-9](?:\)?[_.-]?\(?\d){7,14}", _has_phone_length),
    _Shape("PHONE", rf"\(0?(?:xx)?[1-9]{{2}}\) {_BR_LINE}|0[3589]00 \d{{2,4}} \d{{3,4}}"),
    _Shape("PHONE", r"(?:55_)?[1-9]{2}_(?:9_?\d{4}|[2-5]\d{3})[_-]?\d{4}", is_ambiguous="often"),
    _Shape("PHONE", r"(?:(?:55)?[1-9]{2} 9\d{4} |9\d{4}-)\d{4}", is_ambiguous="often"),
    _Shape("PHONE", r"(?:2\d|9[1236]|70|80)(?:[_-]?\d){7}", is_ambiguous="often"),
    _Shape("PHONE", rf"(?:0?[1-9]{{2}} )?{_BR_LINE}|{_PT_PHONE}", is_ambiguous="always"),
    _Shape("POSTCODE", r"[1-9]\d{3}-\d{3}|\d\d\.?\d{3}-\d{3}", is_ambiguous="often"),
    _Shape("POSTCODE", r"\d\d \d{3} \d{3}|[1-9]\d{3} \d{3}", is_ambiguous="always"),
)
_IBAN = re.compile(r"(?<![^\W_])(?i:iban)?(?=([A-Za-z]{2} ?\d\d(?:[ .-]?[^\W_]){11,30}))")


def _compile(shape: _Shape) -> re.Pattern[str]:
    """It looks ahead, so that a candidate that fails its check hides no other."""
    body = shape.written.replace(" ", "(?:_?[./-]_?|_{1,2})?").replace("_", " ")
    if shape.is_ambiguous == "never":
        joints, whole, fraction = ".-", "", ""
    else:
        # A comma between long numbers parts a list. Otherwise it is a decimal mark.
        joints = ".-" if shape.label == "PHONE" else "./-"
        whole, fraction = r"(?:(?<!\d,)|(?<=\d{3},)|(?<=-\d\d,))", r"|,\d\d?(?![\d.-]?\d)"
    opening = rf"(?=[\dA-Z(+])(?<![\d+])(?<!\d[{joints}]){whole}"
    return re.compile(rf"{opening}(?=({body})(?![{joints}]?\d|\w{fraction}))")


_COMPILED = [(shape, _compile(shape)) for shape in _SHAPES]


def find_identifiers(table: Table) -> Iterator[tuple[WordRange, str]]:
    """Every candidate with its class, overlapping or not."""
    for number, forms in enumerate(table.split(table.values("FORM"))):
        # Letters alone are no evidence, and most words are only that.
        joined = " ".join(filterfalse(str.isalpha, forms))
        for position, form in enumerate(forms) if _INNER_SIGN.search(joined) else ():
            if not form.isalpha() and (address := _ADDRESS.fullmatch(form)):
                yield (number, position, position + 1), str(address.lastgroup)
        if _MAY_HOLD_NUMBER.search(joined):
            written = SentenceText([table.text_of(number)])
            for start, end, label in _find_numbers(written.text.translate(_PLAIN)):
                words = bisect_right(written.ends, start), bisect_left(written.starts, end)
                yield (number, *words), label


def _find_numbers(text: str) -> Iterator[tuple[int, int, str]]:
    for shape, pattern in _COMPILED:
        for found in pattern.finditer(text):
            start, end = found.span(1)
            if shape.is_valid(re.sub(r"\W", "", found[1])) and _fits(shape, text, start, end):
                yield start, end, shape.label
    # The next word may pass for more of an IBAN, so each end is tried.
    for found in _IBAN.finditer(text):
        for edge in re.finditer(r"\w\b", found[1]):
            if edge.end() >= 15 and iban.is_valid(found[1][: edge.end()].replace(".", "")):
                yield found.start(1), found.start(1) + edge.end(), "IBAN"
                break


def _fits(shape: _Shape, text: str, start: int, end: int) -> bool:
    """Whether the words around the number allow it to be of this kind."""
    before = text[max(start - CUE_CHARACTERS, 0) : start]
    cues = list(_CUE.finditer(before))
    cue = cues[-1].lastgroup if cues else None
    if (
        before[-1:].isalpha()
        and before[-1] not in "ºª"
        and not (cues and before.endswith(cues[-1][0]))
    ):
        return False
    if shape.is_ambiguous == "never":
        return True
    if _MONEY_BEFORE.search(before) or _UNIT_AFTER.match(text, end):
        return False
    # A cue that another number follows was meant for that one, but may hold for a list.
    is_near = bool(cues) and not re.search(r"\d{3}", before[cues[-1].end() :])
    if cue == shape.label and (is_near or shape.is_ambiguous == "always"):
        return True
    # Further off, a cue rules out only a number that has the shape of its own kind.
    if is_near and not _AFTER_CUE.fullmatch(before, cues[-1].end()):
        own = (pattern.match(text, start) for other, pattern in _COMPILED if other.label == cue)
        is_near = any(found and found.end(1) == end for found in own)
    goes_on = _DIGITS_BEFORE.search(before) or _DIGITS_AFTER.match(text, end)
    is_part = goes_on and text[start:end].count(" ") > 1
    return shape.is_ambiguous == "often" and not is_near and not is_part

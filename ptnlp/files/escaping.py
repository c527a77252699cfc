"""A user's text made safe to show."""

import json
import re

_LINE_SPACE = re.compile(r"[\t-\r\x1c-\x1f\x85\u2028\u2029]+")
# Controls, the marks that turn the direction of what follows, and a file name's undecodable bytes.
_UNSAFE = re.compile(r"[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
# Spreadsheets take these, also at full width, for the start of a formula.
_FORMULA_SIGNS = tuple("=+-@＝＋－＠")


def on_one_line(text: str) -> str:
    """Tabs and line breaks become a space, and control characters their escapes, as in Python."""
    if text.isprintable():
        return text
    return _UNSAFE.sub(lambda unsafe: ascii(unsafe[0])[1:-1], _LINE_SPACE.sub(" ", text))


def as_cell(text: str) -> str:
    """A cell of TSV that is one line, and that a spreadsheet never takes for a formula."""
    text = on_one_line(text).strip()
    if text.startswith(_FORMULA_SIGNS):
        text = "'" + text
    return '"' + text.replace('"', '""') + '"' if '"' in text else text


def escaped_json(line: str) -> str:
    """A line of JSON with whatever would break it or drive a terminal escaped, as JSON allows."""
    if line.isprintable():
        return line
    return "".join(c if c.isprintable() else json.dumps(c)[1:-1] for c in line)

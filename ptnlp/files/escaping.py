"""Escaping a user's text for a terminal, a spreadsheet or JSON."""

import json
import re

_LINE_SPACE = re.compile(r"[\t-\r\x1c-\x1f\x85\u2028\u2029]+")
# Control characters, bidirectional overrides, and the undecodable bytes of a file name.
_UNSAFE = re.compile(r"[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
# A spreadsheet reads a cell that starts with one of these as a formula.
_FORMULA_SIGNS = tuple("=+-@＝＋－＠")


def on_one_line(text: str) -> str:
    """Tabs and line breaks become a space, and control characters their escapes, as in Python."""
    if text.isprintable():
        return text
    return _UNSAFE.sub(lambda unsafe: ascii(unsafe[0])[1:-1], _LINE_SPACE.sub(" ", text))


def as_cell(text: str) -> str:
    """A cell of TSV that is one line, and that a spreadsheet never takes for a formula."""
    text = (text if text.isprintable() else on_one_line(text)).strip()
    if text.startswith(_FORMULA_SIGNS):
        text = "'" + text
    return '"' + text.replace('"', '""') + '"' if '"' in text else text


def escaped_json(line: str) -> str:
    """Escape the characters that would break the line or control a terminal."""
    if line.isprintable():
        return line
    return "".join(c if c.isprintable() else json.dumps(c)[1:-1] for c in line)

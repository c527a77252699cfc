"""A user's text made safe to show."""

import re

_LINE_SPACE = re.compile(r"[\t-\r\x1c-\x1f\x85\u2028\u2029]+")
# Controls, the marks that turn the direction of what follows, and a file name's undecodable bytes.
_UNSAFE = re.compile(r"[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def on_one_line(text: str) -> str:
    """Tabs and line breaks become a space, and control characters their escapes, as in Python."""
    if text.isprintable():
        return text
    return _UNSAFE.sub(lambda unsafe: ascii(unsafe[0])[1:-1], _LINE_SPACE.sub(" ", text))

"""Refusing text that has been tokenized already."""

import re
from collections.abc import Iterable, Iterator

from ptnlp.text.errors import UserError

_HEAD_CHARACTERS = 1 << 16
_CONLLU_START = re.compile(
    r"""\s*+ (?: \#\ ?(?:global\.columns|sent_id|text|newdoc[ _]id|newpar\ id)\ =
               | (?:\#[^\n]*\n)*+ 1(?:-\d+)? (?:\t[^\t\n]+){9} )""",
    re.VERBOSE,
)
JSON_START = re.compile(r'\s*+(?:\[\s*+)?\{\s*+"[^"\n]*+"\s*+:')


def refusing_conllu(chunks: Iterable[str], source: str) -> Iterator[str]:
    head = ""
    for chunk in chunks:
        if len(head) < _HEAD_CHARACTERS:
            head += chunk
            if _CONLLU_START.match(head):
                message = (
                    "this is CoNLL-U already; give it to ptnlp-tag, "
                    "or get its text with ptnlp-convert --to text"
                )
                raise UserError(message, source, 1)
        yield chunk

"""Words that the text holds in pieces: broken at a line end, or with letters lost to U+FFFD."""

import re
from collections.abc import Iterator

from ptnlp.corpus.normalisation import plain_spelling
from ptnlp.corpus.spacing import LOST_LETTER
from ptnlp.tokenizer.hyphens import keeps_hyphen
from ptnlp.tokenizer.patterns import cut_tokens

SOFT_HYPHEN = "\u00ad"
_HYPHENS = f"-‐{SOFT_HYPHEN}"
AFTER_HYPHEN = rf"(?<=[\w\u0300-\u036f\ufffd][{_HYPHENS}])"
# The end of a line or of a page, and the next one's margin.
LINE_END = r"[ \t]{0,8}+(?>\r{0,3}\n|\r)(?:(?:\r?\n)?\f)?[ \t]{0,80}+"
# What more text could turn into a broken word.
MAY_BE_BROKEN = re.compile(rf"{AFTER_HYPHEN}[ \t\r\n\f]{{0,95}}\Z")
# One for each hyphen, since a literal is found much faster than a class.
_AT_LINE_END = [re.compile(rf"{hyphen}[ \t]{{0,8}}[\r\n]") for hyphen in _HYPHENS]
# Portuguese repeats a word's own hyphen on the next line.
_BREAK = re.compile(rf"([{_HYPHENS}]{LINE_END}-?)")
# `pré-⏎e pós-guerra`, or a dash that opens the next line.
_FALSE_BREAK = re.compile(rf"{LINE_END}(?=(?:e|ou)\Z|-(?![^\W_]))")
_LONGEST_PIECE = 2000


def may_hold_broken_word(text: str) -> bool:
    return any(pattern.search(text) for pattern in _AT_LINE_END)


def false_break(run: str) -> int:
    """Where a run that crosses a line end turns out to be two, or 0."""
    return match.end() if (match := _FALSE_BREAK.search(run)) else 0


def mended_pieces(run: str, pretokenized: bool) -> Iterator[tuple[str, str]]:
    """Each token of the run as it is read, and as it is written. The latter add up to the run."""
    parts = _BREAK.split(run)
    read = parts[0]
    # Where each character of `read` is in `run`.
    places = list(range(len(read)))
    done = len(read)
    for joint, part in zip(parts[1::2], parts[2::2], strict=True):
        if joint[-1] == "-" or (
            joint[0] != SOFT_HYPHEN and keeps_hyphen(_as_letters(read), _as_letters(part))
        ):
            read += joint[0].replace(SOFT_HYPHEN, "-")
            places.append(done)
        done += len(joint)
        read += part
        places += range(done, done + len(part))
        done += len(part)
    places.append(done)
    start = 0
    for piece in [read] if pretokenized else cut_tokens(read.replace("\ufffd", "ç")):
        stop = start + len(piece)
        # Escaped, a longer piece could make a line that our own readers refuse.
        step = _LONGEST_PIECE if "\ufffd" in read[start:stop] else len(piece)
        for left in range(start, stop, step):
            right = min(left + step, stop)
            yield read[left:right].replace("\ufffd", LOST_LETTER), run[places[left] : places[right]]
        start = stop


def mended_form(written: str) -> str:
    return "".join([read for read, _ in mended_pieces(written, pretokenized=True)])


def _as_letters(text: str) -> str:
    return plain_spelling(text).replace("\ufffd", "ç")

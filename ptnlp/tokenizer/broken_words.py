"""Repairing words that were hyphenated at a line end, or lost letters to U+FFFD."""

import re
from collections.abc import Iterator

from ptnlp.corpus.normalisation import plain_spelling
from ptnlp.corpus.spacing import LOST_LETTER
from ptnlp.tokenizer.hyphens import keeps_hyphen
from ptnlp.tokenizer.token_patterns import cut_tokens

# OCR programs write `¬` for a hyphen that only breaks a word.
_SOFT_HYPHENS = "\u00ad¬"
_HYPHENS = f"-‐{_SOFT_HYPHENS}"
AFTER_HYPHEN = rf"(?<=[\w\u0300-\u036f\ufffd][{_HYPHENS}])"
# A line break or page break, with the next line's indentation.
LINE_END = r"[ \t]{0,8}+(?>\r{0,3}\n|\r)(?:(?:\r?\n)?\f)?[ \t]{0,80}+"
# A final hyphen, which the next chunk of text could turn into a broken word.
MAY_BE_BROKEN = re.compile(rf"{AFTER_HYPHEN}[ \t\r\n\f]{{0,95}}\Z")
# One pattern for each hyphen, since `re` finds a literal much faster than a class.
_AT_LINE_END = [re.compile(rf"{hyphen}[ \t]{{0,8}}[\r\n]") for hyphen in _HYPHENS]
# Portuguese repeats a word's own hyphen on the next line.
_BREAK = re.compile(rf"([{_HYPHENS}]{LINE_END}-?)")
# Not a broken word: `pré-⏎e pós-guerra`, or a dash that opens the next line.
_FALSE_BREAK = re.compile(rf"{LINE_END}(?=(?:e|ou)\Z|-(?![^\W_]))")
_LONGEST_PIECE = 2000


def may_hold_broken_word(text: str) -> bool:
    return any(pattern.search(text) for pattern in _AT_LINE_END)


def false_break(run: str) -> int:
    """Return where to split a run that only looks like a broken word, or 0 if it is one."""
    return match.end() if (match := _FALSE_BREAK.search(run)) else 0


def mended_pieces(run: str, pretokenized: bool) -> Iterator[tuple[str, str]]:
    """Yield each token of the run, repaired and as written. The written ones add up to the run."""
    parts = _BREAK.split(run)
    read = parts[0]
    # Where each character of `read` is in `run`.
    places = list(range(len(read)))
    done = len(read)
    for joint, part in zip(parts[1::2], parts[2::2], strict=True):
        is_soft = joint[0] in _SOFT_HYPHENS
        if joint[-1] == "-" or (not is_soft and keeps_hyphen(_as_letters(read), _as_letters(part))):
            read += "-" if is_soft else joint[0]
            places.append(done)
        done += len(joint)
        read += part
        places += range(done, done + len(part))
        done += len(part)
    places.append(done)
    start = 0
    for piece in [read] if pretokenized else cut_tokens(read.replace("\ufffd", "ç")):
        stop = start + len(piece)
        # Once escaped, a longer piece could make a line too long for ptnlp's readers.
        step = _LONGEST_PIECE if "\ufffd" in read[start:stop] else len(piece)
        for left in range(start, stop, step):
            right = min(left + step, stop)
            yield read[left:right].replace("\ufffd", LOST_LETTER), run[places[left] : places[right]]
        start = stop


def mended_form(written: str) -> str:
    return "".join([read for read, _ in mended_pieces(written, pretokenized=True)])


def _as_letters(text: str) -> str:
    return plain_spelling(text).replace("\ufffd", "ç")

"""The quoted value of a test: a regular expression for a whole field, matched in linear time."""

import re
from collections.abc import Callable

from ptnlp.corpus.normalisation import plain_spelling

# Words parted by bars, as most values are, need no regular expression.
_WORDS = re.compile(r"(?:[^\\.^$*+?()\[\]{}]|\\[^\w|])*+")
_ESCAPE_OR_SET = re.compile(r"\\.|\[\^?\]?(?:\[:\w+:\]|\\.|[^\]\\])*+\]?", re.DOTALL)
_LETTERS = r"\pL\pM\pN_"


class FieldValue:
    """Raises ValueError for a faulty expression."""

    def __init__(self, written: str, ignores_case: bool) -> None:
        written = plain_spelling(written)
        self.ignores_case = ignores_case
        # All that the value matches, where that is a plain list.
        self.words: frozenset[str] = frozenset()
        # Otherwise, text that is part of all that it matches.
        self.fragment = ""
        self.matches: Callable[[str], object] = self._is_listed
        if _WORDS.fullmatch(written):
            words = re.sub(r"\\(.)", r"\1", written.lower() if ignores_case else written)
            self.words = frozenset(words.split("|"))
        else:
            self.matches = _compiled(_ESCAPE_OR_SET.sub(_for_any_alphabet, written), ignores_case)
            if not re.search(r"[|(\[{\\]", written):
                self.fragment = max(re.findall(r"(?:\w(?![?*]))*", written), key=len)

    def _is_listed(self, field: str) -> bool:
        return (field.lower() if self.ignores_case else field) in self.words


def _compiled(expression: str, ignores_case: bool) -> Callable[[str], object]:
    """RE2 never backtracks, so no expression can take more than linear time."""
    import re2

    options = re2.Options()
    options.case_sensitive, options.log_errors, options.never_capture = (
        not ignores_case,
        False,
        True,
    )
    try:
        match = re2.compile(expression.encode(), options).fullmatch
    except re2.error as error:
        reason = error.args[0].decode(errors="replace").partition(":")[0]
        if re.search(r"\(\?<?[=!]|\\[1-9]", expression):
            raise ValueError("a value cannot look around or refer back; use & and !=") from None
        if reason in ("invalid repetition size", "pattern too large - compile failed"):
            raise ValueError("the value is too large, or repeats over 1,000 times") from None
        raise ValueError(f"{reason} in the value; write \\ before a sign meant as itself") from None
    return lambda field: match(field.encode(errors="replace"))


def _for_any_alphabet(found: re.Match[str]) -> str:
    r"""To RE2, `\w`, `\W` and `\b` know no letter with an accent."""
    piece = found[0]
    if piece.startswith("["):
        if r"\W" in re.findall(r"\\.", piece):
            raise ValueError(r"\W cannot stand in square brackets; write \PL for a non-letter")
        return re.sub(r"\\.", lambda escape: _LETTERS if escape[0] == r"\w" else escape[0], piece)
    if piece in (r"\b", r"\B"):
        raise ValueError(f"a value is for the whole field, so leave out {piece}")
    return {r"\w": f"[{_LETTERS}]", r"\W": f"[^{_LETTERS}]"}.get(piece, piece)

"""Token views, which convert any input to the tokenisation that a model was trained on."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Literal, NamedTuple

from ptnlp.corpus.normalisation import is_plain, plain_spelling
from ptnlp.corpus.sentence import Range, Sentence
from ptnlp.corpus.table import Table
from ptnlp.tokenizer.multiword_tokens import (
    CLITICS,
    join_contraction,
    may_hold_contraction,
    possible_words,
    split_words,
)
from ptnlp.tokenizer.units import Edit, Units

PREPOSITIONS = frozenset(
    casing(word) for word in ("de", "em", "a", "por") for casing in (str, str.title, str.upper)
)
INNER_HYPHEN = re.compile(r"(?<=\w)(-)(?=\w)")
# An all-caps sentence with fewer words than this may be only acronyms.
SHORTEST_FOLDED = 4


class View(NamedTuple):
    """`given` leaves the input's words alone, as for a language other than Portuguese."""

    # `do`, or `de` `o`.
    contractions: Literal["given", "whole", "split"] = "given"
    # `refere-se`, `refere` `se`, or `refere` `-` `se`.
    clitics: Literal["given", "whole", "split", "apart"] = "given"
    # `norte-americano`, or `norte` `-` `americano`.
    hyphens: Literal["given", "whole", "apart"] = "given"
    # `folded` lower-cases only all-caps sentences, so the model need not learn that style.
    case: Literal["given", "lower", "folded"] = "given"

    def __str__(self) -> str:
        return ", ".join(
            f"{k} {'as given' if v == 'given' else v}" for k, v in self._asdict().items()
        )

    def apply(self, *sentences: Sentence) -> Units:
        """The units of the sentences, end to end."""
        return self.apply_to_table(Table(sentences))

    def apply_to_table(self, table: Table) -> Units:
        return self.apply_to_forms(table.values("FORM"), table.bounds, table)

    def apply_to_forms(
        self, forms: list[str], bounds: Sequence[int] = (), table: Table | None = None
    ) -> Units:
        """`bounds` are as `Table.bounds`. The `table` adds multiword tokens and spacing."""
        types, bounds = set(forms), bounds or [0, len(forms)]
        if not is_plain(" ".join(types)):
            plain = {form: _visible(form) for form in types if not is_plain(form)}
            forms = list(map(plain.get, forms, forms))
            types.update(plain.values())
        ranges = table.ranges() if table else []
        edits = [*self._range_edits(forms, ranges)]
        hyphenated = {form for form in types if "-" in form}
        with_ranges = {bisect_right(bounds, start) - 1 for start, _, _ in ranges}
        for number, (start, end) in enumerate(pairwise(bounds)):
            words = forms[start:end]
            found = [] if number in with_ranges else list(self._guessed_edits(words))
            if not hyphenated.isdisjoint(words):
                glued = []
                if table and self.hyphens == "whole" and "-" in words:
                    glued = _glued_hyphens(table.text_of(number), words)
                found += self._hyphen_edits(words, glued)
            if found:
                edits += [(start + first, start + last, units) for first, last, units in found]
        units = Units(forms, _without_overlaps(edits), bounds)
        for start, end in pairwise(units.bounds) if self.case != "given" else ():
            if self.case == "lower" or _is_in_capitals(units.forms[start:end]):
                units.forms[start:end] = map(str.lower, units.forms[start:end])
        return units

    def _range_edits(self, forms: list[str], ranges: Sequence[Range]) -> Iterator[Edit]:
        for start, end, token in ranges:
            wanted = self.clitics if "-" in token else self.contractions
            if wanted == "whole":
                yield start, end, (token if token.isascii() else _visible(token),)
            elif wanted == "apart":
                yield from (
                    (i, i, ("-",)) for i in range(start + 1, end) if "-" not in forms[i - 1 : i + 1]
                )

    def _guessed_edits(self, forms: list[str]) -> Iterator[Edit]:
        """Without multiword tokens, the input may have its contractions either whole or split."""
        if self.contractions == "whole":
            for i, form in enumerate(forms[:-1]):
                if form in PREPOSITIONS and (token := join_contraction(form, forms[i + 1])):
                    yield i, i + 2, (token,)
        elif self.contractions == "split":
            # Split in training too, and inside names: Mac-Morpho marks those, but raw text does
            # not.
            splits = split_words(forms).items() if may_hold_contraction(forms) else ()
            yield from ((i, i + 1, words) for i, words in splits if "-" not in forms[i])

    def _hyphen_edits(self, forms: list[str], glued: Sequence[int]) -> Iterator[Edit]:
        """`glued` holds the positions of hyphens that touch a word on both sides."""
        for i in [i for i, form in enumerate(forms) if "-" in form]:
            if self.clitics != "given" and (edit := self._clitic_edit(forms, i)):
                yield edit
            elif self.hyphens == "apart" and len(pieces := INNER_HYPHEN.split(forms[i])) > 1:
                yield i, i + 1, tuple(pieces)
        hyphens = set(glued)
        for first in (i for i in glued if i - 2 not in hyphens):
            last = first
            while last + 2 in hyphens:
                last += 2
            yield first - 1, last + 2, ("".join(forms[first - 1 : last + 2]),)

    def _clitic_edit(self, forms: list[str], i: int) -> Edit | None:
        form = forms[i]
        joint = ("-",) if self.clitics == "apart" else ()
        if not form.endswith("-"):
            if self.clitics == "whole" or not (words := possible_words(form)):
                return None
            return i, i + 1, (words[0], *(unit for word in words[1:] for unit in (*joint, word)))
        # `refere-` `se`, or `refere` `-` `se`, where the hyphen may be a dash before an article.
        start = i - 1 if form == "-" else i
        clitic = forms[i + 1].lower() if start >= 0 and i + 1 < len(forms) else ""
        if clitic not in CLITICS or (form == "-" and clitic[0] in "oan"):
            return None
        if self.clitics == "whole":
            token = "".join(forms[start : i + 2])
            return (start, i + 2, (token,)) if possible_words(token) else None
        return None if form == "-" else (i, i + 1, (form[:-1], *joint))


# The tokens as they are written.
TOKENS = View("whole", "whole", "whole")


def _is_in_capitals(forms: list[str]) -> bool:
    # `isupper` would not do: it takes the º of `ARTIGO 5º` for a lower-case letter.
    if (text := "".join(forms[:3])) != text.upper() or (text := "".join(forms)) != text.upper():
        return False
    return sum(form != form.lower() for form in forms) >= SHORTEST_FOLDED


def _visible(form: str) -> str:
    return plain_spelling(form) or form


def _glued_hyphens(sentence: Sentence, forms: list[str]) -> list[int]:
    if "MISC" not in sentence.layout.columns:
        return []
    spaces = sentence.values("SpaceAfter")
    return [
        i
        for i in range(1, len(forms) - 1)
        if forms[i] == "-"
        and spaces[i - 1] == spaces[i] == "No"
        and forms[i - 1].isalpha()
        and forms[i + 1].isalpha()
    ]


def _without_overlaps(edits: list[Edit]) -> list[Edit]:
    kept: list[Edit] = []
    done = 0
    for edit in sorted(edits):
        if edit[0] >= done:
            kept.append(edit)
            done = edit[1]
    return kept

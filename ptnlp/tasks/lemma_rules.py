"""A lemma as an edit of its form: a casing, an ending to strip, and one to add."""

from collections.abc import Callable
from os.path import commonprefix
from typing import NamedTuple

CASINGS: dict[str, Callable[[str], str]] = {
    "lower": str.lower,
    "kept": str,
    "title": str.capitalize,
    "upper": str.upper,
}
# For a lemma that shares nothing with its form, as `ser` with `é`.
WHOLE = "whole"


class Rule(NamedTuple):
    casing: str
    strip: str
    add: str

    @classmethod
    def between(cls, form: str, lemma: str) -> "Rule":
        lowered = form.lower()
        if stem := len(commonprefix([lowered, lemma.lower()])):  # noqa: RUF071
            for casing in CASINGS:
                rule = cls(casing, lowered[stem:], lemma[stem:].lower())
                if rule.apply(form) == lemma:
                    return rule
        return cls(WHOLE, lowered, lemma)

    @classmethod
    def parse(cls, label: str) -> "Rule":
        return cls(*label.split("\t"))

    def __str__(self) -> str:
        return "\t".join(self)

    def apply(self, form: str) -> str:
        """The form has to end in `strip`, whatever its case, and to be longer."""
        if self.casing == WHOLE:
            return self.add
        return CASINGS[self.casing](form[: len(form) - len(self.strip)] + self.add)

"""Renaming, merging and dropping classes, by a built-in map or a user's file."""

import re
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from ptnlp.corpus.labels import class_key, plain_label
from ptnlp.corpus.normalisation import plain_spelling
from ptnlp.corpus.span_tags import has_prefix
from ptnlp.corpus.spans import Span
from ptnlp.corpus.tag_schemes import OUTSIDE, standard_tag
from ptnlp.files.errors import UserError, excerpt

ANY = "*"
BUILT_IN = {
    "harem-selective": {
        **{name: name for name in ("PESSOA", "ORGANIZACAO", "LOCAL", "TEMPO", "VALOR")},
        ANY: OUTSIDE,
    },
    "per-org-loc": {
        **{"PESSOA": "PER", "ORGANIZACAO": "ORG", "LOCAL": "LOC"},
        **{name: name for name in ("PER", "ORG", "LOC")},
        ANY: OUTSIDE,
    },
}
# What may separate a rule's two names, tried in order: a class may hold a space or be `,`.
SEPARATORS = (r"\s*(?:[-=]>|→)\s*", r"\s*\t\s*", r"(?<=\S)\s*[,;=:]\s*(?=\S)", r"\s+")
# The empty cells that a spreadsheet writes after a rule, or for an empty row.
EMPTY_CELLS = re.compile(r"^(?:([^,;]+([,;])[^,;]+)\2+|[,;]+)$")
# The names that both MISC and a VMWE code can hold.
WRITABLE = re.compile(r"[^\s|;:]+")
MOST_NAMED = 20


class LabelMap:
    """A class without a rule stays as it is, unless there is a rule for `*`."""

    def __init__(self, rules: Mapping[str, str], name: str = "the map") -> None:
        self._rules, self._name = rules, name
        self._by_key = {class_key(old): old for old in rules}
        self._classes: dict[str, str] = {}
        self._tags: dict[str, str] = {}
        self._used: set[str] = set()

    def label(self, old: str) -> str:
        """The new name of a span's class, matched in any case; `O` if the class is dropped."""
        if old not in self._classes:
            rule = old if old in self._rules else self._by_key.get(class_key(old), old)
            new = self._apply(rule, old)
            self._classes[old] = OUTSIDE if new != old and standard_tag(new) == OUTSIDE else new
        return self._classes[old]

    def tags(self, tags: Sequence[str]) -> list[str]:
        """Map plain tags. `_` means no tag, and stays."""
        for tag in set(tags).difference(self._tags, "_"):
            self._tags[tag] = self._apply(plain_label(tag), tag)
        return [self._tags.get(tag, tag) for tag in tags]

    def spans(self, spans: Iterable[Span]) -> list[Span]:
        renamed = (Span(self.label(label), positions) for label, positions in spans)
        return [span for span in renamed if span.label != OUTSIDE]

    def remarks(self) -> list[str]:
        """The dropped classes and the unused rules, as either may be a user's slip."""
        dropped = {
            old for old, new in (self._classes | self._tags).items() if new == OUTSIDE != old
        }
        unused = self._rules.keys() - self._used - {ANY, OUTSIDE}
        findings = {"dropped": dropped}
        if self._name not in BUILT_IN:
            findings["has rules for classes that never occur"] = unused
        return [
            f"{self._name} {what}: {_listed(names)}" for what, names in findings.items() if names
        ]

    def _apply(self, rule: str, old: str) -> str:
        self._used.add(rule)
        return self._rules.get(rule) or self._rules.get(ANY, old)


def load_label_map(name: str) -> LabelMap:
    """Load a built-in map, or a file with a class and its new name on each line."""
    if name in BUILT_IN:
        return LabelMap(BUILT_IN[name], name)
    try:
        text = Path(name).read_text("utf-8-sig")
    except FileNotFoundError:
        raise UserError(f"no such file, nor one of {', '.join(BUILT_IN)}", name) from None
    except OSError as error:
        raise UserError(error.strerror or str(error), name) from None
    except UnicodeError:
        raise UserError("not UTF-8 text; save the map as UTF-8", name) from None
    rules: dict[str, str] = {}
    for number, line in enumerate(plain_spelling(text).split("\n"), 1):
        line = re.sub(r"^\s*#(?!\t).*|\s#\s.*", "", line).strip()
        if line := EMPTY_CELLS.sub(r"\1", line):
            old, new = _rule(line, name, number)
            if rules.setdefault(old, new) != new:
                message = f"{excerpt(old)} already becomes {rules[old]}; keep one of its rules"
                raise UserError(message, name, number)
    if not rules:
        raise UserError("the map is empty; write lines such as `PESSOA PER`", name)
    return LabelMap(rules, name)


def _rule(line: str, source: str, number: int) -> tuple[str, str]:
    for separator in SEPARATORS:
        cells = [re.sub(r'^"(.+)"$', r"\1", cell) for cell in re.split(separator, line)]
        if len(cells) == 2 and cells[0] and WRITABLE.fullmatch(cells[1]):
            if tag := next(filter(has_prefix, cells), None):
                message = f"a map names classes, not tags; write {tag[2:]} for {tag}"
                raise UserError(message, source, number)
            return cells[0], cells[1]
    expected = "a class and its new name (without spaces, `|`, `;` or `:`), as in `PESSOA PER`"
    raise UserError(f"expected {expected}, found {excerpt(line)}", source, number)


def _listed(names: set[str]) -> str:
    shown = [name if name.isprintable() else repr(name) for name in sorted(names)[:MOST_NAMED]]
    return ", ".join(shown) + (", …" if len(names) > MOST_NAMED else "")

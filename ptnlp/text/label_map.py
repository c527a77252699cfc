"""Renaming, merging and dropping classes, by a built-in map or a user's file."""

import re
from collections.abc import Iterable, Mapping
from pathlib import Path

from ptnlp.text.errors import UserError, excerpt
from ptnlp.text.normalisation import composed
from ptnlp.text.schemes import OUTSIDE
from ptnlp.text.spans import Span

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
# Tried in turn, since a class may hold a space and a plain tag may be `,`.
SEPARATORS = (r"\s*(?:[-=]>|→)\s*", r"\s*\t\s*", r"(?<=\S)\s*[,;=:]\s*(?=\S)", r"\s+")
# What a spreadsheet leaves after a rule, or of an empty row.
EMPTY_CELLS = re.compile(r"^(?:([^,;]+([,;])[^,;]+)\2+|[,;]+)$")
# Neither MISC nor a VMWE code could hold more.
WRITABLE = re.compile(r"[^\s|;:]+")
MOST_NAMED = 20


class LabelMap:
    """A class without a rule stays as it is, unless there is a rule for `*`."""

    def __init__(self, rules: Mapping[str, str], name: str = "the map") -> None:
        self._rules, self._name = rules, name
        self._met: dict[str, str] = {}

    def label(self, old: str) -> str:
        """`O` for a class that is dropped."""
        if old not in self._met:
            self._met[old] = self._rules.get(composed(old)) or self._rules.get(ANY, old)
        return self._met[old]

    def tags(self, tags: Iterable[str]) -> list[str]:
        """Plain tags, where `_` is the lack of one."""
        return [tag if tag == "_" else self.label(tag) for tag in tags]

    def spans(self, spans: Iterable[Span]) -> list[Span]:
        renamed = (Span(self.label(label), positions) for label, positions in spans)
        return [span for span in renamed if span.label != OUTSIDE]

    def remarks(self) -> list[str]:
        """What a user should know once the input is done, as either may be a slip."""
        dropped = {old for old, new in self._met.items() if new == OUTSIDE != old}
        unused = self._rules.keys() - set(map(composed, self._met)) - {ANY, OUTSIDE}
        findings = {"dropped": dropped}
        if self._name not in BUILT_IN:
            findings["has rules for classes that never occur"] = unused
        return [
            f"{self._name} {what}: {_listed(names)}" for what, names in findings.items() if names
        ]


def load_label_map(name: str) -> LabelMap:
    """A built-in name, or a file whose lines each hold a class and what it becomes."""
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
    for number, line in enumerate(composed(text).split("\n"), 1):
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
            if tag := next((cell for cell in cells if cell.startswith(("B-", "I-"))), None):
                message = f"a map names classes, not tags; write {tag[2:]} for {tag}"
                raise UserError(message, source, number)
            return cells[0], cells[1]
    expected = "a class and its new name (without spaces, `|`, `;` or `:`), as in `PESSOA PER`"
    raise UserError(f"expected {expected}, found {excerpt(line)}", source, number)


def _listed(names: set[str]) -> str:
    shown = [name if name.isprintable() else repr(name) for name in sorted(names)[:MOST_NAMED]]
    return ", ".join(shown) + (", …" if len(names) > MOST_NAMED else "")

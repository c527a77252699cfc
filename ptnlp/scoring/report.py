"""Scores as tables to read, or as JSON."""

import json
from typing import Any, NamedTuple

from ptnlp import __version__
from ptnlp.files.escaping import escaped_json
from ptnlp.scoring.base_scorer import ScoreTable
from ptnlp.scoring.bootstrap import Comparison
from ptnlp.scoring.counts import Figures, format_figures


class Confusion(NamedTuple):
    gold: str
    system: str
    times: int


class Report(NamedTuple):
    task: str
    strict: bool
    tables: list[ScoreTable]
    # The confusions of each field, the most frequent first; None unless asked for.
    confusions: dict[str, list[Confusion]] | None
    comparison: Comparison | None = None

    def as_text(self) -> str:
        blocks = [
            format_figures([*(table.classes or {}).items(), *table.totals.items()], table.heading)
            for table in self.tables
        ]
        for field, confusions in (self.confusions or {}).items():
            rows: list[tuple[str, Figures]] = [
                (f"{gold} -> {system}", {"times": times}) for gold, system, times in confusions
            ]
            blocks.append(format_figures(rows, f"{field}: gold -> system"))
        if self.comparison:
            blocks.append(self.comparison.as_text())
        return "\n\n".join(blocks) + "\n"

    def as_json(self) -> str:
        lines = json.dumps(self.as_data(), ensure_ascii=False, indent=2).split("\n")
        return "".join(escaped_json(line) + "\n" for line in lines)

    def as_data(self) -> dict[str, Any]:
        data: dict[str, Any] = {"version": __version__, "task": self.task, "strict": self.strict}
        for table in self.tables:
            classes = {} if table.classes is None else {"classes": table.classes}
            data[table.name] = {**table.totals, **classes}
        if self.confusions is not None:
            data["confusions"] = {
                field: [confusion._asdict() for confusion in confusions]
                for field, confusions in self.confusions.items()
            }
        if self.comparison:
            data["comparison"] = self.comparison.as_data()
        return data

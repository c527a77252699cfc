"""Print each finished run of `make thesis` beside the thesis's figure: `thesis_table.py FOLDER`."""

import json
import sys
from pathlib import Path

FIGURES = Path(__file__).with_name("thesis.tsv")
# Where a report of ptnlp-score has the figures that the thesis gives.
MEASURES = (("accuracy", "accuracy"), ("spans", "f1"), ("mwe_based", "f1"), ("token_based", "f1"))

if __name__ == "__main__":
    print("| task | preset | ours | thesis |\n|---|---|---|---|")
    for line in FIGURES.read_text().splitlines()[1:]:
        run, theirs = line.split("\t")
        if (path := Path(sys.argv[1], f"{run}.json")).exists():
            report = json.loads(path.read_text())
            ours = [
                f"{report[key]['overall'][name]:.2f}" for key, name in MEASURES if key in report
            ]
            task, preset = run.split("/")
            print(f"| {task} | `{preset}` | {' / '.join(ours)} | {theirs} |")

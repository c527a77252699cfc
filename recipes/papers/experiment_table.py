"""The scores in a folder of `make thesis` or `make papers`, beside the published, in Markdown."""

import json
import sys
from pathlib import Path

TABLES = {
    "spans": ["spans", "surface"],
    "accuracy": ["accuracy"],
    "roles": ["roles"],
    "vmwe": ["mwe_based", "token_based"],
}


def figure(report: dict) -> str:
    rows = [report[table]["overall"] for table in TABLES[report["task"]] if table in report]
    return " / ".join(f"{row.get('f1', row.get('accuracy')):.2f}" for row in rows)


if __name__ == "__main__":
    print("| corpus | preset | ours | published |\n|---|---|---|---|")
    for line in Path(sys.argv[1]).read_text().splitlines():
        run, published, *_ = [*line.split("\t"), ""]
        if (path := Path(sys.argv[2], f"{run}.json")).is_file():
            corpus, preset = run.split("/")
            print(
                f"| {corpus} | `{preset}` | {figure(json.loads(path.read_text()))} | {published} |"
            )

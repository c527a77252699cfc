"""`make thesis`, on a toy corpus."""

import gzip
import subprocess
import sys
from pathlib import Path

from toy_corpus import as_columns, sentences

ROOT = Path(__file__).parents[2]


def test_a_run_is_scored_once_and_a_failed_pipe_leaves_no_score(tmp_path):
    def write_split(name, text):
        (tmp_path / "harem" / f"total-{name}.conll.gz").write_bytes(gzip.compress(text.encode()))

    def make():
        settings = {
            "BIN": Path(sys.executable).parent,
            "READY": tmp_path / "ready",
            "CORPORA": tmp_path,
            "THESIS_DIR": tmp_path / "runs",
            "THESIS_RUNS": "harem-total/huang",
            "THESIS_OPTIONS": "--set training.epochs=2 --set encoder.hidden_width=8",
        }
        assignments = [f"{name}={value}" for name, value in settings.items()]
        command = ["make", "thesis", f"--old-file={settings['READY']}", *assignments]
        return subprocess.run(command, cwd=ROOT, capture_output=True, text=True)

    (tmp_path / "harem").mkdir()
    text = as_columns(sentences(40, seed=1)) + "mesa B-OBJECTO\n\n"
    for name in ("train", "dev"):
        write_split(name, text)
    write_split("test", f"{text}one too many\n")
    assert make().returncode
    assert not list(tmp_path.glob("runs/*/*.json"))

    write_split("test", text)
    done = make()
    assert "ptnlp-train" not in done.stdout
    assert "| harem-total | `huang` | " in done.stdout
    assert " | 58.92 |" in done.stdout
    assert "ptnlp-tag" not in make().stdout

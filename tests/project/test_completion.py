"""Completion in bash, turned on as the manual says."""

import os
import subprocess
from pathlib import Path

import pytest
from commands import BIN

MANUAL = Path(__file__).parents[2] / "docs" / "completion.md"
# What bash does on Tab, except that the fallback to its own files is only reported.
PRESS_TAB = """
. ~/.bashrc
compopt() { echo "<files>"; }
COMP_WORDS=("$@") COMP_CWORD=$(($# - 1))
$(complete -p "$1" | sed 's/.*-F //')
printf '%s\n' "${COMPREPLY[@]}"
"""


@pytest.fixture(scope="module")
def bash(tmp_path_factory):
    home = tmp_path_factory.mktemp("home")
    (home / "news.ptnlp").touch()
    environment = os.environ | {"HOME": str(home), "PATH": f"{BIN}:{os.environ['PATH']}"}

    def run(script, *arguments):
        line = ["bash", "-c", script, "bash", *arguments]
        return subprocess.check_output(line, env=environment, cwd=home, text=True)

    run(MANUAL.read_text().partition("```bash\n")[2].partition("```")[0])
    return run


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("tag --con", "--confidence"),
        ("tag -m pos --model ne", "ner ner-charlm ner-legal ner-names news.ptnlp"),
        ("tag --model ./ne", "<files>"),
        ("tag --model ner ne", "<files>"),
        ("tag --device cu", "cuda cuda-half"),
        ("train --device cu", "cuda"),
        ("train --preset ma-", "ma-hovy ma-hovy+pos"),
        ("train --init-from po", "pos"),
        ("train --train ne", "<files>"),
        ("charlm-train --preset ", "cpu gpu thesis"),
        ("models vm", "vmwe"),
        ("score gold ", "<files>"),
        ("convert --map per", "per-org-loc"),
        ("vectors neighbours ", "<files>"),
    ],
)
def test_what_tab_offers(bash, typed, offered):
    assert bash(PRESS_TAB, *f"ptnlp-{typed}".split(" ")).split() == offered.split()

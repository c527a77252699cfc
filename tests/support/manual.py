"""The manual's examples, run. As a script, this rewrites the output that they show."""

import doctest
import os
import re
import subprocess
import tempfile
from contextlib import chdir
from pathlib import Path

from commands import BIN

ROOT = Path(__file__).parents[2]
EXAMPLE = re.compile(r"^```(console|pycon)\n(.*?)^```$", re.DOTALL | re.MULTILINE)
# A command goes on after a line that ends in a backslash or a pipe.
COMMAND = re.compile(r"^\$ ((?:.*[\\|]\n)*.*\n)", re.MULTILINE)
PAGES = [
    page
    for page in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
    if EXAMPLE.search(page.read_text())
]


def in_bash(script, *options):
    environment = os.environ | {"PATH": f"{BIN}:{os.environ['PATH']}"}
    line = ["bash", *options, "-c", script]
    return subprocess.run(line, env=environment, input="", capture_output=True, text=True)


def console(block):
    """A command's remarks are shown after its data."""
    shown = ""
    for command in COMMAND.findall(block):
        done = in_bash(command)
        shown += f"$ {command}" + (done.stdout + done.stderr).rstrip("\n")
        shown += "\n" * (not shown.endswith("\n"))
    return shown


class Rewriter(doctest.DebugRunner):
    def report_failure(self, out, test, example, got):
        example.want = re.sub(r"^\n", "<BLANKLINE>\n", got, flags=re.MULTILINE)


def pycon(block, names):
    test = doctest.DocTestParser().get_doctest(block, names, "manual", None, 0)
    Rewriter(verbose=False).run(test, clear_globs=False)
    names.update(test.globs)
    return "".join(
        ">>> " + example.source[:-1].replace("\n", "\n... ") + "\n" + example.want
        for example in test.examples
    )


def with_real_output(page):
    """A page's examples share their variables, and a folder that holds only `docs`."""
    names = {}

    def run(example):
        kind, block = example.groups()
        return f"```{kind}\n{console(block) if kind == 'console' else pycon(block, names)}```"

    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        Path("docs").symlink_to(ROOT / "docs")
        return EXAMPLE.sub(run, page.read_text())


if __name__ == "__main__":
    for page in PAGES:
        page.write_text(with_real_output(page))

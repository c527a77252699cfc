"""Time whole commands beside their peers, and print the tables of docs/figures.md.

All use the cores that this process may; `taskset` gives them fewer. Only `training` and `presets`
may run on a busy machine, where torch's threads wait for each other and make Flair far slower.
"""

import argparse
import contextlib
import os
import shlex
import sys
import tempfile
import time
from pathlib import Path

from alone import arithmetic, commands, files, two_models
from beside_flair import flair
from beside_peers import scoring, spacy, viterbi
from cores import cores
from each_preset import presets
from measuring import CORES, output_of
from patterns import grep, rules
from training_race import training
from workload import MIXED_TEXT, Setup, script

import ptnlp

USUAL_SECTIONS = (
    *(commands, spacy, flair, viterbi, scoring, files, two_models, cores, arithmetic),
    *(grep, rules),
)
SECTIONS = {section.__name__: section for section in (*USUAL_SECTIONS, training, presets)}
LEGEND = """Cores: {}. Wall-clock time of whole commands, start-up included, unless a table says \
otherwise. Memory is the peak of the largest process / the highest sample of all together (PSS), \
which may miss the peak of a short run. \
Words are counted between spaces, and drawn from the shuffled paragraphs of {}."""


def main(sections: list[str], setup: Setup) -> None:
    os.environ["PATH"] = f"{Path(sys.executable).parent}:{os.environ['PATH']}"
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        # pip compiles what it installs, the peers included, but not a checkout.
        output_of(shlex.join([sys.executable, "-m", "compileall", "-q", *ptnlp.__path__]))
        genres = output_of(
            f"{script('mixed_text.py')} {shlex.quote(str(setup.corpora))} {MIXED_TEXT}"
        )
        print(LEGEND.format(len(CORES), genres.strip()))
        for name in sections:
            started = time.monotonic()
            print(f"\n### {SECTIONS[name].__doc__.removesuffix('.')}\n")
            SECTIONS[name](setup)
            print(f"{name} took {time.monotonic() - started:.0f} s", file=sys.stderr)


def name_or_folder(model: str) -> str:
    return os.path.abspath(model) if os.path.isdir(model) else model


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("corpora", type=lambda x: Path(x).absolute(), help="the folder of docs/corpora.md")
    add("sections", nargs="*", help=f"of {', '.join(SECTIONS)} (default: all but the last two)")
    add(
        "--spacy-python",
        type=os.path.abspath,
        default="build/spacy/bin/python",
        help="a Python with spaCy and no torch",
    )
    add("--spacy-model", type=name_or_folder, default="pt_core_news_md", help="its name or folder")
    add(
        "--flair-python",
        type=os.path.abspath,
        default="build/flair/bin/python",
        help="a Python with Flair, pytorch-crf, seqeval and udtools",
    )
    add("--spacy-steps", type=int, default=20_000, help="the most that `spacy train` takes")
    add("--scale", type=float, default=1, help="multiplies the amounts of text")
    add("--rounds", type=int, default=1, help="the tables give the median of this many runs")
    options = vars(parser.parse_intermixed_args())
    chosen = options.pop("sections") or [section.__name__ for section in USUAL_SECTIONS]
    if unknown := set(chosen) - set(SECTIONS):
        parser.error(f"no section {min(unknown)}; choose from {', '.join(SECTIONS)}")
    if options["rounds"] < 1 or options["scale"] <= 0:
        parser.error("--scale and --rounds must be above 0")
    main(list(dict.fromkeys(chosen)), Setup(**options))

"""The speed of every preset, in CPU time, so that it may run on a busy machine."""

import resource

from measuring import ONE_CORE, run
from tables import header, row
from training_race import follow
from workload import SENTENCE, Setup, made

from ptnlp.training.config import PRESET_FOLDER, preset_names

N_TRAINING_WORDS, N_TAGGED_WORDS = 10_000, 20_000
# The options that each preset requires.
OPTIONS = {
    "cmu+muse": "--vectors vectors",
    "elmo": "--set charlm.model=two-layers.ptnlp",
    "transformer": "--set transformer.model=FacebookAI/xlm-roberta-base",
}
FILL_DEPREL = """awk -F'\\t' -v OFS='\\t' '$1 ~ /^[0-9]+$/ { $8 = tolower($4) } 1'"""


def labelled(size: int) -> str:
    """Make a corpus with every column that a preset may read. The labels need not be right."""
    path = f"{size}.labelled"
    run(f"ptnlp-tag -m pos -m ner {made(size, 'conllu')} | {FILL_DEPREL} > {path}")
    return path


def cpu_seconds_of(command: str) -> float:
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    run(f"{ONE_CORE} {command}")
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before


def presets(setup: Setup) -> None:
    """Words a second of CPU time on one core, less start-up: an epoch on entities, and tagging."""
    n_trained, n_tagged = setup.scaled(N_TRAINING_WORDS), setup.scaled(N_TAGGED_WORDS)
    corpus, least, text = map(labelled, (n_trained, SENTENCE, n_tagged))
    run(f"ptnlp-charlm-prepare --paragraph-per-line --shards 9 -o text {made(n_trained, 'txt')}")
    run("ptnlp-charlm-train text -o two-layers.ptnlp --set network.n_layers=2 --minutes 0")
    header("preset", "training", "tagging")
    for name in preset_names(PRESET_FOLDER):
        train = f"ptnlp-train --preset {name} --train {corpus} --target NER --dev none -o model"
        ends = follow(f"{train} --set training.epochs=2 {OPTIONS.get(name, '')}", r"epoch (\d)/2")
        # A model of two phases has two runs.
        times = [seconds for _, seconds in ends.scores]
        epoch = sum(times[1::2]) - sum(times[::2])
        start, whole = (cpu_seconds_of(f"ptnlp-tag -m model {path}") for path in (least, text))
        rates = n_trained / max(epoch, 0.01), n_tagged / max(whole - start, 0.01)
        row(f"`{name}`", *(f"{round(rate, -2):,.0f}" for rate in rates))

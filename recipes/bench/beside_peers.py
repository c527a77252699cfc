"""The benchmarks against spaCy, pytorch-crf, seqeval and the UD scorer."""

import json
import shlex
import sys
from statistics import median

from measuring import CORES, ONE_CORE, output_of, run, warm_up
from tables import COMPARISON, compare, header, ratio, row
from workload import DOCUMENT, SENTENCE, TOKENIZE, USUAL, Setup, made, script

N_DECODED_WORDS = 60_000
# The system file for each scorer is its gold with one label changed throughout.
SPOIL_ENTITIES, SPOIL_TAGS = "s/-LOCAL$/-PESSOA/", r"s/\tADJ\t/\tNOUN\t/"


def spacy(setup: Setup) -> None:
    """From raw text, beside spaCy."""
    peer = f"{script('spacy_peer.py', setup.spacy_python)} {shlex.quote(setup.spacy_model)}"
    usual, n_cores = setup.scaled(USUAL), len(CORES)
    text = made(usual, "txt")
    run(f"split --number=l/{n_cores} {text} share-")
    header(*COMPARISON)
    for model in ("ner", "pos", "parse"):

        def ours(size: int, model: str = model) -> str:
            return f"{TOKENIZE} {made(size, 'txt')} | ptnlp-tag -m {model}"

        warm_up(ours(SENTENCE), f"{peer} {model} {made(SENTENCE, 'txt')}")
        theirs = f"ls share-* | OMP_NUM_THREADS=1 xargs -n 1 -P {n_cores} {peer} {model}"
        job = f"`{model}`, {usual:,} words"
        compare(job, ours(usual), "spaCy, a process per core", theirs, setup.rounds)
        document = setup.scaled(DOCUMENT)
        for size, name in {document: f"{document:,} words", SENTENCE: "one sentence"}.items():
            theirs = f"OMP_NUM_THREADS=1 {peer} {model} {made(size, 'txt')}"
            compare(f"`{model}`, {name}", ours(size), "spaCy", theirs, 2 * setup.rounds + 1)
    compare(
        f"`ptnlp-tokenize`, {usual:,} words, one core",
        f"{ONE_CORE} {TOKENIZE} {text}",
        "spaCy's tokenizer and sentencizer",
        f"{ONE_CORE} {peer} tokens {text}",
        setup.rounds,
    )


def scoring(setup: Setup) -> None:
    """Beside seqeval and the UD scorer."""
    size = setup.scaled(USUAL)
    entities = made(size, "conll")
    run(f"sed '{SPOIL_ENTITIES}' {entities} > system.conll")
    # The UD scorer demands trees.
    run(f"ptnlp-convert --to conllu --placeholder-tree {made(size, 'pos')} > gold.conllu")
    run(f"sed '{SPOIL_TAGS}' gold.conllu > system.conllu")
    seqeval = script("seqeval_peer.py", setup.flair_python)
    udeval = f"{shlex.quote(setup.flair_python.rpartition('/')[0])}/udeval -v"
    warm_up(f"{shlex.quote(setup.flair_python)} -c 'import seqeval.metrics'", f"{udeval} --help")
    header(*COMPARISON)
    for task, pair, peer, command in (
        ("entities", f"{entities} system.conll", "seqeval", seqeval),
        ("CoNLL-U", "gold.conllu system.conllu", "the UD scorer", udeval),
    ):
        job = f"scoring {task}, {size:,} words"
        compare(job, f"ptnlp-score {pair}", peer, f"{command} {pair}", setup.rounds)


def viterbi(setup: Setup) -> None:
    """Decoding alone, on one core, beside pytorch-crf."""
    size = setup.scaled(N_DECODED_WORDS)
    commands = [
        f"{ONE_CORE} {script('decoders.py')} ptnlp {made(size, 'conllu')}",
        f"{ONE_CORE} {script('decoders.py', setup.flair_python)} pytorch-crf",
    ]
    runs = [json.loads(output_of(command)) for command in commands * setup.rounds]
    if len({x["checksum"] for x in runs}) > 1:
        sys.exit("the two decoders found different paths")
    ours, theirs = (
        {batch: median(x["seconds"][batch] for x in side) for batch in side[0]["seconds"]}
        for side in (runs[::2], runs[1::2])
    )
    header(f"Viterbi, {size:,} words", "ptnlp", "pytorch-crf", "ratio")
    best = min(ours, key=ours.get), min(theirs, key=theirs.get)
    for name, (mine, other) in {"the same batches": ("32", "32"), "each at its best": best}.items():
        cells = [
            f"{1000 * x[n]:.0f} ms at {n} sentences" for x, n in ((ours, mine), (theirs, other))
        ]
        row(name, *cells, ratio(theirs[other], ours[mine]))

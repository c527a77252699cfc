"""ptnlp-grep beside spaCy's Matcher, and the cost of ptnlp-tag --rules."""

import json
import random
import shlex
from itertools import islice
from pathlib import Path

from measuring import in_turns, output_of
from tables import header, ratio, row
from workload import Setup, made, script

WORDS, N_NAMES = 1_000_000, 100_000
# Each pattern, and the same for spaCy.
QUERIES = {
    '[lemma="dar"] []{0,2} [upos="NOUN"]': [{"LEMMA": "dar"}, {"OP": "{0,2}"}, {"POS": "NOUN"}],
    '[lemma="tomar"] [upos="DET|ADJ"]* [upos="NOUN"]': [
        {"LEMMA": "tomar"},
        {"POS": {"IN": ["DET", "ADJ"]}, "OP": "*"},
        {"POS": "NOUN"},
    ],
    '".*mente" [upos="ADJ"]': [{"TEXT": {"REGEX": "mente$"}}, {"POS": "ADJ"}],
    '[upos="NOUN" & Number="Plur"] [upos="ADJ"]': [
        {"POS": "NOUN", "MORPH": {"IS_SUPERSET": ["Number=Plur"]}},
        {"POS": "ADJ"},
    ],
}


def grep(setup: Setup) -> None:
    """ptnlp-grep on CoNLL-U against spaCy's Matcher on a DocBin."""
    size = setup.scaled(WORDS)
    tagged, peer = made(size, "pos"), script("spacy_matcher.py", setup.spacy_python)
    output_of(f"{peer} save {tagged} docs.spacy")
    header(
        *(f"pattern, on {size:,} words", "matches", "spaCy's matches", "ptnlp", "on a tenth"),
        *("spaCy", "ratio", "its loading and matching", "ratio", "its matching alone", "ratio"),
    )
    for pattern, query in QUERIES.items():
        ours = f"ptnlp-grep {shlex.quote(pattern)}"
        theirs = f"{peer} match docs.spacy {shlex.quote(json.dumps(query))}"
        lines = [
            f"{ours} {tagged} > found",
            f"{ours} {made(size // 10, 'pos')}",
            f"{theirs} > peer",
        ]
        cost, tenth, peer_cost = in_turns(lines, setup.rounds)
        n_found, loading, matching = map(float, Path("peer").read_text().split())
        parts = [(f"{x:.2f} s", ratio(x, cost.seconds)) for x in (loading + matching, matching)]
        row(
            "`" + pattern.replace("|", "\\|") + "`",
            *(int(output_of("wc -l < found")) - 1, int(n_found), cost, tenth),
            *(peer_cost, ratio(peer_cost.seconds, cost.seconds), *parts[0], *parts[1]),
        )


def rules(setup: Setup) -> None:
    """Tagging with rules against tagging without."""
    size, n_names = setup.scaled(WORDS), setup.scaled(N_NAMES)
    with made(size, "txt").open(encoding="utf-8") as lines:
        words = [word for line in islice(lines, 20_000) for word in line.split() if word.isalpha()]
    # Names of one to four of the text's own words, so that many begin to match.
    generator, types = random.Random(0), sorted({word.title() for word in words if word[3:]})
    with open("names.tsv", "w", encoding="utf-8") as file:
        for _ in range(n_names):
            [length] = generator.choices([1, 2, 3, 4], [1, 40, 40, 19])
            print("NAME", " ".join(generator.choices(types, k=length)), sep="\t", file=file)
    tag = f"ptnlp-tag -m ner {made(size, 'conllu')}"
    options = {f"{n_names:,} names": "--rules names.tsv", "`ids`": "--rules ids"}
    plain, *costs = in_turns([tag, *(f"{tag} {x}" for x in options.values())], setup.rounds)
    header(f"rules, with `ner` on {size:,} words", "cost", "without", "ratio")
    for name, cost in zip(options, costs, strict=True):
        row(name, cost, plain, f"{cost.seconds / plain.seconds:.2f}x")

"""How often MODEL gets the word in question right, in sentences such as those of everyday.tsv.

python recipes/eval/everyday.py [--errors] MODEL [SENTENCES]
"""

import argparse
from collections import defaultdict
from pathlib import Path

from by_kind import print_shares

import ptnlp
from ptnlp.api.pipeline import Pipeline

FIELDS = ("LEMMA", "UPOS", "FEATS")


def analysis(tagger: Pipeline, marked: str) -> tuple[str, ...]:
    """Of the first word in the brackets, from raw text."""
    before = marked.partition("[")[0]
    index = sum(len(sentence.words) for sentence in ptnlp.tokenize(before))
    sentences = tagger(marked.replace("[", "").replace("]", ""))
    return tuple([x for s in sentences for x in s.values(field)][index] or "_" for field in FIELDS)


def main(model: str, sentences: Path, shows_errors: bool) -> None:
    tagger, results = ptnlp.load(model), defaultdict(list)
    for line in sentences.read_text(encoding="utf-8").splitlines():
        if not line.startswith("#"):
            kind, marked, lemma, tags, feats = line.split("\t")
            given = analysis(tagger, marked)
            has_feats = set(feats.split("|")) <= {"_", *given[2].split("|")}
            is_right = given[0] == lemma and given[1] in tags.split() and has_feats
            results[kind].append(is_right)
            if shows_errors and not is_right:
                print(marked, *given, sep="\t")
    print_shares(results)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model")
    parser.add_argument(
        "sentences", nargs="?", type=Path, default=Path(__file__).with_suffix(".tsv")
    )
    parser.add_argument("--errors", action="store_true", help="list the wrong analyses")
    arguments = parser.parse_args()
    main(arguments.model, arguments.sentences, arguments.errors)

"""The share of verbs in tagged CoNLL-U on stdin whose lemma MorphoBr gives their form.

    python recipes/eval/possible_lemmas.py MORPHOBR_VERBS < TAGGED

It reads the published list, not the bundled lexicon, and counts the forms that are in it.
"""

import lzma
import sys
from collections import defaultdict

if __name__ == "__main__":
    rows = (line.split("\t") for line in sys.stdin if line[0].isdigit())
    verbs = [(row[1].lower(), row[2]) for row in rows if row[3] in ("VERB", "AUX")]
    forms, lemmas = dict(verbs), defaultdict(set)
    with lzma.open(sys.argv[1], "rt", encoding="utf-8") as lines:
        for line in lines:
            form, _, analysis = line.partition("\t")
            if form in forms:
                lemmas[form].add(analysis.partition("+")[0])
    possible = [lemma in lemmas[form] for form, lemma in verbs if form in lemmas]
    share = sum(possible) / len(possible)
    print(f"{len(verbs)} verbs, {len(possible)} listed, {share:.2%} of those with a possible lemma")

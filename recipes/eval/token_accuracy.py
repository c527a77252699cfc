"""UPOS and lemma accuracy of each SYSTEM against GOLD, over the tokens that are single words."""

import sys
from collections import Counter

from ptnlp.formats.reader import read_sentences
from ptnlp.scoring.alignment import align
from ptnlp.scoring.stretch import all_values
from ptnlp.scoring.ud_word_alignment import pair_words

FIELDS = ("UPOS", "LEMMA")

if __name__ == "__main__":
    gold = [sentence for sentence in read_sentences(sys.argv[1]) if sentence.words]
    for path in sys.argv[2:]:
        right: Counter[str] = Counter()
        total = 0
        for passage in align(iter(gold), read_sentences(path)):
            (sentence,) = passage.gold
            single = set(range(len(sentence.words)))
            single -= {word for start, end, _ in sentence.ranges() for word in range(start, end)}
            total += len(single)
            pairs = list(pair_words(passage)) if passage.groups else [(i, i) for i in single]
            for field in FIELDS:
                ours = sentence.values(field)
                theirs = all_values(passage.system, lambda other, field=field: other.values(field))
                right[field] += sum(ours[g] in (theirs[s], "_") for g, s in pairs if g in single)
        print(*(f"{field} {100 * right[field] / total:.2f}" for field in FIELDS), sep=", ")

"""DiMSUM's supersenses as spans in CoNLL-U. An expression with a gap keeps the words before it."""

import sys
from itertools import chain, groupby

from ptnlp.files.streams import read_text, whole_lines

if __name__ == "__main__":
    lines = chain.from_iterable(
        whole_lines(read_text(sys.argv[1]), sys.argv[1], 10_000, "not DiMSUM")
    )
    for _, block in filter(lambda group: group[0], groupby(lines, bool)):
        sense = ""
        for line in block:
            number, form, lemma, upos, _, parent, _, own_sense, _ = line.split("\t")
            continues = sense and int(parent or 0) == int(number) - 1
            sense = sense if continues else own_sense
            tag = f"{'I' if continues else 'B'}-{sense}" if sense else "O"
            print(number, form, lemma, upos, *"_" * 5, f"NER={tag}", sep="\t")
        print()

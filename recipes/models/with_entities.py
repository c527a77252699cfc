"""Print a treebank with the entities of another file of the same words, as NER= in MISC.

python recipes/models/with_entities.py TREEBANK ENTITIES
"""

import sys

from ptnlp.corpus.layout import NER, TAG
from ptnlp.formats.reader import read_sentences

if __name__ == "__main__":
    for sentence, tagged in zip(*map(read_sentences, sys.argv[1:]), strict=True):
        if sentence.forms() != tagged.forms():
            raise tagged.error("the treebank has other words")
        sentence.fill(NER, tagged.values(NER if tagged.has(NER) else TAG))
        sys.stdout.write(sentence.render())

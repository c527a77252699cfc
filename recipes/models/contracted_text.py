"""Print a corpus that has no raw text a sentence a line, with `de o` written `do`."""

import sys

from ptnlp.formats.reader import read_sentences
from ptnlp.tokenizer.views import View

if __name__ == "__main__":
    for sentence in read_sentences(sys.argv[1]):
        print(*View(contractions="whole").apply(sentence).forms)

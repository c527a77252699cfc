"""Print a tokenised corpus as text, one sentence per line, with `de o` written as `do`."""

import sys

from ptnlp.formats.reader import read_sentences
from ptnlp.tokenizer.views import View

if __name__ == "__main__":
    for sentence in read_sentences(sys.argv[1]):
        print(*View(contractions="whole").apply(sentence).forms)

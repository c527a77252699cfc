"""The Python API as a user would call it: from a paragraph a line to an entity a line."""

import sys

import ptnlp

if __name__ == "__main__":
    with open(sys.argv[1], encoding="utf-8") as lines:
        for sentences in ptnlp.load("ner").pipe(lines):
            for span in ptnlp.spans(sentences):
                print(span.start, span.end, span.label, span.text, sep="\t")

"""spaCy's labels, given MODEL: reads the words of plain columns on stdin, and writes CoNLL-U."""

import sys

import spacy
from spacy.tokens import Doc

if __name__ == "__main__":
    pipeline = spacy.load(sys.argv[1])
    blocks = sys.stdin.read().strip().split("\n\n")
    sentences = ([line.split("\t")[0] for line in block.split("\n")] for block in blocks)
    for sentence in pipeline.pipe(Doc(pipeline.vocab, words) for words in sentences):
        for word in sentence:
            tag = f"{word.ent_iob_}-{word.ent_type_}" if word.ent_type_ else "O"
            labels = word.lemma_ or "_", word.pos_, "_", str(word.morph) or "_"
            print(word.i + 1, word.text, *labels, *"___", f"NER={tag}", sep="\t")
        print()

"""The peer of recipes/benchmark.py: a paragraph a line on stdin, a word a line on stdout."""

import sys

import spacy

ALL = ("tok2vec", "morphologizer", "parser", "lemmatizer", "senter", "attribute_ruler", "ner")
# The entity recogniser of pt_core_news_md has an encoder of its own.
NEEDED = {"ner": ["ner"], "pos": ["tok2vec", "morphologizer", "lemmatizer"]}
# The fastest of 16, 64 and 256 paragraphs.
BATCH_SIZE = 64

if __name__ == "__main__":
    model, job = sys.argv[1:]
    pipeline = spacy.load(model, exclude=[name for name in ALL if name not in NEEDED[job]])
    pipeline.add_pipe("sentencizer", first=True)
    for paragraph in pipeline.pipe(filter(None, map(str.strip, sys.stdin)), batch_size=BATCH_SIZE):
        for sentence in paragraph.sents:
            if job == "ner":
                lines = [f"{w.text}\t{w.ent_iob_}-{w.ent_type_}\n" for w in sentence]
            else:
                lines = [f"{w.text}\t{w.lemma_}\t{w.pos_}\t{w.morph}\n" for w in sentence]
            sys.stdout.write("".join(lines) + "\n")

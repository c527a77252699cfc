"""spaCy, given MODEL JOB FILE: reads a paragraph a line, and writes a word a line."""

import sys

import spacy

ALL = ("tok2vec", "morphologizer", "parser", "lemmatizer", "senter", "attribute_ruler", "ner")
# The entity recogniser of pt_core_news_md has an encoder of its own.
NEEDED = {"ner": ["ner"], "pos": ["tok2vec", "morphologizer", "lemmatizer"]}
NEEDED["parse"] = [*NEEDED["pos"], "parser"]
LINES = {
    "tokens": lambda word: f"{word.text}\n",
    "ner": lambda word: f"{word.text}\t{word.ent_iob_}-{word.ent_type_}\n",
    "pos": lambda word: f"{word.text}\t{word.lemma_}\t{word.pos_}\t{word.morph}\n",
    "parse": lambda word: f"{LINES['pos'](word)[:-1]}\t{word.head.i}\t{word.dep_}\n",
}
# The fastest of 32, 64, 128 and 256 paragraphs, for entities.
BATCH_SIZE = 64

if __name__ == "__main__":
    model, job, path = sys.argv[1:]
    if job in NEEDED:
        pipeline = spacy.load(model, exclude=[name for name in ALL if name not in NEEDED[job]])
    else:
        pipeline = spacy.blank("pt")
    if job != "parse":
        pipeline.add_pipe("sentencizer", first=True)
    with open(path, encoding="utf-8") as lines:
        for paragraph in pipeline.pipe(filter(None, map(str.strip, lines)), batch_size=BATCH_SIZE):
            for sentence in paragraph.sents:
                sys.stdout.write("".join(map(LINES[job], sentence)) + "\n")

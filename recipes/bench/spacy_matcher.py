"""spaCy's Matcher. `save CONLLU DOCBIN` writes a DocBin, and `match DOCBIN QUERY` searches it."""

import json
import sys
import time

from spacy.matcher import Matcher
from spacy.tokens import Doc, DocBin
from spacy.vocab import Vocab


def save(source: str, target: str) -> None:
    """A Doc for each sentence, so that no match leaves its sentence."""
    vocab, docs, rows = Vocab(), DocBin(attrs=["LEMMA", "POS", "MORPH"]), []
    with open(source, encoding="utf-8") as lines:
        for line in lines:
            if (row := line.split("\t"))[0].isdigit():
                rows.append(row)
            elif rows and line == "\n":
                _, words, lemmas, pos, _, morphs, *_ = map(list, zip(*rows, strict=True))
                docs.add(Doc(vocab, words, lemmas=lemmas, pos=pos, morphs=morphs))
                rows = []
    docs.to_disk(target)


def match(path: str, query: str) -> None:
    """Prints the number of matches, and the CPU seconds of loading and of matching."""
    started = time.process_time()
    vocab = Vocab()
    docs = list(DocBin().from_disk(path).get_docs(vocab))
    loaded = time.process_time()
    matcher = Matcher(vocab)
    matcher.add("query", [json.loads(query)], greedy="FIRST")
    found = [doc[start:end].text for doc in docs for _, start, end in matcher(doc)]
    print(len(found), loaded - started, time.process_time() - loaded)


if __name__ == "__main__":
    {"save": save, "match": match}[sys.argv[1]](*sys.argv[2:])

"""How often spans are right at each confidence: `calibration.py MODEL GOLD`, in Markdown."""

import sys
from bisect import bisect_right

from ptnlp.corpus.layout import TAG
from ptnlp.corpus.table import Table
from ptnlp.formats.reader import read_sentences
from ptnlp.tagging.confidence import predict_confidently
from ptnlp.tagging.model import load_tagger_part
from ptnlp.tagging.tagger import Tagger

EDGES = (0, 0.5, 0.7, 0.9, 0.99)

if __name__ == "__main__":
    tagger = Tagger.load(load_tagger_part(sys.argv[1]))
    head, sentences = tagger.model.tasks[0], list(read_sentences(sys.argv[2]))
    (predicted,), (probabilities,) = predict_confidently(tagger, tagger.read(Table(sentences)))
    confidences = iter(probabilities.ravel().tolist())
    bins: list[list[tuple[float, bool]]] = [[] for _ in EDGES]
    for sentence, spans in zip(sentences, Table(sentences).split_spans(predicted), strict=True):
        gold = head.read(sentence, TAG if TAG in sentence.layout.columns else head.field)
        for span, confidence in zip(spans, confidences, strict=False):
            bins[bisect_right(EDGES, confidence) - 1].append((confidence, span in gold))
    print("| confidence from | spans | mean confidence | right |\n|---|---|---|---|")
    gap = 0.0
    for edge, found in zip(EDGES, bins, strict=True):
        if found:
            said, right = (sum(column) / len(found) for column in zip(*found, strict=True))
            print(f"| {edge} | {len(found)} | {said:.2f} | {right:.2f} |")
            gap += len(found) * abs(said - right)
    print(f"\nexpected calibration error: {gap / sum(map(len, bins)):.3f}")

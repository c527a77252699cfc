"""A task that ptnlp has never heard of, defined here alone: the distance to a sentence's verb.

Like a tree, its gold is no label id and its decoder reads a whole sentence.
"""

import json

import numpy as np
import torch
from in_process import run_here
from toy_corpus import as_conllu, sentences
from training_runs import TINY, write

from ptnlp.features.categorical import Categorical
from ptnlp.formats.reader import read_sentences
from ptnlp.network.head import Head
from ptnlp.tasks import registry
from ptnlp.tasks.base import Decision, Task


class PointerHead(Head):
    def __init__(self, input_width):
        super().__init__()
        self.score = torch.nn.Linear(input_width, 1)

    def forward(self, encoded):
        return self.score(encoded)

    def loss(self, scores, gold, lengths):
        by_sentence = scores[:, 0].split(lengths.tolist())
        return -torch.cat([x.log_softmax(0) for x in by_sentence])[gold["is_verb"]].sum()


class DistanceTask(Task):
    name, options, columns = "distance", ("distance",), ("Distance",)

    def gold_arrays(self, labels):
        return {"is_verb": np.array(labels) == "0"}

    def build_head(self, config, for_training, input_width):
        return PointerHead(input_width)

    def decoder(self, weights, vectors):
        def decode(scores, lengths, columns):
            by_sentence = np.split(scores[:, 0], lengths.cumsum()[:-1])
            labels = [str(i - x.argmax()) for x in by_sentence for i in range(len(x))]
            return Decision(Categorical.of(labels), scores, lengths)

        return decode


def annotated(path, built):
    corpus = list(read_sentences(str(write(path, as_conllu(built, ["UPOS"])))))
    corpus = [sentence for sentence in corpus if "VERB" in sentence.values("UPOS")]
    for sentence in corpus:
        verb = sentence.values("UPOS").index("VERB")
        sentence.fill("Distance", [str(i - verb) for i in range(len(sentence.words))])
    return write(path, "".join(sentence.render() for sentence in corpus))


def test_it_is_trained_saved_tagged_and_scored(tmp_path, monkeypatch):
    monkeypatch.setattr(registry, "TASKS", [DistanceTask, *registry.TASKS])
    train, model = annotated(tmp_path / "train", sentences(200, seed=1)), tmp_path / "model"
    gold = annotated(tmp_path / "gold", sentences(40, seed=2))
    options = ["--vectors=none", "--output", model, *TINY, f"--set=corpora.0.test={gold}"]
    trained = run_here("train", "--train", train, *options)
    assert "task distance, target Distance" in trained.stderr

    blind = write(tmp_path / "blind", gold.read_text().replace("Distance=", "Old="))
    system = write(tmp_path / "system", run_here("tag", "-m", model, blind).stdout)
    report = json.loads(run_here("score", "--json", "--field=Distance", gold, system).stdout)
    accuracy = report["accuracy"]["overall"]["accuracy"]
    assert accuracy > 90
    card = json.loads(run_here("models", "--json", model).stdout)[0]
    assert card["test score"] == f"Distance accuracy {accuracy:.2f}"

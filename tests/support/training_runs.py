"""Quick runs of ptnlp-train, and reading what a model then does."""

import json

import conllu
from commands import output

TINY = [
    f"--set={setting}"
    for setting in (
        "embeddings.characters.n_filters=16",
        "embeddings.spelling={width=8, n_buckets=256}",
        "embeddings.hidden_width=0",
        "embeddings.width=32",
        "embeddings.dropout=0.1",
        "encoder.hidden_width=24",
        "encoder.dropout=0.1",
        "training.epochs=6",
        "training.learning_rate=0.02",
        "training.precision=float32",
    )
]


def write(path, text):
    path.write_text(text, encoding="utf-8")
    return path


def train_arguments(corpus, model, *options):
    vectors = [] if {"--vectors", "--init-from"} & set(options) else ["--vectors", "none"]
    return ["--train", corpus, "--output", model, *TINY, *vectors, *options]


def card(model):
    return json.loads(output("models", "--json", model))[0]


def scores(model, gold, *options):
    """The report on a model's labels for the words of a gold file."""
    return json.loads(
        output("score", "--json", gold, *options, stdin=output("tag", "-m", model, gold))
    )


def words(text):
    """The word lines of CoNLL-U, by the independent reader."""
    return [
        word for sentence in conllu.parse(text) for word in sentence if isinstance(word["id"], int)
    ]


def tag_text(text, *models):
    return output(
        "tag", *(f"--model={model}" for model in models), stdin=output("tokenize", stdin=text)
    )


def entities(text):
    found = []
    for word in words(text):
        prefix, _, label = word["misc"]["NER"].partition("-")
        if prefix == "B":
            found.append((label, word["form"]))
        elif prefix == "I":
            assert found[-1][0] == label
            found[-1] = (label, f"{found[-1][1]} {word['form']}")
    return found


def train_here(model, corpus, preset, settings, vectors=(), **options):
    """In this process, which has torch loaded already. Returns what went to stderr."""
    from ptnlp.formats.reader import read_sentences
    from ptnlp.tagging.model import load_tagger_part
    from ptnlp.training.tagger.corpora import training_corpora
    from ptnlp.training.tagger.request import Request, resolve
    from ptnlp.training.tagger.run import train

    notes = []
    defaults = {"config_file": None, "init_from": None, "resume": False, "device": "cpu"}
    request = Request(
        output=model,
        corpus={"train": [str(corpus)], "dev": "none"},
        preset=preset,
        assignments=settings,
        vectors=vectors,
        read=read_sentences,
        note=notes.append,
        **defaults | options,
    )
    parent = request.init_from and load_tagger_part(request.init_from)
    config, corpora = resolve(request, parent)
    train(request, config, training_corpora(request, config, corpora), parent)
    return notes

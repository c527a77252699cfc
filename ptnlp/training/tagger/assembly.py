"""From corpora and settings to an untrained model and the examples that it will learn from."""

from collections import Counter
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import Any

from msgspec import to_builtins

from ptnlp.corpus.tag_schemes import OUTSIDE
from ptnlp.features.alphabet import Alphabet
from ptnlp.features.forms import FormFeatures
from ptnlp.features.model_input import ModelInput
from ptnlp.features.vectors import Vectors
from ptnlp.features.vocabulary import Vocabulary
from ptnlp.files.errors import UserError
from ptnlp.network.config import EmbeddingsConfig, NetworkConfig
from ptnlp.tagging.feature_reader import FeatureReader, gazetteer_feature, with_lexicon
from ptnlp.tagging.model import Model, WordFeatures
from ptnlp.tasks.base import AnyTask, Columns
from ptnlp.training.config import RunConfig
from ptnlp.training.data.augmentation import augmented_examples, respellings, respells_afresh
from ptnlp.training.data.corpus import Corpus
from ptnlp.training.data.examples import (
    CorpusExamples,
    Respellings,
    learn_lexicon,
    read_examples,
)


def assemble(
    config: RunConfig,
    corpora: list[Corpus],
    vectors: Vectors | None,
    features: WordFeatures,
    reader: FeatureReader,
    parent: Model | None,
) -> tuple[Model, list[CorpusExamples]]:
    """The model has a task for every target, those of auxiliary corpora last."""
    per_corpus = [_read_corpus(corpus, reader, config) for corpus in corpora]
    examples, lexicon = [x.examples for x in per_corpus], None
    if config.features.lexicon:
        lexicon, examples[0][:] = learn_lexicon(corpora[0], examples[0], features.lexicon)
        for group in examples[1:]:
            group[:] = [x._replace(given=with_lexicon(x.given, lexicon)) for x in group]
    inputs = [example.given for group in examples for example in group]
    _check_gazetteers(config.features.gazetteers, inputs)
    vocabularies = dict(features.vocabularies)
    for name in inputs[0].features:
        counts = Counter(value for given in inputs for value in given.features[name])
        known = vocabularies.get(name, Vocabulary([]))
        vocabularies[name] = known.extended(counts, config.features.min_count)
    features = replace(features, lexicon=lexicon, vocabularies=vocabularies)

    forms = _empty_forms(config.embeddings, vectors)
    if not (forms or features.charlm or features.subwords):
        raise UserError("every embedding is turned off; the network needs at least one")
    if not forms and vocabularies and not config.features.width:
        raise UserError("with no embedding of forms to add them to, features need features.width")
    if parent:
        forms.alphabet = forms.alphabet and (parent.forms.alphabet or forms.alphabet)
        forms.words = forms.words and (parent.forms.words or forms.words)
    min_count = config.embeddings.words.min_count if config.embeddings.words else 1
    counts = Counter()
    for x in per_corpus:
        counts.update(x.form_counts())
    forms.learn(counts, min_count)

    tasks = _distinct_tasks(corpora)
    for task in tasks:
        groups = [[x.columns for x in group if task.field in x.columns] for group in examples]
        # The teacher's text is the last corpus.
        taught = groups.pop() if config.teacher else []
        own = [x for x, y in zip(groups, corpora, strict=False) if not y.config.own_conventions]
        task.learn(list(chain(*own)), taught, parent.task_like(task) if parent else None)
        if task.head_config(config).decoder == "crf":
            _check_labels(task, groups, corpora)
    return Model(
        _saved_settings(config, features), corpora[0].view, forms, features, tasks
    ), per_corpus


def _saved_settings(config: RunConfig, features: WordFeatures) -> dict[str, Any]:
    """A model names other models by their hashes, and keeps no local path."""
    settings = to_builtins(config)
    network = {name: settings[name] for name in NetworkConfig.__struct_fields__}
    source = features.source.digest if features.source else Path(config.features.source).name
    network["features"]["source"] = source
    if features.charlm:
        network["charlm"]["model"] = features.charlm.digest
    if config.transformer:
        network["transformer"]["model"] = Path(config.transformer.model).name
    network["features"]["gazetteers"] = dict.fromkeys(features.gazetteers, "")
    return network


def _read_corpus(corpus: Corpus, reader: FeatureReader, config: RunConfig) -> CorpusExamples:
    afresh: Respellings = {}
    copied = respellings(corpus, config.training)
    if respells_afresh(corpus, reader, config):
        afresh, copied = copied, {}
    examples = read_examples(corpus, corpus.train, reader)
    examples += augmented_examples(corpus, reader, config.training, copied)
    return CorpusExamples(examples, corpus.config, afresh)


def _check_labels(task: AnyTask, groups: list[list[Columns]], corpora: list[Corpus]) -> None:
    """A softmax skips a label that only other conventions have, but a CRF needs a whole path."""
    for group, corpus in zip(groups, corpora, strict=False):
        if foreign := {x for columns in group for x in columns[task.field]} - set(task.labels):
            message = f"its label {min(foreign)} is not one that the model writes; see rename"
            raise UserError(message, corpus.config.train[0])


def _check_gazetteers(paths: dict[str, str], inputs: list[ModelInput]) -> None:
    """A gazetteer that never matches would teach nothing. A parent's have no path."""
    for name, path in paths.items():
        marks = (given.features[gazetteer_feature(name)] for given in inputs)
        if path and not any(set(tags) - {OUTSIDE} for tags in marks):
            raise UserError("none of its names is in the training text", path)


def _empty_forms(config: EmbeddingsConfig, vectors: Vectors | None) -> FormFeatures:
    return FormFeatures(
        Alphabet([]) if config.characters else None,
        Vocabulary([]) if config.words else None,
        config.spelling.n_buckets if config.spelling else 0,
        vectors,
        [*config.affixes.prefixes, *(-n for n in config.affixes.suffixes)]
        if config.affixes
        else [],
        bool(config.capitals),
        bool(vectors and config.vectors and config.vectors.as_names),
    )


def _distinct_tasks(corpora: list[Corpus]) -> list[AnyTask]:
    tasks: dict[str, AnyTask] = {}
    targets = [(target, corpus) for corpus in corpora for target in corpus.targets]
    for (_, task, *_), corpus in sorted(targets, key=lambda pair: not pair[0].is_kept):
        first = tasks.setdefault(task.field, task)
        if (first.name, first.memory) != (task.name, task.memory):
            message = f"its {task.field} is of another kind than an earlier corpus's"
            raise UserError(f"{message}; set output_field", corpus.config.train[0])
    return list(tasks.values())

"""From corpora and settings to an untrained model and the examples that it will learn from."""

from collections import Counter
from copy import deepcopy
from dataclasses import asdict, fields
from itertools import chain
from pathlib import Path
from typing import Any

from ptnlp.corpus.tag_schemes import OUTSIDE
from ptnlp.features.alphabet import Alphabet
from ptnlp.features.forms import FormFeatures
from ptnlp.features.vectors import Vectors
from ptnlp.features.vocabulary import Vocabulary
from ptnlp.files.errors import UserError
from ptnlp.network.config import EmbeddingsConfig, NetworkConfig
from ptnlp.tagging.feature_reader import FeatureReader, gazetteer_feature, with_lexicon
from ptnlp.tagging.model import Model, WordFeatures
from ptnlp.tasks.base import Columns, Head
from ptnlp.training.config import RunConfig
from ptnlp.training.data.augmentation import augmented_examples, respellings, respells_afresh
from ptnlp.training.data.corpus import Corpus
from ptnlp.training.data.examples import Example, Lessons, Respellings, learn_lexicon, read_examples


def assemble(
    config: RunConfig,
    corpora: list[Corpus],
    vectors: Vectors | None,
    features: WordFeatures,
    reader: FeatureReader,
    parent: Model | None,
) -> tuple[Model, list[Lessons]]:
    """The model has a head for every target, those of auxiliary corpora last."""
    # An inherited lexicon is only the start of this model's, and must not mark the examples yet.
    inherited, features.lexicon = features.lexicon, None
    lessons = [_read_lessons(corpus, reader, config) for corpus in corpora]
    examples = [own.examples for own in lessons]
    if config.features.lexicon:
        lexicon, examples[0][:] = learn_lexicon(corpora[0], examples[0], inherited)
        for group in examples[1:]:
            group[:] = [x._replace(reading=with_lexicon(x.reading, lexicon)) for x in group]
        features.lexicon = lexicon
    everything = [example for group in examples for example in group]
    _check_gazetteers(config.features.gazetteers, everything)
    for name in everything[0].reading.features:
        counts = Counter(value for x in everything for value in x.reading.features[name])
        known = features.vocabularies.get(name, Vocabulary([]))
        features.vocabularies[name] = known.extended(counts, config.features.min_count)

    forms = _empty_forms(config.embeddings, vectors)
    if not (forms or features.charlm or features.subwords):
        raise UserError("every embedding is turned off; the network needs at least one")
    if not forms and features.vocabularies and not config.features.width:
        raise UserError("with no embedding of forms to add them to, features need features.width")
    if parent:
        forms.alphabet = forms.alphabet and (parent.forms.alphabet or forms.alphabet)
        forms.words = forms.words and (parent.forms.words or forms.words)
    min_count = config.embeddings.words.min_count if config.embeddings.words else 1
    counts = Counter()
    for own in lessons:
        counts.update(own.form_counts())
    forms.learn(counts, min_count)

    heads = _distinct_heads(corpora)
    for head in heads:
        groups = [[x.columns for x in group if head.field in x.columns] for group in examples]
        if config.teacher and head.kind in ("lemmas", "tags"):
            # What these remember overrules the network, so a teacher's guesses stay out of it.
            _learn_labels(head, list(chain.from_iterable(groups[:-1])), parent)
            if head.kind == "tags":
                head.add_labels(groups[-1])
        else:
            _learn_labels(head, list(chain.from_iterable(groups)), parent)
    settings = asdict(config)
    network = {part.name: settings[part.name] for part in fields(NetworkConfig)}
    # A model names other models by their hashes, and keeps no path of the machine it was made on.
    source = features.source.digest if features.source else Path(config.features.source).name
    network["features"]["source"] = source
    if features.charlm:
        network["charlm"]["model"] = features.charlm.digest
    if config.transformer:
        network["transformer"]["model"] = Path(config.transformer.model).name
    network["features"]["gazetteers"] = dict.fromkeys(features.gazetteers, "")
    return Model(network, corpora[0].view, forms, features, heads), lessons


def _read_lessons(corpus: Corpus, reader: FeatureReader, config: RunConfig) -> Lessons:
    afresh: Respellings = {}
    copied = respellings(corpus, config.training)
    if respells_afresh(corpus, reader, config):
        afresh, copied = copied, {}
    examples = read_examples(corpus, corpus.train, reader)
    examples += augmented_examples(corpus, reader, config.training, copied)
    return Lessons(examples, corpus.config, afresh)


def _check_gazetteers(paths: dict[str, str], examples: list[Example]) -> None:
    """One that never matches would teach nothing. Those of a parent have no path."""
    for name, path in paths.items():
        marks = (x.reading.features[gazetteer_feature(name)] for x in examples)
        if path and not any(set(own) - {OUTSIDE} for own in marks):
            raise UserError("none of its names is in the training text", path)


def _learn_labels(head: Head[Any], sentences: list[Columns], parent: Model | None) -> None:
    parents = parent.heads if parent else []
    old = next((x for x in parents if (x.field, x.kind) == (head.field, head.kind)), None)
    if old and head.is_cumulative:
        head.labels, head.memory = list(old.labels), deepcopy(old.memory)
    head.learn(sentences)
    # A small corpus in the parent's tag set lacks some tags by chance; one of spans, by choice.
    if (
        old
        and head.kind in ("tags", "vmwe")
        and set(head.labels) <= set(old.labels)
        and head.scheme is old.scheme
    ):
        head.labels, head.memory = old.labels, old.memory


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


def _distinct_heads(corpora: list[Corpus]) -> list[Head[Any]]:
    heads: dict[str, Head[Any]] = {}
    targets = [(target, corpus) for corpus in corpora for target in corpus.targets]
    for (_, head, *_), corpus in sorted(targets, key=lambda pair: not pair[0].is_kept):
        first = heads.setdefault(head.field, head)
        if (first.kind, first.memory) != (head.kind, head.memory):
            message = f"its {head.field} is of another kind than an earlier corpus's"
            raise UserError(f"{message}; set output_field", corpus.config.train[0])
    return list(heads.values())

"""From corpora and settings to an untrained model and the examples that it will learn from."""

from collections import Counter
from collections.abc import Callable
from copy import deepcopy
from dataclasses import asdict, fields, replace
from typing import Any

from ptnlp.arrays.alphabet import Alphabet
from ptnlp.arrays.forms import FormFeatures
from ptnlp.arrays.vectors import Vectors
from ptnlp.arrays.vocabulary import Vocabulary
from ptnlp.network.config import EmbeddingsConfig, FeaturesConfig, NetworkConfig
from ptnlp.pipeline.feature_reader import FeatureReader, with_lexicon
from ptnlp.pipeline.heads.base import Columns, Head
from ptnlp.pipeline.model import Model, WordFeatures, load_tagger_part
from ptnlp.text.errors import UserError
from ptnlp.training.config import RunConfig
from ptnlp.training.corpus import Corpus
from ptnlp.training.examples import Example, learn_lexicon, read_examples, recased_examples

DEFAULT_FEATURE_MODEL = "pos"


def choose_features(
    config: FeaturesConfig, corpora: list[Corpus], parent: Model | None, note: Callable[[str], None]
) -> WordFeatures:
    wanted, source = config.fields, config.source
    if learned := {t.head.field for corpus in corpora for t in corpus.targets} & set(wanted):
        names = ", ".join(sorted(learned))
        raise UserError(
            f"the model would read {names}, which it is to predict; see features.fields"
        )
    if parent and parent.heads[0].kind == corpora[0].targets[0].head.kind:
        return replace(parent.features, vocabularies=dict(parent.features.vocabularies))
    if wanted and source == "auto":
        if all(s.has(field) for corpus in corpora for s in corpus.train for field in wanted):
            source = "input"
        elif corpora[0].view.contractions != "given":
            source = DEFAULT_FEATURE_MODEL
        else:
            note(f"the corpus lacks {', '.join(wanted)} and is not Portuguese: using forms alone")
            wanted = []
    if not wanted:
        return WordFeatures([], None, None, {})
    note(f"{', '.join(wanted)} come from {'the input' if source == 'input' else source}")
    if source == "input":
        return WordFeatures(wanted, None, None, {})
    part = load_tagger_part(source)
    predicted = [h["field"] for h in part.header["heads"] if h["kind"] not in ("spans", "vmwe")]
    reads_input = part.header["features"]["fields"] and "features" not in part.needs
    if reads_input or not set(wanted) <= set(predicted):
        raise UserError(f"cannot give {', '.join(wanted)} from forms alone", source)
    return WordFeatures(wanted, part, None, {})


def assemble(
    config: RunConfig,
    corpora: list[Corpus],
    vectors: Vectors | None,
    features: WordFeatures,
    reader: FeatureReader,
    parent: Model | None,
) -> tuple[Model, list[list[Example]]]:
    """The model has a head for every target, those of auxiliary corpora last."""
    share, seed = config.training.recased_share, config.training.seed
    if config.features.lexicon and corpora[0].targets[0].head.kind not in ("spans", "vmwe"):
        raise UserError("features.lexicon needs a first corpus of spans or expressions")
    # An inherited lexicon is only the start of this model's, and must not mark the examples yet.
    inherited, features.lexicon = features.lexicon, None
    examples = [
        read_examples(corpus, corpus.train, reader) + recased_examples(corpus, reader, share, seed)
        for corpus in corpora
    ]
    if config.features.lexicon:
        lexicon, examples[0] = learn_lexicon(corpora[0], examples[0], inherited)
        for group in examples[1:]:
            group[:] = [x._replace(reading=with_lexicon(x.reading, lexicon)) for x in group]
        features.lexicon = lexicon
    everything = [example for group in examples for example in group]
    for name in everything[0].reading.features:
        counts = Counter(value for x in everything for value in x.reading.features[name])
        known = features.vocabularies.get(name, Vocabulary([]))
        features.vocabularies[name] = known.extended(counts, config.features.min_count)

    forms = _empty_forms(config.embeddings, vectors)
    if not forms and not features.charlm:
        raise UserError("every embedding is turned off; the network needs at least one")
    if not forms and features.vocabularies and not config.features.width:
        raise UserError("with no embedding of forms to add them to, features need features.width")
    if parent:
        forms.alphabet = forms.alphabet and (parent.forms.alphabet or forms.alphabet)
        forms.words = forms.words and (parent.forms.words or forms.words)
    min_count = config.embeddings.words.min_count if config.embeddings.words else 1
    forms.learn(Counter(form for x in everything for form in x.columns["FORM"]), min_count)

    heads = _distinct_heads(corpora)
    for head in heads:
        _learn_labels(head, [x.columns for x in everything if head.field in x.columns], parent)
    settings = asdict(config)
    network = {part.name: settings[part.name] for part in fields(NetworkConfig)}
    # A model names other models by their hashes, and keeps no path of the machine it was made on.
    if features.source:
        network["features"]["source"] = features.source.digest
    if features.charlm:
        network["charlm"]["model"] = features.charlm.digest
    return Model(network, corpora[0].view, forms, features, heads), examples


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
    )


def _distinct_heads(corpora: list[Corpus]) -> list[Head[Any]]:
    heads: dict[str, Head[Any]] = {}
    for corpus in sorted(corpora, key=lambda corpus: corpus.config.auxiliary):
        for _, head, _ in corpus.targets:
            first = heads.setdefault(head.field, head)
            if (first.kind, first.memory) != (head.kind, head.memory):
                message = f"its {head.field} is of another kind than an earlier corpus's"
                raise UserError(f"{message}; set output_field", corpus.config.train[0])
    return list(heads.values())

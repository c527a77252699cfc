"""Refusing a setting that the user gave and that the run would not read."""

from collections.abc import Callable, Iterator, Sequence
from fnmatch import fnmatchcase
from operator import attrgetter
from typing import Any, NamedTuple

from ptnlp.corpus.labels import ClassNames
from ptnlp.files.errors import UserError
from ptnlp.tasks.base import AnyTask
from ptnlp.training.config import Table
from ptnlp.training.data.corpus import Corpus
from ptnlp.training.data.targets import membership_target

# A dotted key, split into its parts.
Key = tuple[str, ...]


class RunFacts(NamedTuple):
    """What decides whether a setting is read. Only a tagger's run has corpora."""

    config: Any
    has_dev: bool
    corpora: Sequence[Corpus] = ()
    has_vectors: bool = False
    has_parent: bool = False
    is_charlm: bool = False

    @property
    def tasks(self) -> list[AnyTask]:
        return [target.task for corpus in self.corpora for target in corpus.targets]


def _is_one_of(key: str, *values: str) -> tuple[str, Callable[[RunFacts, Key], bool]]:
    return f"{key} = {' or '.join(values)}", lambda run, _: attrgetter(key)(run.config) in values


def _embeds_forms(run: RunFacts, _: Key) -> bool:
    x = run.config.embeddings
    return any((x.characters, x.words, x.spelling, x.affixes, x.capitals, run.has_vectors))


def _has_features(run: RunFacts, _: Key) -> bool:
    features, own_inputs = run.config.features, run.tasks[0].own_inputs
    has_first_phase = run.config.two_phase == "separate"
    return any(
        (features.fields, features.lexicon, features.gazetteers, own_inputs, has_first_phase)
    )


def _reads_source(run: RunFacts, _: Key) -> bool:
    features = run.config.features
    return features.source == "input" if run.tasks[0].own_inputs else bool(features.fields)


def _trains_head(run: RunFacts, key: Key) -> bool:
    tasks = run.tasks
    if run.config.two_phase == "separate":
        tasks.append(membership_target(run.corpora[0].targets[0]).task)
    return any(key[1] == (task.head_settings or task.name) for task in tasks)


def _uses_scheme(run: RunFacts, key: Key) -> bool:
    return any(x.inherited_settings().get(key[0]) == run.config.vmwe_scheme for x in run.tasks)


def _has_class(run: RunFacts, key: Key) -> bool:
    # The first corpus's `rename` also applies to a teacher's labels.
    if key[1] == "0" and run.config.teacher:
        return True
    corpus, classes, trial = run.corpora[int(key[1])], ClassNames(), {key[3]: f"not {key[3]}"}
    for target in corpus.targets:
        task = target.task
        for sentence in corpus.train + corpus.dev + corpus.test:
            gold = task.read(sentence, target.column_in(sentence))
            if task.standardised(gold, classes, trial) != task.standardised(gold, classes, {}):
                return True
    return False


def _has_only_spans(corpus: Corpus) -> bool:
    return all(target.task.has_spans for target in corpus.targets)


# Patterns of keys, what those settings need, and the test of whether the run has it.
REQUIREMENTS: list[tuple[str, str, Callable[[RunFacts, Key], object]]] = [
    (
        "training.*_share training.share_without_spans training.batch_sentences training.xavier "
        "card.bundled",
        "a tagger's training (ptnlp-train)",
        lambda run, _: run.corpora,
    ),
    ("training.batch_words", "batches of words; see text.n_rows", lambda run, _: not run.is_charlm),
    ("text.n_characters", "a new alphabet, not --init-from", lambda run, _: not run.has_parent),
    (
        "training.batch_words",
        "training.batch_sentences = 0",
        lambda run, _: not run.config.training.batch_sentences,
    ),
    ("training.momentum", *_is_one_of("training.optimiser", "sgd")),
    ("training.decay", *_is_one_of("training.schedule", "inverse")),
    ("training.anneal_*", *_is_one_of("training.schedule", "anneal")),
    (
        "training.patience training.anneal_* training.tie_margin",
        "a dev set",
        lambda run, _: run.has_dev,
    ),
    (
        "training.recased_share",
        "a token view that is not lower case",
        lambda run, _: any(corpus.view.case != "lower" for corpus in run.corpora),
    ),
    (
        "training.recut_share",
        "a corpus of spans or expressions only",
        lambda run, _: any(map(_has_only_spans, run.corpora)),
    ),
    (
        "training.swapped_share",
        "a corpus whose only target is spans",
        lambda run, _: any(len(x.targets) == 1 and x.task.has_swappable_spans for x in run.corpora),
    ),
    (
        "training.share_without_spans",
        "a corpus of spans or expressions",
        lambda run, _: any(task.has_spans for task in run.tasks),
    ),
    (
        "corpora.*.share_without_spans",
        "a corpus of spans or expressions",
        lambda run, key: run.corpora[int(key[1])].task.has_spans,
    ),
    ("corpora.*.rename.*", "that class to occur in the corpus", _has_class),
    (
        "embeddings.characters.n_filters embeddings.characters.kernel_width",
        *_is_one_of("embeddings.characters.kind", "cnn", "normalised-cnn"),
    ),
    (
        "embeddings.characters.hidden_width",
        *_is_one_of("embeddings.characters.kind", "bilstm", "lstm"),
    ),
    (
        "embeddings.vectors.as_names embeddings.vectors.word_dropout",
        "word vectors; see --vectors",
        lambda run, _: run.has_vectors,
    ),
    (
        "embeddings.width embeddings.hidden_width embeddings.dropout",
        "an embedding of the word's form",
        _embeds_forms,
    ),
    (
        "embeddings.hidden_width",
        "embeddings.width above 0",
        lambda run, _: run.config.embeddings.width,
    ),
    ("features.source", "features.fields that a model may predict", _reads_source),
    (
        "features.width features.min_count features.word_dropout",
        "features.fields, lexicon or gazetteers",
        _has_features,
    ),
    (
        "transformer.context",
        "a task that reads each sentence once",
        lambda run, _: not run.tasks[0].own_inputs,
    ),
    (
        "encoder.hidden_width encoder.n_layers encoder.skip",
        "an encoder.kind other than none",
        lambda run, _: run.config.encoder.kind != "none",
    ),
    ("encoder.state_width", *_is_one_of("encoder.kind", "attention", "sentence")),
    ("encoder.window", *_is_one_of("encoder.kind", "window", "sentence", "convolution")),
    ("encoder.int8", *_is_one_of("encoder.kind", "bilstm")),
    ("encoder.n_heads", *_is_one_of("encoder.kind", "attention")),
    (
        "form_lexicon",
        "a corpus that teaches UPOS",
        lambda run, _: any(task.field == "UPOS" for task in run.tasks),
    ),
    ("heads.*", "a corpus that trains that head", _trains_head),
    ("vmwe_scheme", "a corpus of expressions that is not encoded in another scheme", _uses_scheme),
    (
        "confidence_temperature",
        "a task that gives confidences",
        lambda run, _: any(task.gives_confidence for task in run.tasks),
    ),
    (
        "teacher.temperature",
        "teacher.soft_weight above 0",
        lambda run, _: run.config.teacher.soft_weight,
    ),
]


def refuse_ignored(given: Table, run: RunFacts) -> None:
    """`given` holds the settings of --config and --set, without the preset's."""
    for key in _keys_turned_on(given, ()):
        name = ".".join(key)
        for patterns, requirement, is_met in REQUIREMENTS:
            if any(fnmatchcase(name, x) for x in patterns.split()) and not is_met(run, key):
                raise UserError(f"the setting {name} would be ignored: it needs {requirement}")


def _keys_turned_on(value: Any, key: Key) -> Iterator[Key]:
    """A 0 or false is left out, since turning off an unused part does no harm."""
    if key == ("corpora",):
        corpora = value if isinstance(value, list) else [value]
        value = {str(index): corpus for index, corpus in enumerate(corpora)}
    if isinstance(value, dict):
        for name, inner in value.items():
            yield from _keys_turned_on(inner, (*key, name))
    elif value:
        yield key

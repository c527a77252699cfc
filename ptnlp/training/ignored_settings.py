"""Refusing a setting that the user gave and that the run would not read."""

import glob
from collections.abc import Iterable, Iterator, Sequence
from fnmatch import fnmatchcase
from typing import Any

from ptnlp.corpus.labels import ClassNames
from ptnlp.files.errors import UserError
from ptnlp.training.config import RunConfig, Table, TrainingConfig
from ptnlp.training.data.corpus import Corpus
from ptnlp.training.data.targets import membership_target

# Something that a run lacks, followed by the patterns of the keys that need it.
Lack = tuple[str, ...]

NO_TAGGER = (
    "a tagger's training (ptnlp-train)",
    "training.*_share",
    "training.share_without_spans",
    "training.batch_sentences",
    "training.xavier",
    "card.bundled",
)


def refuse_ignored(
    given: Table, training: TrainingConfig, lacks: Iterable[Lack], has_dev: bool
) -> None:
    """`given` holds the settings of --config and --set, without the preset's."""
    lacks = [*lacks, *_loop_lacks(training, has_dev)]
    for key in _keys_turned_on(given, ()):
        for requirement, *patterns in lacks:
            if any(fnmatchcase(key, pattern) for pattern in patterns):
                raise UserError(f"the setting {key} would be ignored: it needs {requirement}")


def _keys_turned_on(value: Any, path: tuple[str, ...]) -> Iterator[str]:
    """A 0 or false is left out, since turning off an unused part does no harm."""
    if path == ("corpora",):
        corpora = value if isinstance(value, list) else [value]
        value = {str(index): corpus for index, corpus in enumerate(corpora)}
    if isinstance(value, dict):
        for name, inner in value.items():
            yield from _keys_turned_on(inner, (*path, name))
    elif value:
        yield ".".join(path)


def _loop_lacks(training: TrainingConfig, has_dev: bool) -> Iterator[Lack]:
    if training.batch_sentences:
        yield "training.batch_sentences = 0", "training.batch_words"
    if training.optimiser != "sgd":
        yield "training.optimiser = sgd", "training.momentum"
    if training.schedule != "inverse":
        yield "training.schedule = inverse", "training.decay"
    if training.schedule != "anneal":
        yield "training.schedule = anneal", "training.anneal_*"
    if not has_dev:
        yield "a dev set", "training.patience", "training.anneal_*", "training.tie_margin"


def data_lacks(config: RunConfig, corpora: Sequence[Corpus]) -> Iterator[Lack]:
    """What a tagger's corpora and teacher lack."""
    tasks = [target.task for corpus in corpora for target in corpus.targets]
    if all(corpus.view.case == "lower" for corpus in corpora):
        yield "a token view that is not lower case", "training.recased_share"
    if not any(all(target.task.has_spans for target in corpus.targets) for corpus in corpora):
        yield "a corpus of spans or expressions only", "training.recut_share"
    if not any(len(corpus.targets) == 1 and corpus.task.has_swappable_spans for corpus in corpora):
        yield "a corpus whose only target is spans", "training.swapped_share"
    if not any(task.has_spans for task in tasks):
        yield "a corpus of spans or expressions", "training.share_without_spans"
    for index, corpus in enumerate(corpora):
        if not corpus.task.has_spans:
            yield "a corpus of spans or expressions", f"corpora.{index}.share_without_spans"
        # The first corpus's `rename` also applies to a teacher's labels.
        for name in () if index == 0 and config.teacher else corpus.config.rename:
            if not _has_class(corpus, name):
                key = f"corpora.{index}.rename.{name}"
                yield "that class to occur in the corpus", glob.escape(key)
    if all(task.inherited_settings().get("vmwe_scheme") != config.vmwe_scheme for task in tasks):
        yield "a corpus of expressions that is not encoded in another scheme", "vmwe_scheme"
    if not any(task.gives_confidence for task in tasks):
        yield "a task that gives confidences", "confidence_temperature"
    if not any(task.field == "UPOS" for task in tasks):
        yield "a corpus that teaches UPOS", "form_lexicon"
    if config.teacher and not config.teacher.soft_weight:
        yield "teacher.soft_weight above 0", "teacher.temperature"
    if config.two_phase == "separate":
        tasks.append(membership_target(corpora[0].targets[0]).task)
    for name in config.heads.keys() - {task.head_settings or task.name for task in tasks}:
        yield "a corpus that trains that head", f"heads.{name}.*"


def _has_class(corpus: Corpus, name: str) -> bool:
    classes, trial = ClassNames(), {name: f"not {name}"}
    for target in corpus.targets:
        task = target.task
        for sentence in corpus.train + corpus.dev + corpus.test:
            gold = task.read(sentence, target.column_in(sentence))
            if task.standardised(gold, classes, trial) != task.standardised(gold, classes, {}):
                return True
    return False


def network_lacks(config: RunConfig, has_own_inputs: bool, has_vectors: bool) -> Iterator[Lack]:
    """What a tagger's network lacks. `has_own_inputs` is said of its first task."""
    forms, features, encoder = config.embeddings, config.features, config.encoder.kind
    keys: tuple[str, ...]
    if forms.characters and forms.characters.kind not in ("cnn", "normalised-cnn"):
        keys = "embeddings.characters.n_filters", "embeddings.characters.kernel_width"
        yield "embeddings.characters.kind = cnn or normalised-cnn", *keys
    if forms.characters and forms.characters.kind not in ("bilstm", "lstm"):
        yield "embeddings.characters.kind = bilstm or lstm", "embeddings.characters.hidden_width"
    if not has_vectors:
        keys = "embeddings.vectors.as_names", "embeddings.vectors.word_dropout"
        yield "word vectors; see --vectors", *keys
        if not any((forms.characters, forms.words, forms.spelling, forms.affixes, forms.capitals)):
            keys = "embeddings.width", "embeddings.hidden_width", "embeddings.dropout"
            yield "an embedding of the word's form", *keys
    if not forms.width:
        yield "embeddings.width above 0", "embeddings.hidden_width"
    if not (features.source == "input" if has_own_inputs else features.fields):
        yield "features.fields that a model may predict", "features.source"
    has_features = features.fields or features.lexicon or features.gazetteers
    if not (has_features or has_own_inputs or config.two_phase == "separate"):
        keys = "features.width", "features.min_count", "features.word_dropout"
        yield "features.fields, lexicon or gazetteers", *keys
    if has_own_inputs:
        yield "a task that reads each sentence once", "transformer.context"
    if encoder == "none":
        keys = "encoder.hidden_width", "encoder.n_layers", "encoder.skip"
        yield "an encoder.kind other than none", *keys
    if encoder not in ("attention", "sentence"):
        yield "encoder.kind = attention or sentence", "encoder.state_width"
    if encoder not in ("window", "sentence", "convolution"):
        yield "encoder.kind = window or sentence or convolution", "encoder.window"
    if encoder != "bilstm":
        yield "encoder.kind = bilstm", "encoder.int8"
    if encoder != "attention":
        yield "encoder.kind = attention", "encoder.n_heads"

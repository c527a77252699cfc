"""A corpus to learn from: its annotated sentences, their split, and their token view."""

import random
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ptnlp.corpus.labels import ClassNames, class_key, plain_label, plain_labels
from ptnlp.corpus.layout import PROPOSITIONS
from ptnlp.corpus.sentence import Sentence
from ptnlp.corpus.span_tags import standard_tag
from ptnlp.corpus.tag_schemes import OUTSIDE
from ptnlp.files.errors import UserError
from ptnlp.formats.propositions import INSTANCE, ROLE, by_predicate
from ptnlp.tokenizer.views import View
from ptnlp.training.config import CorpusConfig
from ptnlp.training.data.targets import Target, check_file, choose_targets
from ptnlp.training.data.view_inference import infer_view

TASK_OF_KIND = {"feats": "ud", "lemmas": "ud"}

ReadFile = Callable[[str], Iterable[Sentence]]


class SoftLabels(NamedTuple):
    """A teacher's likeliest labels for each unit of a sentence, as [n_units, n] arrays."""

    names: list[str]
    ids: NDArray[np.uint16]
    shares: NDArray[np.float16]


@dataclass
class Corpus:
    config: CorpusConfig
    targets: list[Target]
    view: View
    train: list[Sentence]
    dev: list[Sentence]
    test: list[Sentence]
    # Sentences of the training files that were left out.
    n_unannotated: int
    # Shared by the corpora of a run, which may spell a class differently.
    classes: ClassNames
    # By sentence, and then by field.
    soft: dict[Sentence, dict[str, SoftLabels]] = field(default_factory=dict)

    @property
    def task(self) -> str:
        kind = [target.head.kind for target in self.targets if not target.counterpart][-1]
        return self.config.task or TASK_OF_KIND.get(kind, kind)

    @property
    def has_roles(self) -> bool:
        return self.train[0].layout == INSTANCE and any(t.column == ROLE for t in self.targets)

    def gold(self, sentence: Sentence, target: Target) -> Any:
        annotation = target.head.read(sentence, target.column_in(sentence))
        kind = target.head.kind
        if kind in ("spans", "vmwe"):
            annotation = self.classes.spans(annotation)
        elif kind in ("tags", "feats"):
            annotation = plain_labels(annotation)
        if not self.config.rename:
            return annotation
        key = class_key if kind in ("spans", "vmwe") else plain_label
        names = {key(old): new for old, new in self.config.rename.items()}
        if kind in ("spans", "vmwe"):
            spans = (s._replace(label=names.get(key(s.label), s.label)) for s in annotation)
            return [span for span in spans if span.label != OUTSIDE]
        return [names.get(tag, tag) for tag in annotation]


def load_corpus(
    config: CorpusConfig, read: ReadFile, vmwe_scheme: str, classes: ClassNames | None = None
) -> Corpus:
    if not config.train:
        raise UserError("a corpus needs a file under train")
    if config.auxiliary and (config.dev not in (None, "none") or config.test):
        raise UserError(
            "an auxiliary corpus is never scored, so it takes no dev or test", config.train[0]
        )
    files = [read_nonempty(path, read) for path in config.train]
    targets = choose_targets(config, files[0], vmwe_scheme)

    def annotated(sentences: list[Sentence]) -> list[Sentence]:
        for target in targets:
            check_file(target, config.task, sentences)
            sentences = _annotated(target, sentences)
        return sentences

    train = [sentence for file in files for sentence in annotated(file)]
    dev, test = (
        annotated(read_nonempty(path, read)) if path and path != "none" else []
        for path in (config.dev, config.test)
    )
    chosen = {aspect: value for aspect, value in vars(config.view).items() if value}
    view = infer_view(train, targets[0].head.kind)._replace(**chosen)
    n_unannotated = sum(map(len, files)) - len(train)
    return Corpus(config, targets, view, train, dev, test, n_unannotated, classes or ClassNames())


def read_nonempty(path: str, read: ReadFile) -> list[Sentence]:
    """A sentence with semantic roles comes once for each of its predicates."""
    sentences = []
    for sentence in (sentence for sentence in read(path) if sentence.words):
        has_roles = sentence.layout.format == PROPOSITIONS.format
        sentences += by_predicate(sentence) if has_roles else [sentence]
    if not sentences:
        raise UserError("holds no sentence", path)
    return sentences


def hold_out_dev(corpus: Corpus, seed: int) -> None:
    # The predicates of one sentence share its place, and stay together.
    places = list(dict.fromkeys((sentence.source, sentence.line) for sentence in corpus.train))
    if len(places) < 2:
        raise corpus.train[0].error("one sentence cannot be split; give --dev FILE or --dev none")
    held = set(random.Random(seed).sample(places, len(places) // 10 or 1))
    corpus.dev = [s for s in corpus.train if (s.source, s.line) in held]
    corpus.train = [s for s in corpus.train if (s.source, s.line) not in held]


def _annotated(target: Target, sentences: list[Sentence]) -> list[Sentence]:
    """The sentences that an annotator has not reached yet would teach `_`, or no entity."""
    kind, column = target.head.kind, target.column_in(sentences[0])
    # A file that writes no `O` marks only its entities, and a sentence may well have none.
    tags = (tag for sentence in sentences for tag in sentence.values(column))
    writes_outside = kind == "spans" and OUTSIDE in map(standard_tag, tags)
    if column == "UPOS":
        kept = [sentence for sentence in sentences if "_" not in sentence.values(column)]
    else:
        kept = [s for s in sentences if s.has(column) or not (kind == "tags" or writes_outside)]
    if not kept:
        raise sentences[0].error(f"no sentence has a {column} on every word")
    return kept

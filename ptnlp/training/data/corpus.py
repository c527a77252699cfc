"""A corpus to learn from: its annotated sentences, their split, and their token view."""

import random
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
from msgspec.structs import asdict
from numpy.typing import NDArray

from ptnlp.corpus.labels import ClassNames
from ptnlp.corpus.sentence import Sentence
from ptnlp.files.errors import UserError
from ptnlp.tasks.base import AnyTask
from ptnlp.tokenizer.views import View
from ptnlp.training.config import CorpusConfig
from ptnlp.training.data.targets import Target, choose_targets
from ptnlp.training.data.view_inference import infer_view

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
    def task(self) -> AnyTask:
        """The first of its tasks, which decides what the network reads."""
        return self.targets[0].task

    @property
    def option(self) -> str:
        """The value of --task, given or inferred."""
        last = [target.task for target in self.targets if not target.counterpart][-1]
        return self.config.task or last.options[0]

    def gold(self, sentence: Sentence, target: Target) -> Any:
        annotation = target.task.read(sentence, target.column_in(sentence))
        return target.task.standardised(annotation, self.classes, self.config.rename)


def load_corpus(
    config: CorpusConfig, read: ReadFile, settings: Mapping[str, Any], classes: ClassNames
) -> Corpus:
    if not config.train:
        raise UserError("a corpus needs a file under train")
    if config.auxiliary and (config.dev not in (None, "none") or config.test):
        raise UserError(
            "an auxiliary corpus is never scored, so it takes no dev or test", config.train[0]
        )
    files = [read_nonempty(path, read) for path in config.train]
    targets = choose_targets(config, files[0], settings)
    task = targets[0].task

    def instances(sentences: list[Sentence]) -> list[Sentence]:
        if made := [instance for sentence in sentences for instance in task.instances(sentence)]:
            return made
        raise UserError("holds no sentence to learn from", sentences[0].source)

    def annotated(sentences: list[Sentence]) -> list[Sentence]:
        for target in targets:
            sentences = target.annotated(sentences, config.task)
        return sentences

    files = list(map(instances, files))
    train = [sentence for file in files for sentence in annotated(file)]
    dev, test = (
        annotated(instances(read_nonempty(path, read))) if path and path != "none" else []
        for path in (config.dev, config.test)
    )
    chosen = {aspect: value for aspect, value in asdict(config.view).items() if value}
    view = task.fit_view(infer_view(train))._replace(**chosen)
    n_unannotated = sum(map(len, files)) - len(train)
    return Corpus(config, targets, view, train, dev, test, n_unannotated, classes)


def read_nonempty(path: str, read: ReadFile) -> list[Sentence]:
    if sentences := [sentence for sentence in read(path) if sentence.words]:
        return sentences
    raise UserError("holds no sentence", path)


def hold_out_dev(corpus: Corpus, seed: int) -> None:
    # The instances of one sentence share its place, and stay together.
    places = list(dict.fromkeys((sentence.source, sentence.line) for sentence in corpus.train))
    if len(places) < 2:
        raise corpus.train[0].error("one sentence cannot be split; give --dev FILE or --dev none")
    held = set(random.Random(seed).sample(places, len(places) // 10 or 1))
    corpus.dev = [s for s in corpus.train if (s.source, s.line) in held]
    corpus.train = [s for s in corpus.train if (s.source, s.line) not in held]

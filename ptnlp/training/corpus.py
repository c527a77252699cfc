"""A corpus to learn from: its sentences, its split, and which of its fields are the targets."""

import random
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import product
from typing import Any, NamedTuple

from ptnlp.pipeline.heads.base import Head
from ptnlp.pipeline.heads.kinds import HEAD_KINDS
from ptnlp.text.errors import UserError
from ptnlp.text.layout import MWE, NER, TAG, VMWE_TAGS
from ptnlp.text.schemes import SPAN_TAG
from ptnlp.text.sentence import Sentence
from ptnlp.text.spans import Span
from ptnlp.text.views import View
from ptnlp.text.vmwe.schemes import VMWE_SCHEMES
from ptnlp.text.vmwe.tagging import SCHEME_KEY
from ptnlp.training.config import CorpusConfig
from ptnlp.training.view_inference import infer_view

UD_FIELDS = ("UPOS", "FEATS", "LEMMA")
KIND_OF_FIELD = {"FEATS": "feats", "LEMMA": "lemmas", MWE: "vmwe", VMWE_TAGS: "vmwe"}
TASK_OF_KIND = {"feats": "ud", "lemmas": "ud"}

ReadFile = Callable[[str], Iterable[Sentence]]


class Target(NamedTuple):
    # Where the labels are in the corpus. The head names where the model will write them.
    column: str
    head: Head[Any]


@dataclass
class Corpus:
    config: CorpusConfig
    targets: list[Target]
    view: View
    train: list[Sentence]
    dev: list[Sentence]
    test: list[Sentence]

    @property
    def task(self) -> str:
        kind = self.targets[-1].head.kind
        return self.config.task or TASK_OF_KIND.get(kind, kind)

    def gold(self, sentence: Sentence, target: Target) -> Any:
        # A dev file may be in another format than the training file.
        known = target.column in sentence.layout.columns or sentence.layout.is_conllu
        column = target.column if known else TAG
        if column == TAG and sentence.layout.is_conllu:
            column = target.head.field
        annotation = target.head.read(sentence, column)
        if not (names := self.config.rename):
            return annotation
        return [
            x._replace(label=names.get(x.label, x.label))
            if isinstance(x, Span)
            else names.get(x, x)
            for x in annotation
        ]


def load_corpus(config: CorpusConfig, read: ReadFile) -> Corpus:
    train = [sentence for path in config.train for sentence in read_nonempty(path, read)]
    targets = _choose_targets(config, train)
    dev, test = (
        read_nonempty(path, read) if path and path != "none" else []
        for path in (config.dev, config.test)
    )
    corpus = Corpus(config, targets, infer_view(train, targets[0].head.kind), train, dev, test)
    # Reading every label now reports a bad one before anything slow begins.
    for sentence, target in product(train + dev + test, targets):
        corpus.gold(sentence, target)
    return corpus


def read_nonempty(path: str, read: ReadFile) -> list[Sentence]:
    sentences = [sentence for sentence in read(path) if sentence.words]
    if not sentences:
        raise UserError("holds no sentence", path)
    return sentences


def hold_out_dev(corpus: Corpus, seed: int) -> None:
    if len(corpus.train) < 2:
        raise corpus.train[0].error("one sentence cannot be split; give --dev FILE or --dev none")
    held = set(random.Random(seed).sample(range(len(corpus.train)), len(corpus.train) // 10 or 1))
    corpus.dev = [sentence for i, sentence in enumerate(corpus.train) if i in held]
    corpus.train = [sentence for i, sentence in enumerate(corpus.train) if i not in held]


def _choose_targets(config: CorpusConfig, sentences: list[Sentence]) -> list[Target]:
    columns = config.target or _infer_columns(config.task, sentences)
    for column in columns:
        if not _is_filled(column, sentences):
            raise sentences[0].error(f"no word has a {column}, so there is nothing to learn")
    if config.output_field and len(columns) > 1:
        raise UserError(f"output_field needs a single target, not {', '.join(columns)}")
    targets = []
    # Features and lemmas are chosen to fit the part of speech, so that comes first.
    for column in sorted(dict.fromkeys(columns), key=lambda column: column != "UPOS"):
        kind = KIND_OF_FIELD.get(column) or _plain_kind(column, config.task, sentences)
        field = column
        is_plain = sentences[0].layout.format in ("columns", "wordtag")
        if is_plain and kind in ("spans", "tags") and (len(columns) == 1 or column == TAG):
            field = NER if kind == "spans" else "XPOS"
        memory = {"scheme": _vmwe_scheme(config, sentences[0])} if kind == "vmwe" else {}
        targets.append(Target(column, HEAD_KINDS[kind](config.output_field or field, [], memory)))
    return targets


def _vmwe_scheme(config: CorpusConfig, sentence: Sentence) -> str:
    name = sentence.comment(SCHEME_KEY) or config.scheme
    if name not in VMWE_SCHEMES:
        raise sentence.error(f"unknown {SCHEME_KEY}; the schemes are {', '.join(VMWE_SCHEMES)}")
    return name


def _infer_columns(task: str | None, sentences: list[Sentence]) -> list[str]:
    layout = sentences[0].layout
    if layout.format in ("columns", "wordtag") and task not in ("ud", "vmwe"):
        choices = [[TAG]]
    else:
        choices = {
            None: [[MWE], [VMWE_TAGS], [NER], list(UD_FIELDS), ["XPOS"]],
            "spans": [[NER]],
            "tags": [["XPOS"], ["UPOS"]],
            "ud": [list(UD_FIELDS)],
            "vmwe": [[MWE], [VMWE_TAGS]],
        }[task]
    for choice in choices:
        if filled := [column for column in choice if _is_filled(column, sentences)]:
            return filled
    wanted = f"labels for the task {task}" if task else "labels"
    raise sentences[0].error(f"found no {wanted}; name their field with --target or --columns")


def _plain_kind(column: str, task: str | None, sentences: Sequence[Sentence]) -> str:
    if task in ("spans", "tags"):
        return task
    tags = [tag for sentence in sentences for tag in sentence.values(column) if tag != "_"]
    # A few typos among span tags should be reported, not make a tag set of them.
    n_span_tags = sum(map(bool, map(SPAN_TAG.fullmatch, tags)))
    return "spans" if n_span_tags >= 0.9 * len(tags) else "tags"


def _is_filled(column: str, sentences: Sequence[Sentence]) -> bool:
    return any(sentence.has(column) for sentence in sentences)

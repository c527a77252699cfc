"""All the text that a run learns from."""

from pathlib import Path

from ptnlp.files.errors import UserError
from ptnlp.training.config import RunConfig
from ptnlp.training.data.corpus import Corpus, read_nonempty
from ptnlp.training.data.overlap import without_overlap
from ptnlp.training.distill.teacher import labelled_corpus
from ptnlp.training.tagger.request import Request


def training_corpora(request: Request, config: RunConfig, annotated: list[Corpus]) -> list[Corpus]:
    """The annotated corpora, then the text that a teacher labels, less all excluded sentences."""
    excluded = [s for path in config.exclude for s in read_nonempty(path, request.read)]
    corpora, unseen = list(annotated), [excluded] * len(annotated)
    if teacher := config.teacher:
        folder = Path(teacher.folder or f"{request.output}.labels")
        unseen.append(excluded + [s for corpus in corpora for s in corpus.dev + corpus.test])
        corpora.append(labelled_corpus(teacher, corpora[0], folder, request.device, request.note))
    for corpus, held_out in zip(corpora, unseen, strict=True):
        n_sentences, corpus.train = len(corpus.train), without_overlap(corpus.train, held_out)
        if not corpus.train:
            raise UserError("every sentence is in an excluded file", corpus.config.train[0])
        request.note(_describe(corpus, n_sentences - len(corpus.train)))
    return corpora


def _describe(corpus: Corpus, n_excluded: int) -> str:
    targets = ", ".join(
        column if column == task.field else f"{column} (as {task.field})"
        for column, task, *_ in corpus.targets
    )
    sizes = f"{len(corpus.train):,} sentences to train on, {len(corpus.dev):,} for dev"
    excluded = f", {n_excluded:,} excluded" if n_excluded else ""
    excluded += f", {corpus.n_unannotated:,} not annotated" if corpus.n_unannotated else ""
    names = ", ".join(corpus.config.train)
    return f"{names}: task {corpus.option}, target {targets}; {sizes}{excluded}; {corpus.view}"

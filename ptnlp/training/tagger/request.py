"""What the user asked to train, resolved into settings and corpora before any heavy import."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ptnlp.corpus.labels import ClassNames
from ptnlp.files.errors import UserError
from ptnlp.files.model_file import Part
from ptnlp.files.settings import parse_settings
from ptnlp.formats.propositions import PREDICATE
from ptnlp.training.config import (
    PRESET_FOLDER,
    RunConfig,
    apply_assignments,
    merged,
    read_preset,
    read_toml,
)
from ptnlp.training.data.corpus import Corpus, ReadFile, hold_out_dev, load_corpus, read_nonempty
from ptnlp.training.data.overlap import without_overlap
from ptnlp.training.data.targets import membership_target
from ptnlp.training.distill.teacher import labelled_corpus
from ptnlp.training.finetune.settings import inherited_scheme, inherited_settings
from ptnlp.training.output import refuse_replacing
from ptnlp.training.tagger.conflicts import check_settings


@dataclass
class Request:
    output: Path
    # The command line's settings of the first corpus.
    corpus: dict[str, Any]
    config_file: str | None
    preset: str
    assignments: Sequence[str]
    vectors: Sequence[str]
    init_from: str | None
    resume: bool
    device: str
    read: ReadFile
    note: Callable[[str], None]
    max_vectors: int | None = None


def resolve(request: Request, parent: Part | None) -> tuple[RunConfig, list[Corpus]]:
    table = read_toml(request.config_file) if request.config_file else {}
    given = table.get("corpora") or [{}]
    first, *others = given if isinstance(given, list) else [given]
    if request.corpus and isinstance(first, dict):
        table["corpora"] = [first | request.corpus, *others]
    apply_assignments(table, request.assignments)
    # The rest of the preset depends on the task, and the task on the corpus.
    base = read_preset(PRESET_FOLDER, request.preset) | (inherited_scheme(parent) if parent else {})
    early = parse_settings(RunConfig, merged(base, table))
    classes = ClassNames()
    corpora = [load_corpus(own, request.read, early.vmwe_scheme, classes) for own in early.corpora]
    if not corpora or corpora[0].config.auxiliary:
        raise UserError("give --train, or a config whose first [[corpora]] is not auxiliary")
    base = read_preset(PRESET_FOLDER, request.preset, corpora[0].task)
    if parent:
        if request.vectors:
            raise UserError("--init-from keeps the vectors that its weights fit; drop --vectors")
        base = inherited_settings(parent, base, request.preset, table, corpora)
    config = parse_settings(RunConfig, merged(base, table))
    refuse_replacing(request.output, _models_read(request, config))
    if request.max_vectors and not set(request.vectors) - {"none"}:
        raise UserError("--max-vectors needs a file after --vectors")
    if "none" in request.vectors and len(set(request.vectors)) > 1:
        raise UserError("--vectors none does not go with a file of vectors; drop one of them")
    if set(request.vectors) - {"none"} and not config.embeddings.vectors:
        raise UserError("these settings use no word vectors; drop --vectors, or change the preset")
    check_settings(config, corpora)
    if corpora[0].has_roles:
        for sentence in (s for corpus in corpora if not corpus.has_roles for s in corpus.train):
            sentence.fill(PREDICATE, ["none"] * len(sentence.words))
    if config.two_phase == "joint":
        corpora[0].targets.append(membership_target(corpora[0].targets[0])._replace(is_kept=False))
    if corpora[0].config.dev is None:
        hold_out_dev(corpora[0], config.training.seed)
    excluded = [s for path in config.exclude for s in read_nonempty(path, request.read)]
    unseen = [excluded] * len(corpora)
    if teacher := config.teacher:
        folder = Path(teacher.folder or f"{request.output}.labels")
        unseen.append(excluded + [s for corpus in corpora for s in corpus.dev + corpus.test])
        corpora.append(labelled_corpus(teacher, corpora[0], folder, request.device, request.note))
    for corpus, held_out in zip(corpora, unseen, strict=True):
        n_sentences, corpus.train = len(corpus.train), without_overlap(corpus.train, held_out)
        if not corpus.train:
            raise UserError("every sentence is in an excluded file", corpus.config.train[0])
        request.note(_describe(corpus, n_sentences - len(corpus.train)))
    return config, corpora


def _models_read(request: Request, config: RunConfig) -> list[str | None]:
    teachers = config.teacher.model if config.teacher else []
    charlm = config.charlm.model if config.charlm else None
    return [request.init_from, *request.vectors, config.features.source, charlm, *teachers]


def _describe(corpus: Corpus, n_excluded: int) -> str:
    targets = ", ".join(
        column if column == head.field else f"{column} (as {head.field})"
        for column, head, *_ in corpus.targets
    )
    sizes = f"{len(corpus.train):,} sentences to train on, {len(corpus.dev):,} for dev"
    excluded = f", {n_excluded:,} excluded" if n_excluded else ""
    excluded += f", {corpus.n_unannotated:,} not annotated" if corpus.n_unannotated else ""
    names = ", ".join(corpus.config.train)
    return f"{names}: task {corpus.task}, target {targets}; {sizes}{excluded}; {corpus.view}"

"""What the user asked to train, resolved into settings and corpora before any heavy import."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from msgspec.structs import asdict

from ptnlp.corpus.labels import ClassNames
from ptnlp.files.errors import UserError
from ptnlp.files.model_file import Part
from ptnlp.files.settings import parse_settings
from ptnlp.tagging.model import Model
from ptnlp.training.config import (
    PRESET_FOLDER,
    RunConfig,
    RunRequest,
    apply_assignments,
    merged,
    read_preset,
    read_toml,
)
from ptnlp.training.data.corpus import Corpus, ReadFile, hold_out_dev, load_corpus
from ptnlp.training.data.targets import membership_target
from ptnlp.training.finetune.settings import inherited_settings
from ptnlp.training.ignored_settings import data_lacks, network_lacks, refuse_ignored
from ptnlp.training.output import refuse_replacing
from ptnlp.training.tagger.conflicts import check_settings


@dataclass
class Request(RunRequest):
    # The command line's settings of the first corpus.
    corpus: dict[str, Any]
    vectors: Sequence[str]
    read: ReadFile
    max_vectors: int | None = None


def resolve(request: Request, parent_part: Part | None) -> tuple[RunConfig, list[Corpus]]:
    """The settings, and the annotated corpora with their held-out sentences. No model is run."""
    parent = Model.from_part(parent_part) if parent_part else None
    table = read_toml(request.config_file) if request.config_file else {}
    given = table.get("corpora") or [{}]
    first, *others = given if isinstance(given, list) else [given]
    if request.corpus and isinstance(first, dict):
        table["corpora"] = [first | request.corpus, *others]
    apply_assignments(table, request.assignments)
    # The rest of the preset depends on the task, and the task on the corpus.
    base = read_preset(PRESET_FOLDER, request.preset)
    for task in parent.tasks if parent else ():
        base |= task.inherited_settings()
    early = parse_settings(RunConfig, merged(base, table))
    classes = ClassNames()
    corpora = [load_corpus(x, request.read, asdict(early), classes) for x in early.corpora]
    if not corpora or corpora[0].config.auxiliary:
        raise UserError("give --train, or a config whose first [[corpora]] is not auxiliary")
    base = read_preset(PRESET_FOLDER, request.preset, corpora[0].option)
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
    for sentence in (s for corpus in corpora if not corpus.task.own_inputs for s in corpus.train):
        corpora[0].task.add_own_inputs(sentence)
    if config.two_phase == "joint":
        corpora[0].targets.append(membership_target(corpora[0].targets[0])._replace(is_kept=False))
    if corpora[0].config.dev is None:
        hold_out_dev(corpora[0], config.training.seed)
    has_own_inputs = bool(corpora[0].task.own_inputs)
    lacks = network_lacks(config, has_own_inputs, _has_vectors(request, config, parent))
    has_dev = any(corpus.dev for corpus in corpora)
    refuse_ignored(table, config.training, [*data_lacks(config, corpora), *lacks], has_dev)
    return config, corpora


def _has_vectors(request: Request, config: RunConfig, parent: Model | None) -> bool:
    if "none" in request.vectors or not (settings := config.embeddings.vectors):
        return False
    return bool(parent.forms.vectors if parent else request.vectors or settings.default != "none")


def _models_read(request: Request, config: RunConfig) -> list[str | None]:
    teachers = config.teacher.model if config.teacher else []
    charlm = config.charlm.model if config.charlm else None
    parts = [*request.vectors, config.features.source, charlm, config.form_lexicon or None]
    return [request.init_from, *parts, *teachers]

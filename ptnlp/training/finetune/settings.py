"""The settings that `--init-from` takes from the parent model, since its weights fit no others."""

from ptnlp.files.errors import UserError
from ptnlp.files.model_file import Part
from ptnlp.files.settings import parse_settings
from ptnlp.tagging.model import Model
from ptnlp.tasks.membership import MEMBERSHIP_FIELD
from ptnlp.training.config import DEFAULT_PRESET, RunConfig, Table
from ptnlp.training.data.corpus import Corpus

KEPT = ("embeddings", "charlm", "transformer", "encoder")


def first_phase_of(parent: Part) -> Part:
    source = parent.needs.get("features")
    if not source or Model.from_part(source).tasks[0].field != MEMBERSHIP_FIELD:
        raise UserError(
            "--init-from keeps that model's network, which has one phase; see two_phase"
        )
    return source


def keeps_features(parent: Model, corpus: Corpus) -> bool:
    """Another task has other uses for input features."""
    return parent.tasks[0].name == corpus.task.name


def inherited_settings(
    parent: Model, preset: Table, preset_name: str, changes: Table, corpora: list[Corpus]
) -> Table:
    """The preset with the parent's network. `changes` are the user's own settings."""
    network = parent.network
    settings = preset | {key: network.get(key) for key in KEPT}
    tables = [task.head_settings or task.name for task in parent.tasks]
    settings["heads"] = preset.get("heads", {}) | {x: network["heads"].get(x, {}) for x in tables}
    fixed = {"charlm": ["model"], "transformer": ["model", "window"]}
    if keeps_features(parent, corpora[0]):
        settings["features"] = network["features"]
        fixed["features"] = ["fields", "source", "lexicon", "reflexives", "gazetteers"]
    for part, keys in fixed.items():
        if network.get(part) and any(key in (changes.get(part) or {}) for key in keys):
            raise UserError(f"--init-from keeps that model's {part}; drop the setting")
    if preset_name != DEFAULT_PRESET and _shape(preset) != _shape(settings):
        raise UserError(f"--init-from keeps that model's network, which is not {preset_name}'s")
    for corpus in corpora:
        if corpus.view.case == "given" and not corpus.config.view.case:
            corpus.view = corpus.view._replace(case=parent.view.case)
    return settings


def _shape(settings: Table) -> object:
    config = parse_settings(RunConfig, settings)
    return config.embeddings, config.encoder, config.charlm and config.charlm.width

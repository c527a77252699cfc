"""The settings that `--init-from` takes from the parent model, since its weights fit no others."""

from ptnlp.files.errors import UserError
from ptnlp.files.model_file import Part
from ptnlp.files.settings import parse_settings
from ptnlp.formats.propositions import PREDICATE
from ptnlp.tasks.membership import MembershipHead
from ptnlp.training.config import DEFAULT_PRESET, RunConfig, Table
from ptnlp.training.data.corpus import Corpus

KEPT = ("embeddings", "charlm", "transformer", "encoder")


def inherited_scheme(parent: Part) -> Table:
    schemes = [h["memory"]["scheme"] for h in parent.header["heads"] if h["kind"] == "vmwe"]
    return {"vmwe_scheme": schemes[0]} if schemes else {}


def first_phase_of(parent: Part) -> Part:
    source = parent.needs.get("features")
    if not source or source.header["heads"][0]["kind"] != MembershipHead.kind:
        raise UserError(
            "--init-from keeps that model's network, which has one phase; see two_phase"
        )
    return source


def is_same_task(kind: str, fields: list[str], corpus: Corpus) -> bool:
    """By a model's first head and its input fields. Another task has other uses for features."""
    return kind == corpus.targets[0].head.kind and (PREDICATE in fields) == corpus.has_roles


def inherited_settings(
    parent: Part, preset: Table, preset_name: str, changes: Table, corpora: list[Corpus]
) -> Table:
    """The preset with the parent's network. `changes` are the user's own settings."""
    network, kinds = parent.header["network"], [head["kind"] for head in parent.header["heads"]]
    settings = preset | {key: network.get(key) for key in KEPT}
    settings["heads"] = preset.get("heads", {}) | {kind: network["heads"][kind] for kind in kinds}
    fixed = {"charlm": ["model"], "transformer": ["model", "window"]}
    if is_same_task(kinds[0], parent.header["features"]["fields"], corpora[0]):
        settings["features"] = network["features"]
        fixed["features"] = ["fields", "source", "lexicon", "gazetteers"]
    for part, keys in fixed.items():
        if network.get(part) and any(key in (changes.get(part) or {}) for key in keys):
            raise UserError(f"--init-from keeps that model's {part}; drop the setting")
    if preset_name != DEFAULT_PRESET and _shape(preset) != _shape(settings):
        raise UserError(f"--init-from keeps that model's network, which is not {preset_name}'s")
    case = parent.header["view"]["case"]
    for corpus in corpora:
        if corpus.view.case == "given" and not corpus.config.view.case:
            corpus.view = corpus.view._replace(case=case)
    return settings


def _shape(settings: Table) -> object:
    config = parse_settings(RunConfig, settings)
    return config.embeddings, config.encoder, config.charlm and config.charlm.width

"""The settings of a run: a preset, under a config file, under `--set`."""

import tomllib
from collections.abc import Sequence
from dataclasses import dataclass, field
from difflib import get_close_matches
from functools import reduce
from pathlib import Path
from typing import Any, Literal

from ptnlp.files.errors import UserError
from ptnlp.files.settings import bounded
from ptnlp.files.streams import read_text, with_line_feeds
from ptnlp.network.config import NetworkConfig

PRESET_FOLDER = Path(__file__).parent / "presets"
DEFAULT_PRESET = "fast"
Table = dict[str, Any]


@dataclass(frozen=True)
class ViewConfig:
    """Whatever is None is inferred from the corpus."""

    contractions: Literal["given", "whole", "split"] | None = None
    clitics: Literal["given", "whole", "split", "apart"] | None = None
    hyphens: Literal["given", "whole", "apart"] | None = None
    case: Literal["given", "lower", "folded"] | None = None


@dataclass(frozen=True)
class CorpusConfig:
    train: list[str]
    # A file, "none", or by default a tenth of the first corpus.
    dev: str | None = None
    # Scored once, at the end, for the model's card.
    test: str | None = None
    task: Literal["spans", "tags", "ud", "vmwe"] | None = None
    target: list[str] = field(default_factory=list)
    # The field that the head fills, and so its name: corpora with one field train one head.
    output_field: str | None = None
    # Its heads help to train the encoder, and are left out of the model.
    auxiliary: bool = False
    # How much of it is drawn for an epoch; 2 is all of it twice.
    share: float = bounded(1.0, 0.001, 1000)
    # Multiplies that for the sentences that hold no span.
    share_without_spans: float = bounded(1.0, 0.001, 1000)
    view: ViewConfig = ViewConfig()
    # Classes to read as others.
    rename: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class TrainingConfig:
    seed: int = bounded(1, 0, 2**32 - 1)
    epochs: int = bounded(30, 1)
    # Epochs without a better dev score before stopping.
    patience: int = bounded(8, 1)
    # A later epoch whose dev score is within this many points of the best is kept in its place.
    tie_margin: float = bounded(0.0, 0, 100)
    batch_words: int = bounded(800, 1)
    # Where it is not 0, a batch is this many sentences instead, and the loss is per sentence.
    batch_sentences: int = bounded(0, 0)
    # Multiplies each corpus's setting of that name.
    share_without_spans: float = bounded(1.0, 0.001, 1000)
    optimiser: Literal["adamw", "adam", "nadam", "adadelta", "adagrad", "sgd"] = "adamw"
    # Of SGD.
    momentum: float = bounded(0.0, 0, 1)
    learning_rate: float = bounded(0.003, 0)
    # The rate falls steadily; or by a factor after so many epochs without a better dev score; or
    # it is divided by 1 + decay * epochs.
    schedule: Literal["linear", "anneal", "inverse"] = "linear"
    decay: float = bounded(0.0, 0)
    anneal_factor: float = bounded(0.5, 0, 1)
    anneal_patience: int = bounded(5, 1)
    weight_decay: float = bounded(0.05, 0)
    clip_norm: float = bounded(1.0, 0)
    # The model is an average of the weights over about this many last epochs; 0 for none.
    averaged_epochs: float = bounded(2.0, 0)
    # The share of sentences that are also learned in capitals, and again in lower case.
    recased_share: float = bounded(0.0, 0, 1)
    # Likewise without accents, in the other spelling of Portuguese, in other token views, and with
    # each span swapped for another of its class.
    unaccented_share: float = bounded(0.0, 0, 1)
    respelled_share: float = bounded(0.0, 0, 1)
    recut_share: float = bounded(0.0, 0, 1)
    swapped_share: float = bounded(0.0, 0, 1)
    # Glorot and Bengio's initial weights, for every matrix.
    xavier: bool = False
    # "auto" is bfloat16 on a device that has instructions for it.
    precision: Literal["auto", "float32", "bfloat16"] = "auto"


@dataclass(frozen=True)
class TeacherConfig:
    # Several are averaged.
    model: list[str]
    # Files of raw text for it to label.
    text: list[str]
    paragraph_per_line: bool = False
    # The text is read even if it looks like HTML, CSV or the like.
    plain: bool = False
    # Where its labels are kept; by default the output's name plus .labels.
    folder: str = ""
    share: float = bounded(1.0, 0.001, 1000)
    # Beside its best labels, the student learns its doubts, softened by this temperature.
    temperature: float = bounded(2.0, 0.1, 100)
    soft_weight: float = bounded(1.0, 0)


@dataclass(frozen=True)
class CardConfig:
    description: str = ""
    data: str = ""
    licence: str = ""
    # A bundled model refers to the bundled vectors and models rather than holding a copy, and
    # stores its large matrices in bytes.
    bundled: bool = False

    def filled(self, default_data: str) -> dict[str, str]:
        card = {
            "description": self.description,
            "data": self.data or default_data,
            "licence": self.licence,
        }
        return {key: value for key, value in card.items() if value}


@dataclass(frozen=True)
class RunConfig(NetworkConfig):
    corpora: list[CorpusConfig] = field(default_factory=list)
    # Annotated files whose sentences are taken out of all training data.
    exclude: list[str] = field(default_factory=list)
    # The tags in which expressions are learned, unless the corpus is encoded already.
    vmwe_scheme: Literal["gappy", "bioes", "cont"] = "gappy"
    # Whether a word is in a span is learned first, as a feature; or along with the classes.
    two_phase: Literal["separate", "joint"] | None = None
    teacher: TeacherConfig | None = None
    # Softens the confidences of spans; 0 fits it on dev.
    confidence_temperature: float = bounded(0.0, 0, 100)
    training: TrainingConfig = TrainingConfig()
    card: CardConfig = CardConfig()


def preset_names(folder: Path) -> list[str]:
    return sorted(path.stem for path in folder.glob("*.toml"))


def describe_presets(folder: Path) -> str:
    names = preset_names(folder)
    abouts = (read_toml(str(folder / f"{name}.toml"))["about"] for name in names)
    width = max(map(len, names))
    return "\n".join(f"{name:{width}}  {about}" for name, about in zip(names, abouts, strict=True))


def read_preset(folder: Path, name: str, task: str = "") -> Table:
    """A preset's `[task.NAME]` tables hold what differs for that task.

    `includes` lists files of the folder, less `.toml`, that lie under it in that order.
    """
    names = preset_names(folder)
    if name not in names:
        nearest = get_close_matches(name, names, 1, 0)[0]
        raise UserError(f"no preset {name!r}; the nearest is {nearest}")
    return _read_preset_file(folder, name, task)


def _read_preset_file(folder: Path, name: str, task: str) -> Table:
    table = read_toml(str(folder / f"{name}.toml"))
    table.pop("about", None)
    included = [_read_preset_file(folder, other, task) for other in table.pop("includes", [])]
    for_task = table.pop("task", {}).get(task, {})
    return reduce(merged, [*included, table, for_task])


def read_settings(config_file: str | None, assignments: Sequence[str]) -> Table:
    table = read_toml(config_file) if config_file else {}
    apply_assignments(table, assignments)
    return table


def read_toml(path: str) -> Table:
    try:
        return tomllib.loads(with_line_feeds("".join(read_text(path))))
    except tomllib.TOMLDecodeError as error:
        raise UserError(f"not valid TOML: {error}", path) from None


def merged(base: Table, changes: Table) -> Table:
    result = dict(base)
    for key, value in changes.items():
        both_tables = isinstance(value, dict) and isinstance(base.get(key), dict)
        result[key] = merged(base[key], value) if both_tables else value
    return result


def apply_assignments(table: Table, assignments: Sequence[str]) -> None:
    """Each is `a.b=value`, with a TOML value or a bare string; `corpora.0.share` reaches a list."""
    for assignment in assignments:
        key, equals, text = assignment.partition("=")
        if not equals:
            raise UserError(f"--set takes key=value, not {assignment!r}")
        try:
            value = tomllib.loads(f"value = {text}")["value"]
        except tomllib.TOMLDecodeError:
            value = text
        *path, last = key.strip().split(".")
        inner: Any = table
        for name in path:
            if isinstance(inner, list) and name.isdecimal() and int(name) < len(inner):
                inner = inner[int(name)]
            elif isinstance(inner, dict):
                inner = inner.setdefault(name, {})
        if not isinstance(inner, dict):
            raise UserError(f"--set {key}: {'.'.join(path)} is not a table of settings")
        inner[last] = value

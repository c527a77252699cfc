"""The settings of a training run. `--set` overrides the config file, which overrides the preset."""

import tomllib
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from functools import reduce
from pathlib import Path
from typing import Annotated, Any, Literal

from msgspec import Meta, Struct, field

from ptnlp import __version__
from ptnlp.files.errors import UserError
from ptnlp.files.streams import read_text, with_line_feeds
from ptnlp.network.config import Count, Fraction, NetworkConfig, NonNegative

PRESET_FOLDER = Path(__file__).parent / "presets"
DEFAULT_PRESET = "fast"
Table = dict[str, Any]
Multiplier = Annotated[float, Meta(ge=0.001, le=1000)]


class ViewConfig(Struct, frozen=True):
    """The corpus's token view. A setting that is None is inferred from its text."""

    contractions: Literal["given", "whole", "split"] | None = None
    clitics: Literal["given", "whole", "split", "apart"] | None = None
    hyphens: Literal["given", "whole", "apart"] | None = None
    case: Literal["given", "lower", "folded"] | None = None


class CorpusConfig(Struct, frozen=True):
    train: list[str]
    # A file, "none", or by default a tenth of the first corpus.
    dev: str | None = None
    # Scored once, at the end, for the model's card.
    test: str | None = None
    task: str | None = None
    target: list[str] = []
    # The field that the model writes. Corpora with the same field train the same head.
    output_field: str | None = None
    # An auxiliary corpus only helps to train the encoder; its heads are not saved.
    auxiliary: bool = False
    # It was annotated otherwise than the first corpus, whose conventions the model will write.
    own_conventions: bool = False
    # The share of the corpus sampled in each epoch; 2 is all of it twice.
    share: Multiplier = 1.0
    # Multiplies `share` for sentences without a span.
    share_without_spans: Multiplier = 1.0
    view: ViewConfig = ViewConfig()
    # Old class names to new ones.
    rename: dict[str, str] = {}


class TrainingConfig(Struct, frozen=True):
    seed: Annotated[int, Meta(ge=0, le=2**32 - 1)] = 1
    epochs: Count = 30
    # Epochs without a better dev score before stopping.
    patience: Count = 8
    # A later epoch replaces the best one if its dev score is at most this many points lower.
    tie_margin: Annotated[float, Meta(ge=0, le=100)] = 0.0
    batch_words: Count = 800
    # If not 0, replaces `batch_words`, and the loss is averaged over sentences.
    batch_sentences: Annotated[int, Meta(ge=0)] = 0
    # Multiplies each corpus's setting of that name.
    share_without_spans: Multiplier = 1.0
    optimiser: Literal["adamw", "adam", "nadam", "adadelta", "adagrad", "sgd"] = "adamw"
    momentum: Fraction = 0.0
    learning_rate: NonNegative = 0.003
    # "anneal" multiplies the rate by `anneal_factor` after `anneal_patience` epochs without a
    # better dev score. "inverse" divides it by 1 + decay * epochs.
    schedule: Literal["linear", "anneal", "inverse"] = "linear"
    decay: NonNegative = 0.0
    anneal_factor: Fraction = 0.5
    anneal_patience: Count = 5
    weight_decay: NonNegative = 0.05
    clip_norm: NonNegative = 1.0
    # The saved weights are a moving average over about this many epochs; 0 for no averaging.
    averaged_epochs: NonNegative = 2.0
    # Data augmentation: the share of sentences copied in capitals, and again in lower case.
    recased_share: Fraction = 0.0
    # The shares copied without accents, in the other Portuguese spelling, in other token views, and
    # with each span swapped for another of its class.
    unaccented_share: Fraction = 0.0
    respelled_share: Fraction = 0.0
    recut_share: Fraction = 0.0
    swapped_share: Fraction = 0.0
    # Xavier (Glorot) initialisation of every weight matrix.
    xavier: bool = False
    # "auto" is bfloat16 on a device that has instructions for it.
    precision: Literal["auto", "float32", "bfloat16"] = "auto"


class TeacherConfig(Struct, frozen=True):
    # Several models form an ensemble.
    model: list[str]
    # Files of raw text for the teacher to label.
    text: list[str]
    paragraph_per_line: bool = False
    # The text is read even if it looks like HTML, CSV or the like.
    plain: bool = False
    # Where the labelled text is cached; by default the output's name plus .labels.
    folder: str = ""
    share: Multiplier = 1.0
    # The temperature and the weight of the loss on the teacher's soft labels.
    temperature: Annotated[float, Meta(ge=0.1, le=100)] = 2.0
    soft_weight: NonNegative = 1.0


class CardConfig(Struct, frozen=True):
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


class RunConfig(NetworkConfig, frozen=True):
    corpora: list[CorpusConfig] = field(default_factory=list)
    # Annotated files whose sentences are taken out of all training data.
    exclude: list[str] = field(default_factory=list)
    # The tag scheme for expressions, unless the corpus is encoded in one already.
    vmwe_scheme: Literal["gappy", "bioes", "cont"] = "gappy"
    # Also learn whether a word is in a span: in a first model ("separate"), or in a further head.
    two_phase: Literal["separate", "joint"] | None = None
    teacher: TeacherConfig | None = None
    # A lexicon, by bundled name or path, that narrows the choice of UPOS, FEATS and LEMMA.
    form_lexicon: str = ""
    # Temperature scaling of span confidences; 0 fits it on dev.
    confidence_temperature: Annotated[float, Meta(ge=0, le=100)] = 0.0
    training: TrainingConfig = TrainingConfig()
    card: CardConfig = CardConfig()


@dataclass(kw_only=True)
class RunRequest:
    """The options that the training commands share."""

    output: Path
    config_file: str | None
    assignments: Sequence[str]
    resume: bool
    device: str
    note: Callable[[str], None]
    preset: str = ""
    init_from: str | None = None

    def provenance(self) -> str:
        """For a model's card. Folders are left out, as the model may be passed on."""
        start = f", from {Path(self.init_from).name}" if self.init_from else ""
        return f"by ptnlp {__version__}, preset {self.preset}{start}"


def preset_names(folder: Path) -> list[str]:
    return sorted(path.stem for path in folder.glob("*.toml"))


def describe_presets(folder: Path) -> str:
    names = preset_names(folder)
    about = {name: read_toml(str(folder / f"{name}.toml"))["about"] for name in names}
    width = max(map(len, names))
    return "\n".join(f"{name:{width}}  {about[name]}" for name in names)


def read_preset(folder: Path, name: str, task: str = "") -> Table:
    """A preset's `[task.NAME]` tables hold what differs for that task.

    `includes` names other files of the folder, without `.toml`. Each overrides those before it,
    and the preset overrides them all.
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
    """Apply `a.b=value`, with a TOML value or a bare string. A number in a key indexes a list."""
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

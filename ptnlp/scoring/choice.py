"""Which task two files pose, and which field of each holds the labels."""

from typing import NamedTuple

from ptnlp.corpus.confidence import are_confidences
from ptnlp.corpus.label_map import LabelMap
from ptnlp.corpus.layout import FILLPRED, MWE, NER, TAG
from ptnlp.corpus.span_tags import are_span_tags, standard_tag
from ptnlp.files.errors import UserError
from ptnlp.scoring.inputs import Input, Note

TASKS = ("spans", "accuracy", "ud", "vmwe", "roles")
SPANS, ACCURACY, UD, VMWE, ROLES = TASKS
TAG_FIELDS = ("XPOS", "UPOS")
NO_LABEL = {"_", "-", ""}


class Settings(NamedTuple):
    """What the user said; whatever is None is inferred."""

    task: str | None = None
    field: str | None = None
    system_field: str | None = None
    strict: bool = False
    scheme: str | None = None
    n_confusions: int = 0
    label_map: LabelMap | None = None
    surface: bool = False
    oov: bool = False
    # Of the resampling that compares two systems.
    seed: int = 1


def choose_task(gold: Input, system: Input, settings: Settings, note: Note) -> str:
    if settings.task:
        return settings.task
    if settings.field == MWE:
        return VMWE
    if field := _gold_field(gold, system, settings.field):
        return _task_of(gold, field)
    if settings.system_field:
        return _task_of(system, settings.system_field)
    if gold.has(FILLPRED) or system.has(FILLPRED):
        return ROLES
    if system.is_plain:
        return _task_of(system, _tag_column(system) if gold.has(NER) else _last_labels(system))
    if MWE in gold.columns:
        return VMWE
    if not gold.has(NER):
        return UD
    if gold.has("UPOS") and system.has("UPOS"):
        note(f"scoring the spans in {NER}; --task {UD} scores tags and lemmas")
    return SPANS


def choose_fields(
    task: str, gold: Input, system: Input, settings: Settings, note: Note
) -> tuple[str, str]:
    """The field of gold and that of the system, for spans or accuracy."""
    ours = _gold_field(gold, system, settings.field)
    theirs = settings.system_field
    if not theirs and system.is_plain:
        theirs = _predicted_column(task, gold, system, ours)
    elif not theirs and settings.field:
        names_gold_column = gold.is_plain and ours == settings.field
        theirs = None if names_gold_column and not system.has(settings.field) else settings.field
    if task == SPANS:
        return ours or NER, theirs or NER
    ours = ours or _likest_field(gold, system, theirs, note)
    return ours, theirs or _likest_field(system, gold, ours, note)


def training_field(train: Input, gold_field: str) -> str:
    """The field that holds the spans of the training data."""
    if train.has(gold_field):
        return gold_field
    return _tag_column(train) if train.is_plain else NER


def combined_fields(file: Input, settings: Settings, note: Note) -> Settings:
    """In conlleval's one file the last column is the prediction, and gold comes before it."""
    if settings.field and settings.system_field:
        return settings
    labelled = file.columns[file.columns.index("FORM") + 1 :]
    if not file.is_plain or len(labelled) < 2:
        raise file.first.error(
            "expected a word, its gold tag and its predicted tag in plain columns; "
            "to score one file against another, give GOLD and SYSTEM"
        )
    if len(labelled) > 2 and are_confidences(file.labels(labelled[-1])):
        labelled = labelled[:-1]
    theirs = settings.system_field or labelled[-1]
    predicted = _tag_set(file, theirs)
    others = [name for name in reversed(labelled) if name != theirs]
    alike = (name for name in others if predicted & _tag_set(file, name))
    ours = settings.field or next(alike, others[0])
    if not settings.field and ours != others[0]:
        note(f"the gold tag is column {file.columns.index(ours) + 1} (see --field)")
    return settings._replace(field=ours, system_field=theirs)


def _tag_set(file: Input, field: str) -> set[str]:
    return {standard_tag(tag) or tag for tag in set(file.labels(field)) - NO_LABEL}


def _task_of(file: Input, field: str) -> str:
    return SPANS if field == NER or are_span_tags(file.labels(field)) else ACCURACY


def _gold_field(gold: Input, system: Input, name: str | None) -> str | None:
    """A name that gold's plain columns lack is meant for the system's CoNLL-U."""
    if gold.is_plain and (not name or (name not in gold.columns and not system.is_plain)):
        return _tag_column(gold)
    return name


def _tag_column(file: Input) -> str:
    return TAG if TAG in file.columns else _last_labels(file)


def _last_labels(file: Input) -> str:
    for name in reversed(file.columns[file.columns.index("FORM") + 1 :]):
        if set(file.labels(name)) - NO_LABEL:
            return name
    raise file.first.error("no column of labels follows the words; tag the file, or see --columns")


def _predicted_column(task: str, gold: Input, system: Input, gold_field: str | None) -> str | None:
    if gold.is_plain and len(system.columns) > len(gold.columns):
        # The tagger appends its column; the others are copies of gold's, and would score 100.
        appended = system.columns[len(gold.columns) :]
        fitting = [column for column in appended if _task_of(system, column) == task]
        return (fitting or appended)[-1]
    if system.columns == gold.columns:
        return gold_field
    return _tag_column(system) if task == SPANS else _last_labels(system)


def _likest_field(file: Input, other: Input, other_field: str | None, note: Note) -> str:
    """Of XPOS and UPOS, the one whose tags the other file uses."""
    if other_field in TAG_FIELDS:
        return other_field
    filled = [field for field in TAG_FIELDS if file.has(field)]
    if len(filled) < 2:
        return (filled or TAG_FIELDS)[0]
    if other_field is None:
        raise UserError("both UPOS and XPOS are filled; choose one with --field", file.first.source)
    known = set(other.labels(other_field))
    field = max(filled, key=lambda name: sum(tag in known for tag in file.labels(name)))
    note(f"{file.first.source}: scoring {field} (see --field)")
    return field

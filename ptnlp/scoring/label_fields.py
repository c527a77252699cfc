"""Choosing which field of each file holds the labels to score."""

from ptnlp.corpus.confidence import are_confidences
from ptnlp.corpus.layout import NER, TAG
from ptnlp.corpus.span_tags import are_span_tags
from ptnlp.corpus.tag_schemes import standard_tag
from ptnlp.files.errors import UserError
from ptnlp.scoring.scored_file import ScoredFile
from ptnlp.scoring.settings import Note, Settings

TAG_FIELDS = ("XPOS", "UPOS")
NO_LABEL = {"_", "-", ""}


def choose_fields(
    gold: ScoredFile, system: ScoredFile, settings: Settings, note: Note, *, spans: bool
) -> tuple[str, str]:
    """Return gold's field and the system's, which hold span tags if `spans`, else word tags."""
    gold_field = field_of_gold(gold, system, settings.field)
    system_field = settings.system_field
    if not system_field and system.is_plain:
        system_field = _predicted_column(spans, gold, system, gold_field)
    elif not system_field and settings.field:
        names_gold_column = gold.is_plain and gold_field == settings.field
        system_field = (
            None if names_gold_column and not system.has(settings.field) else settings.field
        )
    if spans:
        return gold_field or NER, system_field or NER
    gold_field = gold_field or _matching_tag_field(gold, system, system_field, note)
    return gold_field, system_field or _matching_tag_field(system, gold, gold_field, note)


def training_field(train: ScoredFile, gold_field: str) -> str:
    """Return the field that holds the spans of the training data."""
    if train.has(gold_field):
        return gold_field
    return tag_column(train) if train.is_plain else NER


def combined_fields(file: ScoredFile, settings: Settings, note: Note) -> Settings:
    """Choose the fields of a conlleval file, whose last column is the prediction, after gold."""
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
    system_field = settings.system_field or labelled[-1]
    predicted = _tag_set(file, system_field)
    others = [name for name in reversed(labelled) if name != system_field]
    alike = (name for name in others if predicted & _tag_set(file, name))
    gold_field = settings.field or next(alike, others[0])
    if not settings.field and gold_field != others[0]:
        note(f"the gold tag is column {file.columns.index(gold_field) + 1} (see --field)")
    return settings._replace(field=gold_field, system_field=system_field)


def _tag_set(file: ScoredFile, field: str) -> set[str]:
    return {standard_tag(tag) or tag for tag in set(file.labels(field)) - NO_LABEL}


def holds_spans(file: ScoredFile, field: str) -> bool:
    return field == NER or are_span_tags(file.labels(field))


def field_of_gold(gold: ScoredFile, system: ScoredFile, name: str | None) -> str | None:
    """If gold's plain columns lack the field `name`, it is meant for the system's CoNLL-U."""
    if gold.is_plain and (not name or (name not in gold.columns and not system.is_plain)):
        return tag_column(gold)
    return name


def tag_column(file: ScoredFile) -> str:
    return TAG if TAG in file.columns else last_label_column(file)


def last_label_column(file: ScoredFile) -> str:
    for name in reversed(file.columns[file.columns.index("FORM") + 1 :]):
        if set(file.labels(name)) - NO_LABEL:
            return name
    raise file.first.error("no column of labels follows the words; tag the file, or see --columns")


def _predicted_column(
    spans: bool, gold: ScoredFile, system: ScoredFile, gold_field: str | None
) -> str | None:
    has_word_tags = not spans and TAG in system.columns and not holds_spans(system, TAG)
    if gold.is_plain and len(system.columns) > len(gold.columns):
        # The tagger appends its column; the others are copies of gold's, and would score 100.
        appended = system.columns[len(gold.columns) :]
        if has_word_tags and (TAG in appended or not _is_copy(system, gold)):
            return TAG
        fitting = [column for column in appended if holds_spans(system, column) == spans]
        return (fitting or appended)[-1]
    if system.columns == gold.columns:
        return gold_field
    return tag_column(system) if spans or has_word_tags else last_label_column(system)


def _is_copy(system: ScoredFile, gold: ScoredFile) -> bool:
    """Whether the system's tag column is the same as gold's column in that place."""
    original = gold.columns[system.columns.index(TAG)]
    return all(a == b for a, b in zip(system.labels(TAG), gold.labels(original), strict=False))


def _matching_tag_field(
    file: ScoredFile, other: ScoredFile, other_field: str | None, note: Note
) -> str:
    """Return XPOS or UPOS, whichever has more of the other file's tags."""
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

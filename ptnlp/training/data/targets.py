"""Which fields of a corpus a model learns, and with what kind of head."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from ptnlp.convert.vmwe_tags import SCHEME_KEY
from ptnlp.corpus.fields import check_writable, field_named
from ptnlp.corpus.layout import MWE, NER, TAG, VMWE_TAGS
from ptnlp.corpus.sentence import Sentence
from ptnlp.corpus.span_tags import are_span_tags
from ptnlp.corpus.vmwe_schemes import VMWE_SCHEMES
from ptnlp.files.errors import UserError
from ptnlp.formats.propositions import INSTANCE, ROLE
from ptnlp.tasks.base import Head
from ptnlp.tasks.membership import MEMBERSHIP_FIELD, MembershipHead
from ptnlp.tasks.registry import HEAD_KINDS
from ptnlp.tasks.spans import SpanHead
from ptnlp.training.config import CorpusConfig

UD_FIELDS = ("UPOS", "FEATS", "LEMMA")
KIND_OF_FIELD = {"FEATS": "feats", "LEMMA": "lemmas", MWE: "vmwe", VMWE_TAGS: "vmwe"}
PLAIN_FORMATS = ("columns", "wordtag")


class Target(NamedTuple):
    # Where the labels are in the corpus. The head names where the model will write them.
    column: str
    head: Head[Any]
    is_only: bool
    # Otherwise its head only helps to train the rest.
    is_kept: bool = True
    # The field that stands for the column in a further file of CoNLL-U, if not the head's own.
    counterpart: str = ""

    def column_in(self, sentence: Sentence) -> str:
        """A further file, such as dev, may be in another format than the first."""
        layout = sentence.layout
        if self.head.kind == "vmwe":
            return VMWE_TAGS if VMWE_TAGS in layout.columns and MWE not in layout.columns else MWE
        if layout.format in PLAIN_FORMATS:
            return TAG if self.is_only and self.column not in layout.columns else self.column
        return (self.counterpart or self.head.field) if self.column == TAG else self.column


def choose_targets(config: CorpusConfig, sentences: list[Sentence], scheme: str) -> list[Target]:
    """From the sentences of a corpus's first file."""
    columns = list(map(field_named, config.target)) or _infer_columns(config.task, sentences)
    if config.output_field and len(columns) > 1:
        raise UserError(f"output_field needs a single target, not {', '.join(columns)}")
    targets = []
    # Features and lemmas are chosen to fit the part of speech, so that comes first.
    for column in sorted(dict.fromkeys(columns), key=lambda column: column != "UPOS"):
        _require_labels(column, sentences)
        kind = KIND_OF_FIELD.get(column) or _plain_kind(column, config.task, sentences)
        field = column
        is_plain = sentences[0].layout.format in PLAIN_FORMATS and column not in ("ID", "FORM")
        if is_plain and kind in ("spans", "tags") and (len(columns) == 1 or column == TAG):
            field = NER if kind == "spans" else "XPOS"
        field = field_named(config.output_field or field)
        check_writable(field, kind == "vmwe")
        memory = {"scheme": _vmwe_scheme(scheme, sentences[0])} if kind == "vmwe" else {}
        head = HEAD_KINDS[kind](field, [], memory)
        targets.append(Target(column, head, len(columns) == 1, not config.auxiliary))
    return targets


def membership_target(spans: Target) -> Target:
    head = MembershipHead(MEMBERSHIP_FIELD, [], {})
    return spans._replace(head=head, counterpart=spans.head.field)


def check_file(target: Target, task: str | None, sentences: list[Sentence]) -> None:
    """Refuse a file that lacks the labels or has another kind, and report any bad one."""
    column = target.column_in(sentences[0])
    _require_labels(column, sentences)
    if target.head.kind == "tags" and _plain_kind(column, task, sentences) != "tags":
        raise sentences[0].error(f"{column} holds spans here, but plain tags in the first file")
    if isinstance(target.head, SpanHead):
        target.head.tags.prefer_commonest(_tags(column, sentences))
    for sentence in sentences:
        target.head.read(sentence, target.column_in(sentence))


def _require_labels(column: str, sentences: list[Sentence]) -> None:
    if not _is_filled(column, sentences):
        cause = "the file is blind, or " if column == MWE else ""
        raise sentences[0].error(f"{cause}no word has a {column}; see --target and --task")


def _vmwe_scheme(default: str, sentence: Sentence) -> str:
    name = sentence.comment(SCHEME_KEY) or default
    if name not in VMWE_SCHEMES:
        raise sentence.error(f"unknown {SCHEME_KEY}; the schemes are {', '.join(VMWE_SCHEMES)}")
    return name


def _infer_columns(task: str | None, sentences: list[Sentence]) -> list[str]:
    layout = sentences[0].layout
    if layout == INSTANCE:
        return [ROLE]
    if task in (None, "vmwe"):
        for column in (MWE, VMWE_TAGS):
            if column in layout.columns:
                return [column]
    choices = {
        None: [[NER], list(UD_FIELDS), ["XPOS"]],
        "spans": [[NER]],
        "tags": [["XPOS"], ["UPOS"]],
        "ud": [list(UD_FIELDS)],
    }.get(task, [])
    if layout.format in PLAIN_FORMATS and task not in ("ud", "vmwe"):
        choices = [[TAG]]
    for choice in choices:
        if filled := [column for column in choice if _is_filled(column, sentences)]:
            return filled
    wanted = f"labels for the task {task}" if task else "labels"
    raise sentences[0].error(f"found no {wanted}; name their field with --target or --columns")


def _plain_kind(column: str, task: str | None, sentences: Sequence[Sentence]) -> str:
    if task in ("spans", "tags"):
        return task
    return "spans" if column == NER or are_span_tags(_tags(column, sentences)) else "tags"


def _tags(column: str, sentences: Sequence[Sentence]) -> list[str]:
    return [tag for sentence in sentences for tag in sentence.values(column)]


def _is_filled(column: str, sentences: Sequence[Sentence]) -> bool:
    return any(sentence.has(column) for sentence in sentences)

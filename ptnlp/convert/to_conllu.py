"""Sentences of any format as CoNLL-U or cupt."""

from collections.abc import Iterable, Iterator, Sequence

from ptnlp.corpus.layout import CONLLU, CUPT, MWE, NER, PARSEMETSV, TAG, VMWE_TAGS, Layout
from ptnlp.corpus.misc import append_item
from ptnlp.corpus.sentence import Row, Sentence
from ptnlp.corpus.spacing import NO_SPACE, add_text
from ptnlp.corpus.span_tags import SpanTags, are_span_tags
from ptnlp.corpus.vmwe_codes import BLANK, NO_EXPRESSION, add_source_id, read_expressions, source_id
from ptnlp.formats.columns import as_comment
from ptnlp.formats.remarks import Remarks

MISC_ESCAPES = str.maketrans({"|": r"\p", " ": r"\s"})


def to_conllu(
    sentences: Iterable[Sentence], chosen: Sequence[str], report: Remarks
) -> Iterator[Sentence]:
    """The tag of plain columns goes to the chosen field, which may be a new Plus column."""
    layout = CONLLU.with_column(chosen[0]) if chosen and ":" in chosen[0] else CONLLU
    for sentence in tag_as_field(sentences, chosen, report):
        converted = with_layout(sentence, layout, report)
        if (name := source_id(converted)) and converted.comment("sent_id") is None:
            converted.comments.append(f"# sent_id = {name}")
        if not sentence.layout.has_conllu_columns and converted.words:
            if converted.comment("sent_id") is None:
                converted.comments.append(f"# sent_id = {report.n_sentences}")
            add_text(converted)
        yield converted


def to_cupt(
    sentences: Iterable[Sentence], chosen: Sequence[str], report: Remarks
) -> Iterator[Sentence]:
    for sentence in tag_as_field(sentences, chosen, report):
        converted = with_layout(sentence, CUPT, report)
        if MWE in sentence.layout.columns:
            read_expressions(sentence, allow_blind=True)  # Raises on a malformed code.
            if sentence.layout == PARSEMETSV:
                star_blanks(converted)
        elif sentence.words:
            if VMWE_TAGS in sentence.layout.columns:
                raise sentence.error(f"the expressions are in {VMWE_TAGS}; use ptnlp-vmwe-decode")
            report.remark(f"the input has no expressions, so {MWE} is `_`: not annotated")
        if sentence.layout != CUPT and sentence.words:
            add_source_id(converted)
            add_text(converted)
        yield converted


def star_blanks(cupt: Sentence) -> None:
    """What parsemetsv means by `_`, cupt writes as `*`."""
    for row in cupt.rows:
        if row[-1] == BLANK:
            row[-1] = NO_EXPRESSION


def with_layout(sentence: Sentence, layout: Layout, report: Remarks) -> Sentence:
    """The sentence in a layout that opens with CoNLL-U's columns. Other columns go into MISC."""
    if sentence.layout == layout:
        return sentence
    old = sentence.layout.columns
    picks = [old.index(name) if name in old else None for name in layout.columns]
    rows = [[BLANK if i is None else row[i] or BLANK for i in picks] for row in sentence.rows]
    if "ID" not in old:
        for number, row in enumerate(rows, 1):
            row[0] = str(number)
    for index, name in enumerate(old):
        if name in layout.columns:
            continue
        if ":" not in name:
            _move_to_misc(name, [row[index] for row in sentence.rows], rows)
        elif sentence.has(name):
            report.leave_out(name)
    return Sentence(layout, sentence.comments, rows, sentence.source, sentence.line)


def _move_to_misc(name: str, values: list[str], rows: list[Row]) -> None:
    misc = CONLLU.columns.index("MISC")
    for value, row in zip(values, rows, strict=True):
        if value not in (BLANK, ""):
            is_glued = (name, value) == ("NSP", "nsp")
            item = NO_SPACE if is_glued else f"{name}={value.translate(MISC_ESCAPES)}"
            row[misc] = append_item(row[misc], item)


def tag_as_field(
    sentences: Iterable[Sentence], chosen: Sequence[str], report: Remarks
) -> Iterator[Sentence]:
    """Name the TAG column after the field that it fills, and turn markers into comments."""
    carried: list[str] = []
    span_tags = SpanTags("mend it, or give --field")
    for sentence in sentences:
        if not sentence.layout.is_conllu:
            carried += map(as_comment, sentence.comments)
            if not sentence.words:
                continue
            sentence.comments, carried = carried, []
        if TAG in sentence.layout.columns and sentence.words:
            field = chosen[0] if chosen else _field_for_tags(sentence, report)
            if field in sentence.layout.columns:
                raise sentence.error(f"there is a {field} column already; see --field")
            if field == NER:
                if not chosen:
                    span_tags.read(sentence, TAG)  # Raises on a malformed tag.
                sentence.fill(TAG, span_tags.respell(sentence.values(TAG)))
            sentence.layout = sentence.layout.renamed(TAG, field)
        elif chosen and sentence.words and not sentence.layout.is_conllu:
            raise sentence.error(f"no {TAG} column to put in {chosen[0]}; drop --field")
        report.n_sentences += 1
        yield sentence
    if carried:
        report.leave_out("comments after the last sentence")


def _field_for_tags(sentence: Sentence, report: Remarks) -> str:
    if not report.tag_field:
        if not sentence.has(TAG):
            return "XPOS"  # Nothing is written, and the next sentence may tell more.
        report.tag_field = NER if are_span_tags(sentence.values(TAG)) else "XPOS"
    field = report.tag_field
    report.remark(f"the tags went to {field} (see --field)")
    return field

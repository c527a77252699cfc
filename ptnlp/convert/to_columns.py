"""Sentences of any format as words with their tags: plain columns, or word_TAG lines."""

from collections.abc import Iterable, Iterator, Sequence

from ptnlp.corpus.layout import MWE, NER, TAG, VMWE_TAGS, WORDTAG, Layout
from ptnlp.corpus.sentence import Sentence
from ptnlp.corpus.span_tags import SpanTags
from ptnlp.corpus.tag_schemes import OUTSIDE
from ptnlp.files.errors import excerpt
from ptnlp.formats.remarks import Remarks

# Without --field, the first of these that the first sentence has.
COLUMN_FIELDS = (TAG, VMWE_TAGS, NER, MWE, "UPOS", "XPOS")
WORDTAG_FIELDS = (TAG, "UPOS", "XPOS", NER, VMWE_TAGS)


def to_columns(
    sentences: Iterable[Sentence], chosen: Sequence[str], report: Remarks
) -> Iterator[Sentence]:
    """Plain columns pass as they are unless fields are chosen."""
    entities = SpanTags()
    for sentence, fields in _with_fields(sentences, chosen, COLUMN_FIELDS, report):
        if sentence.layout.format == "columns" and not chosen:
            yield sentence
            continue
        if not chosen:
            _refuse_to_lose_entities(sentence, fields)
        is_columns = sentence.layout.format == "columns"
        markers = [line for line in sentence.comments if is_columns and not line.startswith("#")]
        if len(markers) < len(sentence.comments):
            report.leave_out("comments")
        if sentence.words or markers:
            rows = _rows(sentence, fields, entities, report)
            layout = Layout("columns", ("FORM", *fields))
            converted = Sentence(layout, markers, rows, sentence.source, sentence.line)
            converted.fit_docstart([])
            yield converted


def to_wordtag(
    sentences: Iterable[Sentence], chosen: Sequence[str], report: Remarks
) -> Iterator[Sentence]:
    entities = SpanTags()
    for sentence, fields in _with_fields(sentences, chosen, WORDTAG_FIELDS, report):
        if sentence.comments:
            report.leave_out("comments")
        if not sentence.words:
            continue
        if not fields:
            raise sentence.error("no tags for word_TAG; run ptnlp-tag first, or see --field")
        rows = _rows(sentence, fields, entities, report)
        for position, row in enumerate(rows):
            if "_" in row[1] or " " in row[1]:
                message = f"word_TAG cannot hold the tag {excerpt(row[1])}; use --to columns"
                raise sentence.error(message, position)
            if " " in row[0]:
                row[0] = row[0].replace(" ", "\N{NO-BREAK SPACE}")
                report.remark("spaces inside words became no-break spaces")
        yield Sentence(WORDTAG, [], rows, sentence.source, sentence.line)


def _with_fields(
    sentences: Iterable[Sentence], chosen: Sequence[str], defaults: Sequence[str], report: Remarks
) -> Iterator[tuple[Sentence, list[str]]]:
    """Each sentence with the fields to write, chosen at the first sentence that has words."""
    fields = list(chosen) or report.fields
    empty_fields = set(chosen)
    for sentence in sentences:
        if fields is None and sentence.words:
            fields = report.fields = [field for field in defaults if sentence.has(field)][:1]
            if fields and fields != [TAG]:
                report.remark(f"the tag is {fields[0]} (see --field)")
        empty_fields = {field for field in empty_fields if not sentence.has(field)}
        yield sentence, fields or []
    for field in sorted(empty_fields):
        report.remark(f"no word has a value for {field}")


def _rows(
    sentence: Sentence, fields: list[str], entities: SpanTags, report: Remarks
) -> list[list[str]]:
    if not sentence.words:
        return []
    report.keep_only(sentence, fields)
    if len(sentence.rows) > len(sentence.words):
        report.leave_out("multiword tokens and empty nodes")
    # A word with no entity tag is outside every entity.
    blanks = [OUTSIDE if field == NER else "_" for field in fields]
    columns = [
        [blank if value in ("_", "") else value for value in sentence.values(field)]
        for field, blank in zip(fields, blanks, strict=True)
    ]
    if NER in fields:
        columns[fields.index(NER)] = entities.respell(columns[fields.index(NER)])
    return list(map(list, zip(sentence.forms(), *columns, strict=True)))


def _refuse_to_lose_entities(sentence: Sentence, fields: list[str]) -> None:
    if fields not in ([TAG], [VMWE_TAGS], [NER]) and sentence.has(NER):
        raise sentence.error("entity tags, which the first sentence lacked; give --field NER")

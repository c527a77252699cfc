"""Converting to parsemetsv, and joining it with the companion CoNLL-U file of its tags."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import zip_longest

from ptnlp.convert.to_conllu import star_blanks, to_cupt, with_layout
from ptnlp.corpus.layout import CONLLU_COLUMNS, CUPT, MWE, PARSEMETSV
from ptnlp.corpus.misc import append_item
from ptnlp.corpus.sentence import Sentence
from ptnlp.corpus.spacing import NO_SPACE, add_text, plain_text
from ptnlp.corpus.vmwe_codes import BLANK, NO_EXPRESSION, add_source_id, read_expressions
from ptnlp.files.errors import excerpt
from ptnlp.formats.remarks import Remarks

MISC = CONLLU_COLUMNS.index("MISC")
REMEDY = "give the companion of this very file"


def to_parsemetsv(
    sentences: Iterable[Sentence], chosen: Sequence[str], report: Remarks
) -> Iterator[Sentence]:
    for sentence in to_cupt(sentences, chosen, report):
        report.keep_only(sentence, [MWE])
        if BLANK in sentence.values(MWE):
            report.remark("parsemetsv does not tell `not annotated` from `no expression`")
        rows = []
        for row in sentence.rows:
            nsp = "nsp" if NO_SPACE in row[MISC].split("|") else BLANK
            rows.append([*row[:2], nsp, BLANK if row[-1] == NO_EXPRESSION else row[-1]])
        # Drop the comments that converting back would write again.
        if (sentence.comment("source_sent_id") or "").startswith(". . line-"):
            sentence.take_comment("source_sent_id")
        if sentence.words and sentence.comment("text") == plain_text(sentence):
            sentence.take_comment("text")
        yield Sentence(PARSEMETSV, sentence.comments, rows, sentence.source, sentence.line)


def join_companion(
    sentences: Iterable[Sentence], companions: Iterable[Sentence], report: Remarks
) -> Iterator[Sentence]:
    """The companion's sentences, with the expressions and the spacing of the parsemetsv."""
    pairs = zip_longest((s for s in sentences if s.words), (s for s in companions if s.words))
    for sentence, companion in pairs:
        if sentence is None or companion is None:
            message = f"the other file ends before this sentence; {REMEDY}"
            raise (sentence or companion).error(message)
        if sentence.layout != PARSEMETSV:
            raise sentence.error("not parsemetsv, so it has no companion; drop --companion")
        if not companion.layout.has_conllu_columns:
            raise companion.error("--companion takes a CoNLL-U file")
        _check_same_words(sentence, companion)
        joined = with_layout(companion, CUPT, report)
        joined.comments += [line for line in sentence.comments if line not in joined.comments]
        read_expressions(sentence)  # Raises on a malformed code.
        joined.fill(MWE, sentence.values(MWE))
        star_blanks(joined)
        _copy_spacing(sentence, joined)
        add_source_id(joined)
        add_text(joined)
        yield joined


def _check_same_words(sentence: Sentence, companion: Sentence) -> None:
    pairs = zip_longest(sentence.forms(), companion.forms(), fillvalue="")
    for position, forms in enumerate(pairs):
        if forms[0].casefold() != forms[1].casefold():
            found, expected = (
                excerpt(form) if form else "the end of the sentence" for form in forms
            )
            line = companion.line_of(min(position, len(companion.words) - 1))
            message = f"{found}, but {companion.source}:{line} has {expected}; {REMEDY}"
            raise sentence.error(message, min(position, len(sentence.words) - 1))


def _copy_spacing(sentence: Sentence, joined: Sentence) -> None:
    glued = {row[0] for row in sentence.rows if row[2] == "nsp"}
    # CoNLL-U states the space after a range on the range, not on its last word.
    for start, end, _ in joined.ranges():
        if str(end) in glued:
            glued = glued - {str(end)} | {f"{start + 1}-{end}"}
    for row in joined.rows:
        if row[0] in glued and NO_SPACE not in row[MISC].split("|"):
            row[MISC] = append_item(row[MISC], NO_SPACE)

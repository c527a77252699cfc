"""The PARSEME:MWE column: `1:VID` opens expression 1, `1` continues it, `;` separates codes."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence

from ptnlp.corpus.layout import MWE
from ptnlp.corpus.sentence import Sentence
from ptnlp.corpus.spans import Span
from ptnlp.files.errors import UserError, excerpt

CODE = re.compile(r"([0-9]{1,9})(?::([^\s:]+))?")
# In cupt this is "not annotated"; in parsemetsv it is "no expression".
BLANK = "_"
NO_EXPRESSION = "*"
EMPTY_CELLS = frozenset((BLANK, NO_EXPRESSION, ""))
# A code cannot open an expression without a category.
UNKNOWN_CATEGORY = "UNK"
# A limit, as each expression over a word costs a layer of tags and, in tables, a copy of it.
MOST_OVERLAPPING = 100


def read_expressions(sentence: Sentence, *, allow_blind: bool = False) -> list[Span]:
    """The expressions, ordered by first word. `allow_blind` accepts unannotated (`_`) words."""
    if not sentence.words:
        return []
    if MWE not in sentence.layout.columns:
        raise sentence.error(f"no {MWE} column; give a cupt or parsemetsv file")
    index = sentence.layout.columns.index(MWE)
    present = {row[index] for row in sentence.rows}
    if BLANK in present and not allow_blind and (blind := blind_positions(sentence)):
        message = f"the file is blind: `_` in {MWE} means not annotated; give the annotated file"
        raise sentence.error(message, blind[0])
    if present <= EMPTY_CELLS:
        return []
    _refuse_codes_off_words(sentence, index)
    expressions: dict[int, tuple[str, list[int]]] = {}
    for position, word in enumerate(sentence.words):
        if word[index] not in EMPTY_CELLS:
            for code in word[index].split(";"):
                if fault := _add_code(expressions, code, position):
                    raise sentence.error(fault, position)
    spans = [Span(category, tuple(positions)) for category, positions in expressions.values()]
    _limit_overlaps(sentence, spans)
    return spans


def write_expressions(sentence: Sentence, spans: Iterable[Span]) -> None:
    """Replace the sentence's codes, numbering the expressions from left to right."""
    empty = BLANK if sentence.layout.format == "parsemetsv" else NO_EXPRESSION
    codes = defaultdict(list)
    for number, span in enumerate(sorted(spans, key=lambda span: span.positions), 1):
        code = f"{number}:{span.label or UNKNOWN_CATEGORY}"
        for position in span.positions:
            codes[position].append(code)
            code = str(number)
    cells = [empty] * len(sentence.words)
    for position, word_codes in codes.items():
        cells[position] = ";".join(word_codes)
    if MWE not in sentence.layout.columns:
        add_source_id(sentence)
    elif len(sentence.rows) > len(sentence.words):
        index = sentence.layout.columns.index(MWE)
        for row in sentence.rows:
            row[index] = empty
    sentence.fill(MWE, cells)


def blind_positions(sentence: Sentence) -> list[int]:
    """The words that are not annotated."""
    cells = sentence.values(MWE)
    if sentence.layout.format == "parsemetsv" or BLANK not in cells:
        return []
    return [position for position, cell in enumerate(cells) if cell == BLANK]


def add_source_id(sentence: Sentence) -> None:
    """Add cupt's `source_sent_id`: a corpus address, a file and an id, with `.` if unknown.

    It replaces `sent_id`, which PARSEME's validator would take for a second id.
    """
    if not (sentence.layout.is_conllu and sentence.words):
        return
    sent_id = re.sub(r"[\s/]+", "_", sentence.comment("sent_id") or "")
    if not sentence.comment("source_sent_id"):
        sentence.comments.append(f"# source_sent_id = . . {sent_id or f'line-{sentence.line}'}")
    if sent_id in ("", source_id(sentence)):
        sentence.take_comment("sent_id")


def source_id(sentence: Sentence) -> str:
    """The sentence's id in cupt, or an empty string."""
    return (sentence.comment("source_sent_id") or "").rpartition(" ")[2]


def _add_code(expressions: dict[int, tuple[str, list[int]]], code: str, position: int) -> str:
    """Returns what is wrong with the code, if anything."""
    if not (match := CODE.fullmatch(code)):
        return f"{excerpt(code)} is not a VMWE code; expected the likes of 1:VID, 1 or 1;2:IRV"
    number, category = int(match[1]), match[2]
    if number not in expressions and not category:
        return f"expression {number} is continued but was never opened; write {number}:CATEGORY"
    known, positions = expressions.setdefault(number, (category, []))
    if category and category != known:
        return f"expression {number} is {known} and also {category}; number the two apart"
    if position not in positions[-1:]:
        positions.append(position)
    return ""


def _limit_overlaps(sentence: Sentence, spans: Sequence[Span]) -> None:
    """Refuse too many overlapping expressions. `spans` are ordered by first word."""
    if len(spans) <= MOST_OVERLAPPING:
        return
    for span, end in zip(spans[MOST_OVERLAPPING:], sorted(x.end for x in spans), strict=False):
        if span.start < end:
            message = f"over {MOST_OVERLAPPING} expressions overlap at this word, gaps included"
            raise sentence.error(message, span.start)


def _refuse_codes_off_words(sentence: Sentence, index: int) -> None:
    if len(sentence.rows) == len(sentence.words):
        return
    for offset, row in enumerate(sentence.rows):
        if row[index] not in EMPTY_CELLS and not row[0].isdigit():
            message = "a VMWE code on a range or an empty node; put it on the words"
            raise UserError(message, sentence.source, sentence.line + offset)

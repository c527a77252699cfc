"""Cutting an annotated file into passages: unparsed pieces that any process can parse alone."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import NamedTuple

from ptnlp.corpus.layout import HEADER, IS_PREDICATE, SENT_ID, Layout
from ptnlp.files.errors import UserError
from ptnlp.files.streams import ending_at_lines
from ptnlp.formats.columns import split_by_sentence_id
from ptnlp.formats.cupt import HEADER_LINE, parse_header
from ptnlp.formats.detection import choose_layout
from ptnlp.formats.propositions import sentence_layout
from ptnlp.formats.prose import RAW_TEXT_REMEDY
from ptnlp.formats.rows import could_be_row
from ptnlp.formats.word_tag import are_word_tag_lines

LONGEST_LINE = 4_000_000
LONGEST_SENTENCE = 200_000
SAMPLE_LINES = 500
# White space of any kind, and zero-width characters.
_INVISIBLE = r"[\t\v\f \x85\xa0\xad\u1680\u2000-\u200f\u2028\u2029\u202f\u205f\u2060\u3000\ufeff]"
_BLANK_LINE = re.compile(rf"^{_INVISIBLE}*+\n", re.MULTILINE)
_SPACED_BLANK_LINE = re.compile(rf"\n{_INVISIBLE}++(?=\n)")


class Passage(NamedTuple):
    """The unparsed text of whole sentences, which starts at `line` of `source`."""

    text: str
    source: str
    line: int
    n_lines: int
    # The layout in force where the text starts, and whether it was guessed or stated.
    layout: Layout
    is_guessed: bool

    def blocks(self) -> Iterator[tuple[str, int, Layout]]:
        """Each sentence's text, without any header, with its line number and layout."""
        layout, following = self.layout, self.line - 1
        has_header = HEADER in self.text
        for spaced in _SPACED_BLANK_LINE.sub("\n", f"\n{self.text}").split("\n\n"):
            block, line = spaced.strip("\n"), following + spaced.startswith("\n")
            following += spaced.count("\n") + 2
            if has_header and (match := HEADER_LINE.match(block)):
                # Comments above the header, such as a title, stay with the first sentence.
                layout = parse_header(match[2], self.source, line + match[1].count("\n"))
                block, line = (match[1] + block[match.end() :]).rstrip("\n"), line + 1
            if block and layout.columns[0] == SENT_ID:
                yield from split_by_sentence_id(block, line, layout)
            elif block:
                layout = sentence_layout(block, layout, self.is_guessed)
                yield block, line, layout

    def lines(self) -> Iterator[tuple[int, str]]:
        """The lines that are not blank, with their numbers."""
        lines = _SPACED_BLANK_LINE.sub("\n", f"\n{self.text}\n").split("\n")
        return ((number, text) for number, text in enumerate(lines, self.line - 1) if text)

    def by_sentence(self) -> Iterator["Passage"]:
        if self.layout.format == "wordtag":
            for line, text in self.lines():
                yield self._replace(text=text, line=line, n_lines=1)
            return
        for block, line, layout in self.blocks():
            yield self._replace(text=block, line=line, n_lines=block.count("\n") + 1, layout=layout)


def cut_passages(
    text: Iterable[str], source: str, format_name: str | None, columns: tuple[str, ...] | None
) -> Iterator[Passage | None]:
    """`text` may come in pieces of any size. An empty piece marks a stall, as does None."""
    pieces = ending_at_lines(text, source, LONGEST_LINE, RAW_TEXT_REMEDY)
    head, sample = "", []
    for piece in pieces:
        head += piece
        sample = head.split("\n", SAMPLE_LINES)[:-1]
        sample = _SPACED_BLANK_LINE.sub("\n", "\n".join(["", *sample, ""])).split("\n")[1:-1]
        if not piece:
            yield None
        elif _is_enough(sample):
            break
    if not head:
        return
    layout = choose_layout(sample, source, format_name, columns)
    line = 1
    for whole in _ending_at_sentences(chain([head], pieces), layout.format == "wordtag", source):
        if whole is None:
            yield None
            continue
        lines, n_lines = whole
        yield (passage := Passage(lines, source, line, n_lines, layout, not format_name))
        line += n_lines
        # A search is several times as fast if what it seeks ends in a rare character.
        has_predicates = f"\t{IS_PREDICATE}" in lines and f"\t{IS_PREDICATE}\t" in lines
        if layout.format != "wordtag" and (HEADER in lines or has_predicates):
            layout = _layout_after(passage)


def _layout_after(passage: Passage) -> Layout:
    # Add a line, so that a header at the very end is still followed by a block.
    *_, (_, _, layout) = passage._replace(text=f"{passage.text}\n#").blocks()
    return layout


def _ending_at_sentences(
    pieces: Iterable[str], line_is_sentence: bool, source: str
) -> Iterator[tuple[str, int] | None]:
    """Regroup the pieces to end at sentence boundaries, each with its number of lines."""
    pending: list[str] = []
    n_pending = n_done = 0
    for piece in pieces:
        if not piece:
            yield None
        elif end := len(piece) if line_is_sentence else _last_break(piece):
            n_lines = n_pending + piece.count("\n", 0, end)
            yield "".join([*pending, piece[:end]]), n_lines
            pending, n_pending, n_done = [piece[end:]], piece.count("\n", end), n_done + n_lines
        else:
            pending.append(piece)
            n_pending += piece.count("\n")
        if n_pending > LONGEST_SENTENCE:
            message = f"a sentence of over {LONGEST_SENTENCE:,} lines; end each with a blank line"
            raise UserError(message, source, n_done + 1)
    if n_pending:
        yield "".join(pending), n_pending


def _last_break(lines: str) -> int:
    """Where the last blank line ends, or 0."""
    blanks = _BLANK_LINE.finditer(lines, max(lines.rfind("\n\n"), 0))
    return max((blank.end() for blank in blanks), default=0)


def _is_enough(sample: list[str]) -> bool:
    """Whether the sample shows the format. One sentence is enough, as input may be slow."""
    first = next((i for i, line in enumerate(sample) if could_be_row(line)), len(sample))
    rest = sample[first:]
    if len(sample) >= SAMPLE_LINES or any(not line.strip() for line in rest):
        return True
    # A word_TAG line is a whole sentence.
    return bool(rest) and " " in rest[0].strip() and are_word_tag_lines(rest)

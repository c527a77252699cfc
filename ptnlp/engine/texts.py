"""The job of tokenizing texts, whose pieces the workers take side by side.

A long text is cut anywhere, so a worker starts a piece without knowing what came before. The
parent, which does know, tokenizes the piece's lead-in too. If both tokenizers are then in the same
state, the rest of the worker's result is right. If not, the parent does the piece itself.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from typing import BinaryIO, NamedTuple

from ptnlp.engine.files import Job
from ptnlp.engine.windows import Stall
from ptnlp.files.errors import UserError
from ptnlp.tokenizer.stream import Block, Numbering, TextName, Tokenizer, TokenizerOptions

PIECE_CHARACTERS = 1 << 18
# More text than the tokenizer looks back over.
LEAD_IN = 3000
# What it costs to start a text, as so many characters.
TEXT_OVERHEAD = 100

# A whole text or its chunks, of which an empty one marks a stall.
Text = tuple[TextName, str | Iterable[str]]
EncodedBlock = tuple[int, bytes]


class TextPiece(NamedTuple):
    name: TextName
    text: str
    offset: int
    is_last: bool = False
    is_stalled: bool = False


class Draft(NamedTuple):
    """A worker's result for a piece, which holds if `state` is the parent's after the lead-in."""

    piece: TextPiece
    state: object
    blocks: list[EncodedBlock]
    # As the piece left it.
    tokenizer: Tokenizer


# The CoNLL-U of a whole text, a draft, a piece left to the parent, or None at a stall.
Outcome = bytes | Draft | TextPiece | None


def text_job(
    read: Callable[[str], Iterable[Text | None]], options: TokenizerOptions, is_shared: bool
) -> Job[TextPiece | None, Outcome]:
    """`read` gives a file's texts, and None at a stall. Unless shared, the parent does them all."""
    size = PIECE_CHARACTERS if is_shared else 1

    def pieces(path: str) -> Iterator[list[TextPiece | None] | Stall]:
        for text in read(path):
            for piece in _cut(*text, size) if text else [None]:
                yield [piece]
                if piece is None or piece.is_stalled:
                    yield Stall()

    return Job(pieces, _size, size, partial(_work, options) if is_shared else list)


def write_outcomes(
    outcomes: Iterable[Outcome], options: TokenizerOptions, stream: BinaryIO
) -> None:
    for outcome in outcomes:
        if outcome is None:
            stream.flush()
            continue
        if isinstance(outcome, bytes):
            stream.write(outcome)
            continue
        piece = outcome.piece if isinstance(outcome, Draft) else outcome
        if not piece.offset:
            tokenizer = Tokenizer(options, piece.name.name)
            write = partial(_write, stream, Numbering(options, piece.name))
        rest = piece.text
        if isinstance(outcome, Draft):
            write(_encoded(tokenizer.feed(rest[:LEAD_IN])))
            rest = rest[LEAD_IN:]
            if tokenizer.state() == outcome.state:
                write(outcome.blocks)
                tokenizer, rest = outcome.tokenizer, ""
        write(_encoded(tokenizer.feed(rest)))
        if piece.is_last:
            write(_encoded(tokenizer.finish()))
        elif piece.is_stalled:
            write(_encoded(tokenizer.finished_line()))
            stream.flush()


def _cut(name: TextName, text: str | Iterable[str], size: int) -> Iterator[TextPiece]:
    if isinstance(text, str):
        for start in range(0, len(text), PIECE_CHARACTERS):
            end = start + PIECE_CHARACTERS
            yield TextPiece(name, text[start:end], start, is_last=end >= len(text))
        return
    waiting, offset = "", 0
    try:
        for chunk in text:
            waiting += chunk
            if len(waiting) >= size or not chunk:
                yield TextPiece(name, waiting, offset, is_stalled=not chunk)
                waiting, offset = "", offset + len(waiting)
    except UserError:
        yield TextPiece(name, waiting, offset)
        raise
    yield TextPiece(name, waiting, offset, is_last=True)


def _size(piece: TextPiece | None) -> int:
    return len(piece.text) + TEXT_OVERHEAD if piece else 0


def _work(options: TokenizerOptions, pieces: Sequence[TextPiece | None]) -> list[Outcome]:
    return [piece and _attempt(options, piece) for piece in pieces]


def _attempt(options: TokenizerOptions, piece: TextPiece) -> Outcome:
    tokenizer = Tokenizer(options, piece.name.name, piece.offset)
    try:
        if piece.is_last and not piece.offset:
            comments = Numbering(options, piece.name).comments
            return "".join(
                [comments(n) + body for n, body in tokenizer.blocks(piece.text)]
            ).encode()
        if len(piece.text) < 2 * LEAD_IN:
            return piece
        list(tokenizer.feed(piece.text[:LEAD_IN]))
        state = tokenizer.state()
        return Draft(piece, state, list(_encoded(tokenizer.feed(piece.text[LEAD_IN:]))), tokenizer)
    except UserError:
        # The parent will meet the error, after it has written what precedes it.
        return piece


def _encoded(blocks: Iterable[Block]) -> Iterator[EncodedBlock]:
    return ((breaks, body.encode()) for breaks, body in blocks)


def _write(stream: BinaryIO, numbering: Numbering, blocks: Iterable[EncodedBlock]) -> None:
    for breaks, body in blocks:
        stream.write(numbering.comments(breaks).encode() + body)

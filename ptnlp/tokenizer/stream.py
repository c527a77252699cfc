"""The tokenizer's entry point: raw text, in chunks, to CoNLL-U sentences."""

from collections.abc import Iterable, Iterator
from operator import attrgetter
from typing import NamedTuple

from ptnlp.corpus.sentence import Sentence
from ptnlp.corpus.unsplit import UnsplitSentence
from ptnlp.files.errors import UserError, excerpt
from ptnlp.tokenizer.conllu_rows import render_rows, sentence_text, with_outer_spaces
from ptnlp.tokenizer.ids import document_id, id_stem
from ptnlp.tokenizer.sentence_splitter import SentenceSplitter
from ptnlp.tokenizer.tokens import LONGEST_GAP, Lexer, LongGapError, Token, normal_gap

# The text is fed in pieces small enough for their tokens to stay in the CPU's cache.
_FEED_CHARACTERS = 1 << 13
_TOKEN_CONTENTS = attrgetter("form", "plain", "gap", "misc", "size", "width", "may_end")

# The number of line breaks before a sentence, and its CoNLL-U from `# text` on.
Block = tuple[int, str]


class TokenizerOptions(NamedTuple):
    sentence_per_line: bool = False
    # With this, a blank line starts a new document.
    paragraph_per_line: bool = False
    # One sentence per line, with white space between its tokens.
    pretokenized: bool = False
    offsets: bool = True
    id_prefix: str = ""


class TextName(NamedTuple):
    """What a text is called in the output."""

    name: str | None
    # Replaces `name` in the ids of sentences.
    stem: str | None = None
    # A record is always a single document, and these comments carry its fields.
    is_record: bool = False
    fields: str = ""


def tokenize(
    chunks: Iterable[str],
    *,
    name: str | None = None,
    source: str = "<text>",
    sentence_per_line: bool = False,
    paragraph_per_line: bool = False,
    pretokenized: bool = False,
    offsets: bool = True,
    id_prefix: str = "",
) -> Iterator[Sentence]:
    """Yield the sentences of one text, which may be chunked anywhere. `name` is its id."""
    options = TokenizerOptions(
        sentence_per_line, paragraph_per_line, pretokenized, offsets, id_prefix
    )
    numbering = Numbering(options, TextName(name))
    for breaks, body in Tokenizer(options, name).blocks(chunks):
        yield UnsplitSentence(numbering.comments(breaks) + body, name or source)


class Numbering:
    """Writes the comments that open each sentence of one text: documents, paragraphs and ids."""

    def __init__(self, options: TokenizerOptions, text: TextName) -> None:
        prefix, name = options.id_prefix, text.name
        self._line_is_paragraph, self._fields = options.paragraph_per_line, text.fields
        self._holds_documents = options.paragraph_per_line and not text.is_record
        self._name = document_id(prefix + name) if name else None
        self._id_start = id_stem(prefix + (f"{text.stem or name}-" if name else ""))
        self._sentences = self._documents = 0

    def comments(self, breaks: int) -> str:
        headers = self._headers(breaks) if breaks else ""
        self._sentences += 1
        return f"{headers}# sent_id = {self._id_start}{self._sentences}\n"

    def _headers(self, breaks: int) -> str:
        if self._holds_documents and breaks > 1:
            self._documents += 1
            start = f"{self._name}-" if self._name else self._id_start
            return f"# newdoc id = {start}d{self._documents}\n# newpar\n"
        if self._name and not self._sentences:
            return f"# newdoc id = {self._name}\n{self._fields}# newpar\n"
        return "# newpar\n" if breaks > 1 or self._line_is_paragraph else ""


class Tokenizer:
    """Turns one text into blocks, one for each sentence."""

    def __init__(self, options: TokenizerOptions, source: str | None, offset: int = 0) -> None:
        """`offset` is that of the first character that it will be fed."""
        self._options, self._source, self._offset = options, source, offset
        self._by_line = options.sentence_per_line or options.pretokenized
        self._tokens: list[Token] = []
        lines_end = self._by_line or options.paragraph_per_line
        self._lexer = Lexer(self._tokens, options.pretokenized, lines_wrap=not lines_end)
        self._splitter = SentenceSplitter(
            self._tokens,
            lines_end=lines_end,
            stops_end=not self._by_line,
            pretokenized=options.pretokenized,
        )
        self._has_begun = False
        # The space after the last sentence written, and how much of it that sentence recorded.
        self._gap = ""
        self._n_gap_written = 0

    def blocks(self, chunks: Iterable[str]) -> Iterator[Block]:
        for chunk in [chunks] if isinstance(chunks, str) else chunks:
            yield from self.feed(chunk)
        yield from self.finish()

    def feed(self, chunk: str) -> Iterator[Block]:
        end = 0
        while end < len(chunk):
            # An unfinished token is rescanned on each feed, so feeds grow with it.
            start, end = end, end + max(_FEED_CHARACTERS, len(self._lexer.unfinished))
            try:
                self._lexer.feed(chunk[start:end])
            except LongGapError:
                raise self._long_gap() from None
            yield from map(self._render, self._splitter.complete())

    def finish(self) -> Iterator[Block]:
        self._lexer.finish()
        return self._rest()

    def state(self) -> object:
        """All that it remembers. Tokenizers in equal states give the same blocks from then on."""
        return _contents(self)

    def finished_line(self) -> Iterable[Block]:
        """With one sentence per line, return the sentence that is waiting for more input.

        It is otherwise held back, in case the text ends in blank lines that it must record.
        """
        return self._rest() if self._by_line and self._lexer.seal_line() else ()

    def _long_gap(self) -> UserError:
        place = f"after {excerpt(self._tokens[-1].form)}" if self._tokens else "at the start"
        message = f"over {LONGEST_GAP:,} characters of white space in a row, {place}; shorten it"
        return UserError(message, self._source)

    def _rest(self) -> Iterator[Block]:
        sentences = list(self._splitter.rest())
        for sentence in sentences:
            yield self._render(sentence, is_last=sentence is sentences[-1])

    def _render(self, tokens: list[Token], is_last: bool = False) -> Block:
        gap = self._gap
        if loose := self._lexer.take_loose_space():
            self._offset += len(loose)
            gap += normal_gap(loose)
        before, breaks = gap[self._n_gap_written :], gap.count("\n") if self._has_begun else 2
        after = tokens[-1].gap
        if self._by_line and not is_last and "\n" in after:
            # Blank lines go with the next sentence, so that this one need not wait for them.
            after = after[: after.index("\n") + 1]
        self._gap, self._n_gap_written = tokens[-1].gap, len(after)
        self._has_begun = True
        tokens = with_outer_spaces(tokens, before, after, is_last)
        rows, self._offset = render_rows(tokens, self._offset, self._options.offsets)
        return breaks, f"# text = {sentence_text(tokens)}\n{rows}\n"


def _contents(part: object) -> object:
    if isinstance(part, list) and part and isinstance(part[0], Token):
        return list(map(_TOKEN_CONTENTS, part))
    return list(map(_contents, vars(part).values())) if hasattr(part, "__dict__") else part

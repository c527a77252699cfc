"""The tokenizer's entry point: raw text, in chunks, to CoNLL-U sentences."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ptnlp.corpus.layout import CONLLU
from ptnlp.corpus.sentence import Sentence
from ptnlp.files.errors import UserError, excerpt
from ptnlp.tokenizer.conllu_rows import render_rows, sentence_text, with_outer_spaces
from ptnlp.tokenizer.ids import document_id, id_stem
from ptnlp.tokenizer.sentence_splitter import SentenceSplitter
from ptnlp.tokenizer.tokens import LONGEST_GAP, Lexer, LongGapError, Token, normal_gap

# The text is fed in pieces small enough for their tokens to stay in the CPU's cache.
_FEED_CHARACTERS = 1 << 13


class TokenizerOptions(NamedTuple):
    sentence_per_line: bool = False
    # With this, a blank line starts a new document.
    paragraph_per_line: bool = False
    # One sentence per line, with white space between its tokens.
    pretokenized: bool = False
    offsets: bool = True
    id_prefix: str = ""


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
    for block in Tokenizer(options, name).blocks([chunks] if isinstance(chunks, str) else chunks):
        lines = block[:-2].split("\n")
        comments = [line for line in lines if line[0] == "#"]
        rows = [line.split("\t") for line in lines[len(comments) :]]
        yield Sentence(CONLLU, comments, rows, name or source)


class Tokenizer:
    """Turns one text into blocks of CoNLL-U, one for each sentence."""

    def __init__(
        self,
        options: TokenizerOptions,
        name: str | None,
        stem: str | None = None,
        is_record: bool = False,
        comments: str = "",
    ) -> None:
        """`stem` replaces `name` in sentence ids. A JSON record is always a single document."""
        self._options, self._comments = options, comments
        self._holds_documents = options.paragraph_per_line and not is_record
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
        self._source = name
        self._name = document_id(options.id_prefix + name) if name else None
        self._id_start = id_stem(options.id_prefix + (f"{stem or name}-" if name else ""))
        self._sentences = self._documents = self._offset = 0
        # The space after the last sentence written, and how much of it that sentence recorded.
        self._gap = ""
        self._n_gap_written = 0

    def blocks(self, chunks: Iterable[str]) -> Iterator[str]:
        for chunk in chunks:
            end = 0
            while end < len(chunk):
                # An unfinished token is rescanned on each feed, so feeds grow with it.
                start, end = end, end + max(_FEED_CHARACTERS, len(self._lexer.unfinished))
                try:
                    self._lexer.feed(chunk[start:end])
                except LongGapError:
                    raise self._long_gap() from None
                yield from map(self._render, self._splitter.complete())
        self._lexer.finish()
        yield from self._rest()

    def finished_line(self) -> str:
        """With one sentence per line, return the sentence that is waiting for more input.

        It is otherwise held back, in case the text ends in blank lines that it must record.
        """
        if not (self._by_line and self._lexer.seal_line()):
            return ""
        return "".join(self._rest())

    def _long_gap(self) -> UserError:
        place = f"after {excerpt(self._tokens[-1].form)}" if self._tokens else "at the start"
        message = f"over {LONGEST_GAP:,} characters of white space in a row, {place}; shorten it"
        return UserError(message, self._source)

    def _rest(self) -> Iterator[str]:
        sentences = list(self._splitter.rest())
        for sentence in sentences:
            yield self._render(sentence, is_last=sentence is sentences[-1])

    def _render(self, tokens: list[Token], is_last: bool = False) -> str:
        gap = self._gap
        if loose := self._lexer.take_loose_space():
            self._offset += len(loose)
            gap += normal_gap(loose)
        before, breaks = gap[self._n_gap_written :], gap.count("\n") if self._sentences else 2
        after = tokens[-1].gap
        if self._by_line and not is_last and "\n" in after:
            # Blank lines go with the next sentence, so that this one need not wait for them.
            after = after[: after.index("\n") + 1]
        headers = self._headers(breaks) if breaks else ""
        self._gap, self._n_gap_written = tokens[-1].gap, len(after)
        self._sentences += 1
        tokens = with_outer_spaces(tokens, before, after, is_last)
        rows, self._offset = render_rows(tokens, self._offset, self._options.offsets)
        return (
            f"{headers}# sent_id = {self._id_start}{self._sentences}\n"
            f"# text = {sentence_text(tokens)}\n{rows}\n"
        )

    def _headers(self, breaks: int) -> str:
        if self._holds_documents and breaks > 1:
            self._documents += 1
            start = f"{self._name}-" if self._name else self._id_start
            return f"# newdoc id = {start}d{self._documents}\n# newpar\n"
        if self._name and not self._sentences:
            return f"# newdoc id = {self._name}\n{self._comments}# newpar\n"
        return "# newpar\n" if breaks > 1 or self._options.paragraph_per_line else ""

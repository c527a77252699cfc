"""Writing sentences of any tabular format to a stream, as UTF-8 with LF line ends."""

from collections.abc import Iterable, Sequence
from itertools import groupby
from typing import BinaryIO, NamedTuple, Self

from ptnlp.corpus.layout import Layout
from ptnlp.corpus.sentence import Sentence
from ptnlp.files.errors import UserError
from ptnlp.formats.cupt import render_header


class Rendered(NamedTuple):
    """A run of sentences with one layout. `line` is that of its first word."""

    layout: Layout
    has_rows: bool
    source: str
    line: int
    data: bytes

    @classmethod
    def of(cls, run: Sequence[Sentence]) -> Self:
        first, data = run[0], "".join([x.render() for x in run]).encode()
        return cls(first.layout, bool(first.rows), first.source, first.line_of(0), data)


def render_all(sentences: Iterable[Sentence]) -> list[Rendered]:
    """Render sentences in a worker, for `SentenceWriter.write_rendered` to add the headers."""
    runs = (list(run) for _, run in groupby(sentences, lambda x: (x.layout, bool(x.rows))))
    return list(map(Rendered.of, runs))


class SentenceWriter:
    """Writes the CoNLL-U Plus header once, and again only where the columns change."""

    def __init__(self, stream: BinaryIO) -> None:
        self._stream = stream
        self._layout: Layout | None = None

    def write(self, sentence: Sentence) -> None:
        if sentence.layout == self._layout:
            self._stream.write(sentence.render().encode())
        else:
            self.write_rendered([Rendered.of([sentence])])

    def write_rendered(self, runs: Iterable[Rendered]) -> None:
        for run in runs:
            if run.layout != self._layout:
                self._change_layout(run)
            self._stream.write(run.data)

    def flush(self) -> None:
        self._stream.flush()

    def _change_layout(self, run: Rendered) -> None:
        old, new = self._layout, run.layout
        if old and not (old.is_conllu and new.is_conllu):
            if not run.has_rows:
                return
            # Until their first predicate, propositions may have been taken for CoNLL-U.
            adds_roles = new.format == "propositions" and old.format in (new.format, "conllu")
            if not adds_roles and (old.format, len(old.columns)) != (new.format, len(new.columns)):
                message = "not laid out like the input before it; give it a run of its own"
                raise UserError(message, run.source, run.line)
        if new.format == "plus" or (old and old.format == "plus"):
            self._stream.write(render_header(new).encode())
        self._layout = new

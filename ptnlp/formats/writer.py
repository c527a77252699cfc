"""Writing sentences of any tabular format to a stream, as UTF-8 with LF line ends."""

from collections.abc import Iterable
from itertools import groupby
from typing import BinaryIO

from ptnlp.corpus.layout import Layout
from ptnlp.corpus.sentence import Sentence
from ptnlp.formats.cupt import render_header

# A run of sentences with one layout: the first sentence, and the text of the whole run.
Rendered = tuple[Sentence, bytes]


def render_all(sentences: Iterable[Sentence]) -> list[Rendered]:
    """Render sentences in a worker, for `SentenceWriter.write_rendered` to add the headers."""
    runs = (list(run) for _, run in groupby(sentences, lambda x: (x.layout, bool(x.rows))))
    return [(run[0], "".join(map(Sentence.render, run)).encode()) for run in runs]


class SentenceWriter:
    """Writes the CoNLL-U Plus header once, and again only where the columns change."""

    def __init__(self, stream: BinaryIO) -> None:
        self._stream = stream
        self._layout: Layout | None = None

    def write(self, sentence: Sentence) -> None:
        self.write_rendered([(sentence, sentence.render().encode())])

    def write_rendered(self, runs: Iterable[Rendered]) -> None:
        for first, data in runs:
            if first.layout != self._layout:
                self._change_layout(first)
            self._stream.write(data)

    def flush(self) -> None:
        self._stream.flush()

    def _change_layout(self, sentence: Sentence) -> None:
        old, new = self._layout, sentence.layout
        if old and not (old.is_conllu and new.is_conllu):
            if not sentence.rows:
                return
            # Until their first predicate, propositions may have been taken for CoNLL-U.
            adds_roles = new.format == "propositions" and old.format in (new.format, "conllu")
            if not adds_roles and (old.format, len(old.columns)) != (new.format, len(new.columns)):
                message = "not laid out like the input before it; give it a run of its own"
                raise sentence.error(message)
        if new.format == "plus" or (old and old.format == "plus"):
            self._stream.write(render_header(new).encode())
        self._layout = new

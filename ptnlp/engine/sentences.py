"""The job of running a model over sentences in memory, as the Python API has them."""

from collections.abc import Callable, Sequence
from contextlib import suppress

from ptnlp.corpus.layout import CONLLU
from ptnlp.corpus.sentence import Sentence
from ptnlp.corpus.table import Table
from ptnlp.corpus.unsplit import UnsplitSentence
from ptnlp.files.errors import UserError
from ptnlp.formats.encoded_table import EncodedTable
from ptnlp.formats.passages import Passage

# Fewer are split into rows sooner than their offsets are found.
FEWEST_ENCODED = 20


def count_lines(sentence: Sentence) -> int:
    if isinstance(sentence, UnsplitSentence):
        return sentence.render().count("\n")
    return len(sentence.rows) + 1


def annotated(annotate: Callable[[Table], None], window: Sequence[Sentence]) -> Sequence[Sentence]:
    """The window's sentences, changed in place, or new ones in their stead."""
    if len(window) >= FEWEST_ENCODED and {*map(type, window)} == {UnsplitSentence}:
        text = "".join([sentence.render() for sentence in window])
        # Any error is met again below, where it names its text.
        with suppress(UserError):
            if table := EncodedTable.read([Passage("", "", 1, 0, CONLLU, False)], [text.encode()]):
                annotate(table)
                return _sentences_of(table, [sentence.source for sentence in window])
    annotate(Table(window))
    return window


def _sentences_of(table: EncodedTable, sources: list[str]) -> Sequence[Sentence]:
    if table.is_parsed:
        for sentence, source in zip(table.sentences, sources, strict=True):
            sentence.source, sentence.line = source, 1
        return table.sentences
    blocks = table.filled()[0].decode().split("\n\n")
    return [UnsplitSentence(f"{x}\n\n", source) for x, source in zip(blocks, sources, strict=False)]

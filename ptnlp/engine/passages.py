"""The job of running a model over annotated files, whose passages the workers parse."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import groupby, islice
from typing import Any, NamedTuple

from ptnlp.corpus.documents import in_contexts
from ptnlp.corpus.layout import HEADER, Layout
from ptnlp.corpus.sentence import Sentence
from ptnlp.corpus.table import Table
from ptnlp.engine.files import Job
from ptnlp.engine.windows import Stall
from ptnlp.engine.workers import Work
from ptnlp.files.errors import UserError
from ptnlp.formats.encoded_passages import EncodedPassage, read_encoded
from ptnlp.formats.encoded_table import EncodedTable
from ptnlp.formats.passages import Passage
from ptnlp.formats.reader import ReadOptions, parse_passage, read_passages
from ptnlp.formats.writer import render_all

# Bounds a window's memory even where it holds little but comments or vectors.
CHARACTERS_PER_WORD = 100

Unparsed = Passage | EncodedPassage


class PassageResult(NamedTuple):
    source: str
    layout: Layout
    # The rendered results of the sentences before the first error.
    output: Any
    error: UserError | None


def sentence_job(
    annotate: Work[Sentence, Any],
    render: Callable[[list[Any]], Any],
    reading: ReadOptions,
    window_words: int,
    runs_in_torch: bool,
    reads_context: bool = False,
) -> Job[Unparsed, PassageResult]:
    """A job whose workers parse a window, `annotate` its sentences and `render` each passage."""

    def read(path: str) -> Iterator[Sequence[Unparsed] | Stall]:
        if reads_context:
            return _group_by_context(read_passages(path, reading))
        return (Stall() if x is None else [x] for x in read_encoded(path, reading))

    return Job(read, _count_words, window_words, partial(_work, annotate, render), runs_in_torch)


def table_job(
    annotate: Callable[[Table], None],
    reading: ReadOptions,
    window_words: int,
    runs_in_torch: bool,
    reads_context: bool,
) -> Job[Unparsed, PassageResult]:
    """A `sentence_job` that fills a table. A regular window is not parsed into sentences."""

    def annotate_sentences(sentences: Sequence[Sentence]) -> Sequence[Sentence]:
        annotate(Table(sentences))
        return sentences

    def work(window: Sequence[Unparsed]) -> Sequence[PassageResult]:
        passages = list(map(_outline, window))
        # Any error is met again below, where it is laid at the door of one file.
        with suppress(UserError, UnicodeError):
            if table := EncodedTable.read(passages, list(map(_encoded, window))):
                annotate(table)
                pairs = zip(passages, table.rendered(), strict=True)
                return [PassageResult(x.source, x.layout, output, None) for x, output in pairs]
        return job.work(window)

    job = sentence_job(
        annotate_sentences, render_all, reading, window_words, runs_in_torch, reads_context
    )
    return job._replace(work=work)


def _encoded(passage: Unparsed) -> bytes:
    """Its text, if that is valid UTF-8 and cannot change the layout; else nothing."""
    if isinstance(passage, EncodedPassage):
        passage.data.decode()
        return passage.data
    return b"" if HEADER in passage.text else passage.text.encode()


def _count_words(passage: Unparsed) -> int:
    """An estimate, which needs no parsing."""
    if isinstance(passage, EncodedPassage):
        return max(passage.outline.n_lines, len(passage.data) // CHARACTERS_PER_WORD)
    n_words = passage.n_lines + (passage.layout.format == "wordtag" and passage.text.count(" "))
    return max(n_words, len(passage.text) // CHARACTERS_PER_WORD)


def _work(
    annotate: Work[Sentence, Any], render: Callable[[list[Any]], Any], window: Sequence[Unparsed]
) -> list[PassageResult]:
    parsed, passages = list(map(_parse, window)), list(map(_outline, window))
    try:
        results = iter(annotate([sentence for sentences, _ in parsed for sentence in sentences]))
    except UserError as error:
        files = [list(group) for _, group in groupby(window, lambda x: _outline(x).source)]
        if len(files) == 1:
            return [PassageResult(x.source, x.layout, render([]), error) for x in passages]
        # Run each file alone, so that one file's error does not cost the others their results.
        return [result for file in files for result in _work(annotate, render, file)]
    return [
        PassageResult(x.source, x.layout, render(list(islice(results, len(sentences)))), error)
        for x, (sentences, error) in zip(passages, parsed, strict=True)
    ]


def _outline(passage: Unparsed) -> Passage:
    return passage.outline if isinstance(passage, EncodedPassage) else passage


def _parse(passage: Unparsed) -> tuple[list[Sentence], UserError | None]:
    """The sentences before the first malformed one, and its error."""
    sentences: list[Sentence] = []
    try:
        if isinstance(passage, EncodedPassage):
            passage = passage.decoded()
        for sentence in parse_passage(passage):
            sentences.append(sentence)
    except UserError as error:
        return sentences, error
    return sentences, None


def _group_by_context(passages: Iterable[Passage | None]) -> Iterator[list[Passage] | Stall]:
    """Regroup a file by `in_contexts`. The last context waits, since more of it may follow."""
    waiting: list[Passage] = []
    try:
        for passage in passages:
            if passage is None:
                yield Stall()
                continue
            waiting += passage.by_sentence()
            sentences = [sentence for single in waiting for sentence in parse_passage(single)]
            for context in list(in_contexts(sentences))[:-1]:
                yield waiting[: len(context)]
                del waiting[: len(context)]
    except UserError:
        yield waiting
        raise
    yield waiting

"""Windows, the stretches of input that a model takes at once, and the work on one."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, groupby, islice
from typing import Any, NamedTuple

from ptnlp.corpus.documents import in_contexts
from ptnlp.corpus.sentence import Sentence
from ptnlp.files.errors import UserError
from ptnlp.formats.passages import Passage
from ptnlp.formats.reader import parse_passage

# Bounds a window in memory even where it holds little but comments or vectors.
CHARACTERS_PER_WORD = 100


class Job(NamedTuple):
    # A result for each sentence of a window.
    work: Callable[[list[Sentence]], Sequence[Any]]
    # Those of one passage, in the form that is quickest to send and to write.
    pack: Callable[[list[Any]], Any]
    window_words: int
    # Torch does not survive a fork.
    runs_in_torch: bool = False
    reads_context: bool = False


class Outcome(NamedTuple):
    """What a passage gave, up to its first mistake."""

    packed: Any
    error: UserError | None


def count_words(passage: Passage) -> int:
    n_words = passage.n_lines + (passage.layout.format == "wordtag" and passage.text.count(" "))
    return max(n_words, len(passage.text) // CHARACTERS_PER_WORD)


def in_windows(
    sentences: Iterable[Sentence], window_words: int, reads_context: bool
) -> Iterator[list[Sentence]]:
    window: list[Sentence] = []
    n_words = 0
    for run in in_contexts(sentences) if reads_context else ([x] for x in sentences):
        window += run
        n_words += sum(len(sentence.rows) + 1 for sentence in run)
        if n_words >= window_words:
            yield window
            window, n_words = [], 0
    if window:
        yield window


def run_window(job: Job, passages: list[Passage]) -> list[Outcome]:
    parsed = list(map(_parse, passages))
    try:
        results = iter(job.work(list(chain.from_iterable(x for x, _ in parsed))))
    except UserError as error:
        files = [list(group) for _, group in groupby(passages, lambda passage: passage.source)]
        if len(files) == 1:
            return [Outcome(job.pack([]), error)] * len(passages)
        # One file's mistake must not cost the others their results.
        return [outcome for file in files for outcome in run_window(job, file)]
    return [Outcome(job.pack(list(islice(results, len(x)))), error) for x, error in parsed]


def whole_contexts(passages: Iterable[Passage | None]) -> Iterator[list[Passage] | None]:
    """Regroup a file by the runs of `in_contexts`, the last of which waits for what follows."""
    held: list[Passage] = []
    try:
        for passage in passages:
            if passage is None:
                yield None
                continue
            held += passage.by_sentence()
            sentences = [sentence for single in held for sentence in parse_passage(single)]
            for run in list(in_contexts(sentences))[:-1]:
                yield held[: len(run)]
                del held[: len(run)]
    except UserError:
        yield held
        raise
    yield held


def _parse(passage: Passage) -> tuple[list[Sentence], UserError | None]:
    sentences: list[Sentence] = []
    try:
        for sentence in parse_passage(passage):
            sentences.append(sentence)
    except UserError as error:
        return sentences, error
    return sentences, None

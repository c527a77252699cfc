"""The job of ptnlp-grep: workers match a pattern in passages, and render what they find."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from typing import Any, NamedTuple

from ptnlp.corpus.layout import Layout
from ptnlp.corpus.sentence import Sentence
from ptnlp.corpus.spans import Span
from ptnlp.engine.files import Job
from ptnlp.engine.windows import Stall
from ptnlp.files.errors import UserError
from ptnlp.formats.passages import Passage
from ptnlp.formats.reader import ReadOptions, read_passages
from ptnlp.query.patterns.keys import describe_missing
from ptnlp.query.patterns.search import Search, still_missing

WINDOW_CHARACTERS = 1 << 20

# Takes the sentences that were read, as `Searched` has them, and the matches of each.
Render = Callable[[list[Sentence | list[str]], dict[Sentence, list[Span]]], Any]


class SearchResult(NamedTuple):
    source: str
    layout: Layout
    output: Any
    missing: list[str] | None
    error: UserError | None


def search_job(search: Search, render: Render, reading: ReadOptions) -> Job[Passage, SearchResult]:
    def read(path: str) -> Iterator[list[Passage] | Stall]:
        return (Stall() if x is None else [x] for x in read_passages(path, reading))

    return Job(read, lambda x: len(x.text), WINDOW_CHARACTERS, partial(_work, search, render))


def checked(results: Iterable[SearchResult]) -> Iterator[SearchResult]:
    """Pass one file's results on. It is refused at its end if it never had a field needed."""
    missing = None
    for result in results:
        yield result
        if result.error:
            raise result.error
        missing = still_missing(missing, result.missing)
    if missing:
        raise UserError(describe_missing(missing[0]), result.source)


def _work(search: Search, render: Render, passages: Sequence[Passage]) -> list[SearchResult]:
    results = []
    for passage in passages:
        missing = None
        try:
            read, missing, error = search.read(passage)
            output = render(read, search.spans([x for x in read if isinstance(x, Sentence)]))
        except UserError as caught:
            output, error = render([], {}), caught
        results.append(SearchResult(passage.source, passage.layout, output, missing, error))
    return results

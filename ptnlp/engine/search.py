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

WINDOW_CHARACTERS = 1 << 19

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
    """Passages that follow one another are searched as one, whose result the first of them has."""
    runs: list[list[Passage]] = []
    for passage in passages:
        if runs and _follows(passage, runs[-1][-1]):
            runs[-1].append(passage)
        else:
            runs.append([passage])
    results = []
    for run in runs:
        whole = run[0]._replace(text="".join([passage.text for passage in run]))
        empty = SearchResult(whole.source, whole.layout, render([], {}), None, None)
        try:
            read, missing, error = search.read(whole)
            output = render(read, search.spans([x for x in read if isinstance(x, Sentence)]))
            results.append(empty._replace(output=output, missing=missing, error=error))
        except UserError as caught:
            results.append(empty._replace(error=caught))
        results += [empty] * (len(run) - 1)
    return results


def _follows(passage: Passage, before: Passage) -> bool:
    place = before.source, before.line + before.n_lines, before.layout
    return (passage.source, passage.line, passage.layout) == place

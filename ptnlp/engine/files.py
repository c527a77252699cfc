"""Many files through the workers as one stream, whose windows may span files."""

from collections.abc import Callable, Container, Generator, Iterable, Iterator, Sequence
from contextlib import closing
from functools import partial
from itertools import chain, groupby
from operator import itemgetter
from typing import Generic, NamedTuple

from ptnlp.engine.cores import count_processes
from ptnlp.engine.windows import Item, Stall, cut_windows
from ptnlp.engine.workers import Result, Work, map_windows_in_command
from ptnlp.files.errors import FatalError, UserError

# One parses or renders while the other is in the network, which has threads of its own.
TORCH_THREADS = 2


class Job(NamedTuple, Generic[Item, Result]):
    """What a command does with its files."""

    # Reads one file, as groups of items. A group is never split between windows.
    read: Callable[[str], Iterable[Sequence[Item] | Stall]]
    size: Callable[[Item], int]
    window_size: int
    # Runs in a worker, and returns one result for each item.
    work: Work[Item, Result]
    # Torch does not survive a fork, so its workers are threads.
    runs_in_torch: bool = False


class EndOfFile(NamedTuple):
    # The error that stopped the reading, if any.
    error: UserError | None = None


# An item, a result or the end of a file, with that file's position in the list of paths.
Numbered = tuple[int, Item | EndOfFile]


def map_files(
    job: Job[Item, Result], paths: Sequence[str], n_jobs: int | None
) -> Generator[Iterator[Result], None, None]:
    """Yield an iterator of results for each path, which raises any error in reading that file.

    Moving on to the next file abandons the rest of this one. Close the generator at the end.
    """
    n_jobs = n_jobs or count_processes()
    n_workers = min(n_jobs, TORCH_THREADS) if job.runs_in_torch else n_jobs
    abandoned: set[int] = set()
    windows = cut_windows(_read(job, paths, abandoned), partial(_size, job), job.window_size)
    done = map_windows_in_command(partial(_work, job), windows, n_workers, not job.runs_in_torch)
    with closing(done):
        results = chain.from_iterable(window.items for window in done)
        for number, file_results in groupby(results, itemgetter(0)):
            yield _until_end(file_results)
            abandoned.add(number)


def _read(
    job: Job[Item, Result], paths: Sequence[str], abandoned: Container[int]
) -> Iterator[list[Numbered[Item]] | Stall]:
    for number, path in enumerate(paths):
        end = EndOfFile()
        try:
            for group in job.read(path):
                yield group if isinstance(group, Stall) else [(number, item) for item in group]
                if number in abandoned:
                    break
        except UserError as error:
            end = EndOfFile(error)
        yield [(number, end)]


def _size(job: Job[Item, Result], numbered: Numbered[Item]) -> int:
    _, item = numbered
    return 0 if isinstance(item, EndOfFile) else job.size(item)


def _work(job: Job[Item, Result], window: Sequence[Numbered[Item]]) -> list[Numbered[Result]]:
    items = [item for _, item in window if not isinstance(item, EndOfFile)]
    results = iter(job.work(items) if items else ())
    return [(n, item if isinstance(item, EndOfFile) else next(results)) for n, item in window]


def _until_end(results: Iterable[Numbered[Result]]) -> Iterator[Result]:
    try:
        for _, result in results:
            if not isinstance(result, EndOfFile):
                yield result
            elif result.error:
                raise result.error
            else:
                return
    except OSError as error:
        # This has ended the stream of all the files, so it must not pass for one bad file.
        raise FatalError(error.strerror or str(error), error.filename) from None

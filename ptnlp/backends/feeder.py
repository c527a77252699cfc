"""One process that feeds a GPU, on behalf of worker processes that do the rest of the work.

CUDA does not survive a fork, and a context in each worker would fill the device. So only the feeder
imports torch, and a worker's back end sends it each batch.
"""

import multiprocessing
import os
import signal
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from functools import cache, partial
from threading import Thread
from typing import Any

from ptnlp.backends.base import GPU_BATCH_CELLS, GPU_LM_ROWS, Backend, Stage, read_weights
from ptnlp.files.channel import ChannelEnd, open_channel
from ptnlp.files.errors import FatalError, UserError
from ptnlp.files.model_file import Arrays, Part

# While the device runs one batch, the next ones are copied in and the last ones out.
N_CHANNELS = 4
# Room for a batch with an LM's vectors.
CHANNEL_BYTES = 1 << 27


class Feeder:
    """Add every network, and start it. Then any process forked from this one may call it."""

    def __init__(self) -> None:
        self._loaders: list[Callable[[], Backend]] = []

    def add(self, part: Part, load: Callable[[], Backend]) -> "FedBackend":
        self._loaders.append(load)
        return FedBackend(part, partial(self._call, len(self._loaders) - 1))

    def start(self) -> None:
        """Returns once the networks are on the device, or raises what stopped that."""
        if not self._loaders:
            return
        self._near, far = zip(*map(open_channel, [CHANNEL_BYTES] * N_CHANNELS), strict=True)
        # The pipe holds the number of each channel that is free.
        self._take, self._give = os.pipe()
        os.write(self._give, bytes(range(N_CHANNELS)))
        context = multiprocessing.get_context("fork")
        context.Process(target=self._run, args=(far,), daemon=True).start()
        for end in far:
            end.connection.close()
        _reply(self._near[0], None)

    def _call(self, network: int, stage: str, inputs: Arrays) -> Any:
        ticket = os.read(self._take, 1)
        try:
            return _reply(self._near[ticket[0]], (network, stage, inputs))
        finally:
            os.write(self._give, ticket)

    def _run(self, ends: list[ChannelEnd]) -> None:
        """The feeder's process. It ends when all its callers have."""
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        for end in self._near:
            end.connection.close()
        try:
            backends = [load() for load in self._loaders]
        except (UserError, MemoryError) as error:
            ends[0].send(error)
            return
        ends[0].send(None)
        find_stage = cache(lambda network, name: backends[network].stage(name))
        for thread in [Thread(target=_serve, args=(end, find_stage)) for end in ends]:
            thread.start()


class FedBackend:
    batch_cells, lm_rows = GPU_BATCH_CELLS, GPU_LM_ROWS
    # Each worker holds a window, so it is no larger than sorting by length needs.
    window_words = 3 * batch_cells
    can_fork = True
    packs_rows = False

    def __init__(self, part: Part, call: Callable[[str, Arrays], Any]) -> None:
        self._part, self._call = part, call

    def stage(self, name: str) -> Stage:
        return partial(self._call, name)

    def weights(self, prefix: str) -> Arrays:
        return read_weights(self._part, prefix)


# The feeder that takes the networks being loaded, if any.
current_feeder: ContextVar[Feeder | None] = ContextVar("current_feeder", default=None)


@contextmanager
def loading_into_feeder() -> Iterator[None]:
    """The networks loaded inside this go to one feeder, which is forked at its end."""
    # Otherwise the subword tokenizer starts threads, and warns of them at each fork.
    os.environ.setdefault("TOKENIZERS_PARALLELISM", "false")
    token = current_feeder.set(feeder := Feeder())
    try:
        yield
    finally:
        current_feeder.reset(token)
    feeder.start()


def _reply(end: ChannelEnd, request: object) -> Any:
    try:
        # A feeder that has died leaves the channel readable, and writing would raise SIGPIPE.
        if request and not end.connection.poll():
            end.send(request)
        reply = end.receive()
    except (EOFError, OSError):
        raise FatalError("the process that feeds the GPU died; try --jobs 1") from None
    if isinstance(reply, Exception):
        raise reply
    return reply


def _serve(end: ChannelEnd, find_stage: Callable[[int, str], Stage]) -> None:
    # After a bug of ours too the channel closes, so that its caller does not wait for ever.
    with end.connection, suppress(EOFError, ConnectionError):
        while True:
            network, name, inputs = end.receive()
            try:
                end.send(find_stage(network, name)(inputs))
            except MemoryError:
                end.send(MemoryError())

"""Passing objects between forked processes through shared memory, which is quicker than a pipe."""

import mmap
import multiprocessing
import pickle
from multiprocessing.connection import Connection
from typing import Any, NamedTuple


class ChannelEnd(NamedTuple):
    """The two ends speak in turns. Either raises EOFError or OSError once the other is gone."""

    connection: Connection
    memory: mmap.mmap

    def send(self, message: object) -> None:
        self.memory.seek(0)
        try:
            pickle.dump(message, self.memory, protocol=5)
        except ValueError:
            # It does not fit, so it takes the slow way.
            self.connection.send_bytes(pickle.dumps(message, protocol=5))
        else:
            self.connection.send_bytes(b"")

    def receive(self) -> Any:
        return pickle.loads(self.connection.recv_bytes() or self.memory)


def open_channel(n_bytes: int) -> tuple[ChannelEnd, ChannelEnd]:
    """Call it before the fork. Of `n_bytes`, only the pages that messages fill take up memory."""
    near, far = multiprocessing.Pipe()
    memory = mmap.mmap(-1, n_bytes)
    return ChannelEnd(near, memory), ChannelEnd(far, memory)

"""Writing a file whole or not at all."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO


@contextmanager
def atomic_file(path: Path | str, durable: bool = True) -> Iterator[BinaryIO]:
    """After an error, a kill or a full disk, `path` holds what it held before.

    If `durable`, the data is on the disk before it takes the name, so this holds after a power cut.
    """
    folder, name = os.path.split(path)
    partial = os.path.join(folder, f".{name[:50]}.{os.getpid()}.partial")
    try:
        with open(partial, "wb", buffering=1 << 16) as stream:
            yield stream
            if durable:
                stream.flush()
                os.fsync(stream.fileno())
        os.replace(partial, path)
    except BaseException as error:
        with suppress(OSError):
            os.unlink(partial)
        if isinstance(error, OSError):
            raise OSError(error.errno, error.strerror, str(path)) from None
        raise


def write_atomically(path: Path, data: bytes) -> None:
    with atomic_file(path) as stream:
        stream.write(data)

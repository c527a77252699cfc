"""Writing a file whole or not at all."""

import errno
import os
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO


@contextmanager
def atomic_file(
    path: Path | str, durable: bool = True, may_replace: bool = True
) -> Iterator[BinaryIO]:
    """After an error, a kill or a full disk, `path` holds what it held before.

    If `durable`, the data is on the disk before it takes the name, so this holds after a power cut.
    """
    try:
        mode = os.stat(path).st_mode
    except OSError:
        mode = None
    if mode is not None and not stat.S_ISREG(mode):
        # A pipe or a device has nothing to keep, and must not be replaced by a file.
        with open(path, "wb") as stream:
            yield stream
        return
    folder, name = os.path.split(path)
    # The name is random: threads, and containers that share a folder, may have one process id.
    partial = os.path.join(folder, f".{name[:50]}.{os.urandom(6).hex()}.partial")
    try:
        with open(partial, "wb", buffering=1 << 16) as stream:
            if mode is not None:
                # Some file systems have no permissions.
                with suppress(OSError):
                    os.chmod(partial, mode & 0o777)
            yield stream
            if durable:
                stream.flush()
                os.fsync(stream.fileno())
        if not may_replace and os.path.lexists(path):
            raise FileExistsError(errno.EEXIST, "was made meanwhile by something else, and is kept")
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

"""Checking that an output file is not also an input, and that no other run is writing it."""

import fcntl
import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from zlib import crc32

from ptnlp.files.errors import UserError
from ptnlp.files.folders import identify
from ptnlp.files.streams import STDIN


def refuse_as_input(output: Path, inputs: Iterable[str | Path | None]) -> None:
    """Refuse an output that is one of the inputs, under any name or link."""
    if output.is_file():
        read = (identify(0 if path == STDIN else str(path)) for path in inputs if path)
        if identify(str(output)) in read:
            raise UserError("is an input too; give the output another name", str(output))


@contextmanager
def locked(output: Path) -> Iterator[None]:
    """Lock the output, or fail at once if another run has. A lock ends with its process."""
    # Hashed, as the name may be as long as the file system allows.
    path = output.parent / f".ptnlp-{crc32(os.fsencode(output.name)):08x}.lock"
    try:
        descriptor = os.open(path, os.O_RDWR | os.O_CREAT | os.O_NOFOLLOW, 0o666)
    except OSError:
        message = "cannot be written; name a file in a writable folder"
        raise UserError(message, str(output)) from None
    with open(descriptor):
        is_taken = False
        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except OSError as error:
            # Some network file systems have no locks at all.
            is_taken = isinstance(error, BlockingIOError)
        if is_taken or identify(descriptor) != identify(str(path)):
            raise UserError("another run is writing this; choose another name", str(output))
        try:
            yield
        finally:
            with suppress(OSError):
                path.unlink()

"""Opening the one file inside a zip archive."""

import io
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import PurePosixPath
from typing import cast

from ptnlp.files.errors import UserError, excerpt
from ptnlp.files.other_formats import shell_word


@contextmanager
def open_member(
    path: str, is_wanted: Callable[[str], object] | None
) -> Iterator[io.BufferedIOBase]:
    """Among several files, `is_wanted` may pick one by its name."""
    remedy = f"unpack it with: unzip {shell_word(path)}"
    try:
        with zipfile.ZipFile(path) as archive:
            names = list(filter(_is_content, archive.namelist()))
            if len(names) > 1 and is_wanted:
                names = list(filter(is_wanted, names)) or names
            if not names:
                raise UserError("this archive holds no file", path)
            if len(names) > 1:
                listed = ", ".join(map(excerpt, names[:3])) + ", …" * (len(names) > 3)
                raise UserError(f"this archive holds several files ({listed}); {remedy}", path)
            try:
                member = archive.open(names[0])
            except RuntimeError:
                cause = "is encrypted, or compressed in an unusual way"
                raise UserError(f"{cause}; {remedy}", path) from None
            with member:
                yield cast(io.BufferedIOBase, member)
    except zipfile.BadZipFile as error:
        message = f"cannot be read, so it may be damaged or cut short ({error})"
        raise UserError(message, path) from None
    except OSError as error:
        raise UserError(error.strerror or str(error), path) from None


def _is_content(name: str) -> bool:
    """Folders and the hidden files that macOS adds do not count."""
    return not name.endswith("/") and not PurePosixPath(name).name.startswith(".")

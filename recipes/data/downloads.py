"""Published files, found in a folder of downloads or in a zip there."""

import re
import zlib
from fnmatch import fnmatchcase
from pathlib import Path
from typing import NamedTuple
from zipfile import BadZipFile, ZipFile

from ptnlp.files.errors import UserError


class File(NamedTuple):
    name: str
    data: bytes

    def lines(self, encoding: str = "utf-8-sig") -> list[str]:
        try:
            # `splitlines` would also cut at the control characters that scraped text holds.
            return re.split(r"\r\n?|\n", self.data.decode(encoding))
        except UnicodeDecodeError:
            message = f"not {encoding.removesuffix('-sig')} text; convert it with iconv"
            raise UserError(message, self.name) from None

    def blocks(self, encoding: str = "utf-8-sig") -> list[list[str]]:
        """The lines between blank ones."""
        text = "\n".join(line.strip() for line in self.lines(encoding)).strip()
        return [block.split("\n") for block in re.split(r"\n\n+", text) if block]


def find(folder: Path, pattern: str) -> list[File]:
    """What matches, in order of name. A pattern may lead into a zip, as in `a.zip/a/*.txt`."""
    stem, is_zipped, inside = pattern.partition(".zip/")
    if not is_zipped:
        return [File(str(path), path.read_bytes()) for path in sorted(folder.glob(pattern))]
    path = folder / f"{stem}.zip"
    if not path.exists():
        return []
    try:
        with ZipFile(path) as archive:
            names = sorted(name for name in archive.namelist() if fnmatchcase(name, inside))
            return [File(f"{path}/{name}", archive.read(name)) for name in names]
    except (BadZipFile, zlib.error):
        raise UserError("a damaged zip; download it again", str(path)) from None

"""Fill the corpus folder from a folder of downloads, as docs/corpora.md lays them out."""

import argparse
import gzip
import lzma
import sys
from functools import partial
from pathlib import Path

from downloads import find
from table import ENTRIES, Entry

from ptnlp.files.atomic import write_atomically
from ptnlp.files.errors import UserError

# Without a time in the header, the same sources give the same bytes.
COMPRESS = {".gz": partial(gzip.compress, compresslevel=6, mtime=0), ".xz": lzma.compress}


def prepare(entry: Entry, sources: Path, corpora: Path) -> str | None:
    """Write the entry's file, or return the path that it lacks."""
    files = []
    for pattern in entry.sources:
        if not (found := find(sources, pattern)):
            return str(sources / pattern)
        files += found
    held_out = [corpora / name for name in entry.held_out]
    for path in held_out:
        if not path.exists():
            return f"{path}, whose text must be kept out of it"
    data = entry.convert(files, list(map(str, held_out)))
    if not data.strip():
        raise UserError("nothing to take from it; download it again", files[0].name)
    target = corpora / entry.target
    target.parent.mkdir(parents=True, exist_ok=True)
    write_atomically(target, COMPRESS[target.suffix](data))
    return None


def main(sources: Path, corpora: Path) -> int:
    if not sources.is_dir():
        sys.exit(f"{sources}: no such folder; SOURCES holds the downloads of docs/corpora.md")
    has_failed = False
    for entry in ENTRIES:
        if (corpora / entry.target).exists():
            continue
        try:
            if lacking := prepare(entry, sources, corpora):
                print(f"skipped {entry.target}: no {lacking}", file=sys.stderr)
            else:
                print(f"made {entry.target}", flush=True)
        except (UserError, OSError) as error:
            print(f"failed {entry.target}: {error}", file=sys.stderr)
            has_failed = True
    n_ready = sum((corpora / entry.target).exists() for entry in ENTRIES)
    print(f"{n_ready} of {len(ENTRIES)} files are in {corpora}")
    return int(has_failed or not n_ready)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sources", type=Path, help="the folder of downloads, which is only read")
    parser.add_argument("corpora", type=Path, help="the folder to fill")
    arguments = parser.parse_args()
    sys.exit(main(arguments.sources, arguments.corpora))

"""The files that a command is to read, and where the result of each goes."""

import os
import stat
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ptnlp.files.errors import UserError
from ptnlp.files.streams import STDIN, source_name, split_suffix

# The same for every name and link of one file.
Identity = tuple[int, int]


class InputFile(NamedTuple):
    path: str
    # Its path inside the folder that was named, or else its own name.
    relative: str


def identify(path: str | int) -> Identity | None:
    try:
        status = os.stat(path)
    except OSError:
        return None
    return status.st_dev, status.st_ino


def find_inputs(names: Sequence[str], output: str | int | None = None) -> list[InputFile]:
    """Folders give their files, sorted, less hidden ones and `output` (a path or a descriptor)."""
    inputs, written = [], None if output is None else identify(output)
    for name in names or [STDIN]:
        if name == STDIN or not os.path.isdir(name):
            inputs.append(InputFile(name, os.path.basename(name)))
        elif identify(name) == written:
            raise UserError("is read as input; give the output a folder of its own", name)
        elif found := list(
            _walk(InputFile(name, ""), frozenset([identify(name), written]) - {None})
        ):
            inputs += found
        else:
            raise UserError("this folder holds no files", name)
    if isinstance(output, int):
        _refuse_reading_stdout([path for path, _ in inputs], written)
        # The end of our own pipe may be about to fill an empty file, which would feed it for ever.
        return [found for found in inputs if not _is_empty(found.path)] or inputs
    return inputs


def _refuse_reading_stdout(paths: list[str], stdout: Identity | None) -> None:
    """After `>>` a filter would feed on itself, and after `>` the user should hear of the loss."""
    for path in paths:
        place = 0 if path == STDIN else path
        if os.path.isfile(place) and identify(place) == stdout:
            if os.path.getsize(place):
                raise UserError("is the output too; send that to another file", source_name(path))
            if len(paths) == 1:
                message = "is the output too, so the shell has emptied it; use another name there"
                raise UserError(message, source_name(path))


def _is_empty(path: str) -> bool:
    try:
        status = os.stat(path)
    except OSError:
        return False
    return path != STDIN and stat.S_ISREG(status.st_mode) and not status.st_size


def _walk(folder: InputFile, avoided: frozenset[Identity | None]) -> Iterator[InputFile]:
    """What cannot be read is listed all the same, so that it is reported in its turn."""
    try:
        entries = sorted(os.scandir(folder.path), key=lambda entry: entry.name)
    except OSError:
        yield folder
        return
    for entry in entries:
        if entry.name.startswith(".") or (identity := identify(entry.path)) in avoided:
            continue
        found = InputFile(entry.path, os.path.join(folder.relative, entry.name))
        if identity is None or entry.is_file():
            yield found
        elif entry.is_dir():
            yield from _walk(found, avoided | {identity})


def place_results(inputs: Sequence[InputFile], folder: str, suffix: str | None) -> list[str]:
    """A path under `folder` for each input: none is another's, and none is an input."""
    readers = {identify(path): path for path, _ in inputs}
    writers: dict[tuple[str, str], str] = {}
    real_folders: dict[str, str] = {}
    results = []
    for path, relative in inputs:
        stem, own_suffix = split_suffix(relative)
        result = os.path.join(folder, stem + (own_suffix if suffix is None else suffix))
        parent, name = os.path.split(result)
        if parent not in real_folders:
            real_folders[parent] = os.path.realpath(parent)
        place = real_folders[parent], name
        if place in writers:
            are_neighbours = os.path.dirname(writers[place]) == os.path.dirname(path)
            other = (
                "choose by suffix (*.txt)" if are_neighbours else "name a folder that holds both"
            )
            remedy = f"rename one, or {other}"
            raise UserError(f"{writers[place]} and {path} would both go to {result}; {remedy}")
        identity = identify(os.path.join(*place))
        if identity and identity in readers:
            remedy = "choose another --output-dir"
            raise UserError(f"{result} would overwrite the input {readers[identity]}; {remedy}")
        writers[place] = path
        results.append(result)
    return results

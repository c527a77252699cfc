"""The files that a command is to read, and where the result of each goes."""

import os
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ptnlp.files.errors import UserError
from ptnlp.files.streams import STDIN, source_name, split_suffix

# Device and inode, which are the same for all of a file's names and links.
Identity = tuple[int, int]


class InputFile(NamedTuple):
    path: str
    # The path relative to the folder that the user named, or else the base name.
    relative: str


def identify(path: str | int) -> Identity | None:
    try:
        status = os.stat(path)
    except OSError:
        return None
    return status.st_dev, status.st_ino


def find_inputs(names: Sequence[str], output: str | int | None = None) -> list[InputFile]:
    """Expand folders to their files, sorted, skipping hidden ones and `output` (a path or fd)."""
    inputs, written = [], None if output is None else identify(output)
    for name in names or [STDIN]:
        if name == STDIN or not os.path.isdir(name):
            inputs.append(InputFile(name, os.path.basename(name)))
        elif identify(name) == written:
            raise UserError("is read as input; give the output a folder of its own", name)
        elif found := list(_walk(InputFile(name, ""), {identify(name), written} - {None})):
            inputs += found
        else:
            raise UserError("this folder holds no files", name)
    if isinstance(output, int):
        _refuse_reading_stdout([path for path, _ in inputs], written)
        # Skip empty files: one may be the output of this pipeline, and reading it would never end.
        return [found for found in inputs if not _is_empty(found.path)] or inputs
    return inputs


def _refuse_reading_stdout(paths: list[str], stdout: Identity | None) -> None:
    """With `>>` a filter would read its own output; with `>` the shell has emptied the input."""
    for path in paths:
        place = 0 if path == STDIN else path
        if os.path.isfile(place) and identify(place) == stdout:
            if os.path.getsize(place):
                raise UserError("is the output too; send that to another file", source_name(path))
            if len(paths) == 1:
                message = "is the output too, so the shell has emptied it; use another name there"
                raise UserError(message, source_name(path))


def _is_empty(path: str) -> bool:
    return path != STDIN and os.path.isfile(path) and not os.path.getsize(path)


def _walk(folder: InputFile, avoided: set[Identity | None]) -> Iterator[InputFile]:
    """Unreadable entries are listed too, so that the error comes when they are opened."""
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


def place_results(
    inputs: Sequence[InputFile], folder: str, suffix: str | None, also_read: Sequence[str]
) -> list[str]:
    """An output path under `folder` for each input, refusing collisions and overwritten inputs."""
    input_paths = {identify(path): path for path in [*also_read, *(path for path, _ in inputs)]}
    claimed_by: dict[tuple[str, str], str] = {}
    real_folders: dict[str, str] = {}
    results = []
    for path, relative in inputs:
        stem, input_suffix = split_suffix(relative)
        result = os.path.join(folder, stem + (input_suffix if suffix is None else suffix))
        parent, name = os.path.split(result)
        if parent not in real_folders:
            real_folders[parent] = os.path.realpath(parent)
        place = real_folders[parent], name
        if place in claimed_by:
            are_neighbours = os.path.dirname(claimed_by[place]) == os.path.dirname(path)
            way = "choose by suffix (*.txt)" if are_neighbours else "name a folder that holds both"
            remedy = f"rename one, or {way}"
            raise UserError(f"{claimed_by[place]} and {path} would both go to {result}; {remedy}")
        identity = identify(os.path.join(*place))
        if identity and identity in input_paths:
            remedy = "choose another --output-dir"
            raise UserError(f"{result} would overwrite the input {input_paths[identity]}; {remedy}")
        claimed_by[place] = path
        results.append(result)
    return results
